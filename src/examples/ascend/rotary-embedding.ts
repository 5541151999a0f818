// %% [markdown]
// # Rotary embedding: Gather, in half or in float
// Each pair $(a, b)$ of a row turns into
// $(a\cos\theta - b\sin\theta,\ b\cos\theta + a\sin\theta)$. Half is
// faster, and loses digits where the two products nearly cancel.

// %%
import {
  explain, randn, reference, show, tradeoff, type DType,
} from 'kernelscope';
import {
  Add, Cast, DataCopy, elementwise, Gather, GetBlockIdx, Mul,
  RoundMode, scratch,
} from 'kernelscope/ascendc';

const [S, D] = [256, 128];
const x = randn([S, D], 'float16', { seed: 1 });

// The host makes the tables. The sign is folded into the sines, and
// Gather's offsets are in bytes.
const angle = (i: number) =>
  Math.floor(i / D) * 10_000 ** (-(i % D & ~1) / D);
const cos = x.map((_, i) => Math.cos(angle(i)));
const sin = x.map((_, i) => Math.sin(angle(i)) * (i % 2 ? 1 : -1));
const TILE = 32 * D;
const partners = (bytes: number) =>
  x.map((_, i) => (i % TILE ^ 1) * bytes).astype('uint32');

function rotate(dtype: DType, look = false) {
  const inputs = [
    x, cos.astype(dtype), sin.astype(dtype),
    partners(dtype === 'float16' ? 2 : 4),
  ] as const;
  const options = { device: 'atlas-a2', tileLength: TILE } as const;
  return elementwise(options, [...inputs], (dst, src, c, s, at, n) => {
    const [own, other] = [scratch(dtype), scratch(dtype)];
    if (dtype === 'float16') DataCopy(own, src, n);
    else Cast(own, src, RoundMode.CAST_NONE, n);
    Gather(other, own, at, 0, n);
    if (look && GetBlockIdx() === 0) {
      own.SetSize(16);
      other.SetSize(16);
      show({ own, other }, { title: 'Gather swaps each pair' });
    }
    Mul(own, own, c, n);
    Mul(other, other, s, n);
    if (dtype === 'float16') return Add(dst, own, other, n);
    Add(own, own, other, n);
    Cast(dst, own, RoundMode.CAST_RINT, n);
  });
}

const half = rotate('float16', true);

// %% [markdown]
// ## The choice
// Float rounds once, at the end, and its tables are twice as large.

// %%
const expected = reference.rotaryEmbedding(x, { interleaved: true });
tradeoff({ half, float: rotate('float32') }, expected, {
  budget: { maxAbs: 0.002 },
});

// %% [markdown]
// ## Where half is furthest off
// `explain` follows the element that Gather really picked.

// %%
const exact = expected.toArray();
const off = half.output.map((y, i) => Math.abs(y / exact[i] - 1));
const errors = off.toArray();
explain(half, errors.indexOf(errors.reduce((a, b) => Math.max(a, b))));
