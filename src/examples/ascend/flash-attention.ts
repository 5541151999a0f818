// %% [markdown]
// # Flash attention, in half and in float
// Attention is softmax(Q·Kᵀ/√d)·V. Flash attention never holds all the
// scores. It takes 64 keys at a time. For each query it keeps a running
// maximum, sum and output, and scales the last two down when the first
// grows. The cube makes both products, and always sums them in float.
// Is half good enough for the vector cores' part?

// %%
import {
  empty, randn, reference, select, timeline, tradeoff, workspace,
} from 'kernelscope';
import {
  Add, ASCEND_IS_AIC, Brcb, Cast, CrossCoreSetFlag, CrossCoreWaitFlag,
  DataCopy, Div, Duplicate, Exp, Fixpipe, GetBlockIdx, HardEvent,
  launch, LoadData, LocalMemAllocator, LocalTensor, Max, Mmad, Mul,
  Muls, PIPE_FIX, PIPE_MTE3, QuantMode_t, ReduceOrder, RoundMode,
  SetFlag, Sub, TPosition, WaitFlag, WholeReduceMax, WholeReduceSum,
  type GlobalTensor,
} from 'kernelscope/ascendc';

const KEYS = select('Keys', [128, 512, 2048], 512);
const GROUPS = 2;
// A group's queries, a block's keys and a head's width are all 64.
const D = 64;
const TILE = D * D;
const [SCORES, WEIGHTS, MIXED] = [0, 1, 2];

type Float = 'float16' | 'float32';

function order(event: HardEvent) {
  SetFlag(event, 0);
  WaitFlag(event, 0);
}

/** c = a·b, or a·bᵀ. */
function multiply(
  c: GlobalTensor, a: GlobalTensor, b: GlobalTensor, byRows: boolean,
) {
  const a1 = new LocalTensor('float16', TPosition.A1, 0, TILE);
  const b1 = new LocalTensor('float16', TPosition.B1, 2 * TILE, TILE);
  const a2 = new LocalTensor('float16', TPosition.A2, 0, TILE);
  const b2 = new LocalTensor('float16', TPosition.B2, 0, TILE);
  const sums = new LocalTensor('float32', TPosition.CO1, 0, TILE);
  const asNz = {
    ndNum: 1, nValue: D, dValue: D, srcDValue: D,
    dstNzC0Stride: D, dstNzNStride: 1,
  };
  DataCopy(a1, a, asNz);
  DataCopy(b1, b, asNz);
  order(HardEvent.MTE2_MTE1);
  const gather = { repeatTimes: 4, srcStride: 4 };
  const turned = { ...gather, ifTranspose: true };
  if (byRows) LoadData(b2, b1, { repeatTimes: 16, srcStride: 1 });
  for (let i = 0; i < D; i += 16) {
    LoadData(a2.offset(i * D), a1.offset(i * 16), gather);
    if (!byRows) LoadData(b2.offset(i * D), b1.offset(i * 16), turned);
  }
  order(HardEvent.MTE1_MTE2);
  order(HardEvent.MTE1_M);
  Mmad(sums, a2, b2, { m: D, n: D, k: D });
  order(HardEvent.M_MTE1);
  order(HardEvent.M_FIX);
  const { F322F16, NoQuant } = QuantMode_t;
  Fixpipe(c, sums, {
    mSize: D, nSize: D, srcStride: D, dstStride: D,
    quantPre: c.dtype === 'float16' ? F322F16 : NoQuant,
  });
  order(HardEvent.FIX_M);
}

/** Each vector core takes 32 of its group's queries. */
function* softmax([scores, weights, mixed, result]: GlobalTensor[]) {
  const [rows, count] = [D / 2, TILE / 2];
  const dtype = scores.dtype as Float;
  const ub = new LocalMemAllocator();
  const tile = () => ub.Alloc(dtype, count);
  const column = () => ub.Alloc(dtype, rows);
  const [p, part, output, spread] = [tile(), tile(), tile(), tile()];
  const [top, next, shrink] = [column(), column(), column()];
  const [sum, added] = [column(), column()];
  const narrow = ub.Alloc('float16', count);

  // One repeat is one row, which is this many blocks of 32 bytes.
  const step = dtype === 'float16' ? 4 : 8;
  const byRow = (call: typeof Mul, x: LocalTensor, by: LocalTensor) => {
    Brcb(spread, by, rows / 8, {});
    call(x, x, spread, D, rows, [1, 1, 0, step, step, 1]);
  };
  const write = (to: GlobalTensor, x: LocalTensor) => {
    order(HardEvent.MTE3_V);
    if (dtype === 'float16') Muls(narrow, x, 1, count);
    else Cast(narrow, x, RoundMode.CAST_RINT, count);
    order(HardEvent.V_MTE3);
    DataCopy(to, narrow, count);
  };
  const read = (x: LocalTensor, from: GlobalTensor) => {
    order(HardEvent.V_MTE2);
    DataCopy(x, from, count);
    order(HardEvent.MTE2_V);
  };

  Duplicate(top, -60000, rows);
  Duplicate(sum, 0, rows);
  Duplicate(output, 0, count);
  for (let key = 0; key < KEYS; key += D) {
    yield* CrossCoreWaitFlag(SCORES);
    read(p, scores);
    Muls(p, p, 1 / Math.sqrt(D), count);
    const { ORDER_ONLY_VALUE } = ReduceOrder;
    WholeReduceMax(next, p, D, rows, 1, 1, step, ORDER_ONLY_VALUE);
    Max(next, next, top, rows);
    byRow(Sub, p, next);
    Exp(p, p, count);
    write(weights, p);
    CrossCoreSetFlag(2, PIPE_MTE3, WEIGHTS);

    // What was summed under the old maximum shrinks to the new one.
    Sub(shrink, top, next, rows);
    Exp(shrink, shrink, rows);
    Muls(top, next, 1, rows);
    WholeReduceSum(added, p, D, rows, 1, 1, step);
    Mul(sum, sum, shrink, rows);
    Add(sum, sum, added, rows);
    byRow(Mul, output, shrink);

    yield* CrossCoreWaitFlag(MIXED);
    read(part, mixed);
    Add(output, output, part, count);
  }
  byRow(Div, output, sum);
  write(result, output);
}

function* kernel(
  q: GlobalTensor, k: GlobalTensor, v: GlobalTensor,
  ...shared: GlobalTensor[]
) {
  const share = ASCEND_IS_AIC() ? TILE : TILE / 2;
  const own = shared.map((x) => x.offset(GetBlockIdx() * share));
  if (!ASCEND_IS_AIC()) return yield* softmax(own);

  const [scores, weights, mixed] = own;
  const queries = q.offset(GetBlockIdx() * TILE);
  for (let key = 0; key < KEYS; key += D) {
    multiply(scores, queries, k.offset(key * D), true);
    CrossCoreSetFlag(2, PIPE_FIX, SCORES);
    yield* CrossCoreWaitFlag(WEIGHTS);
    multiply(mixed, weights, v.offset(key * D), false);
    CrossCoreSetFlag(2, PIPE_FIX, MIXED);
  }
}

// %% [markdown]
// ## What half costs
// Half rounds each score to 11 bits before Exp, which turns that small
// error into a relative one of the weight. It also rounds the running
// output at every block. Float costs little more time here, because
// most of the time goes in handing small tiles to and fro.

// %%
const shape = [GROUPS * D, D];
const q = randn(shape, 'float16', { seed: 1, std: 3 });
const k = randn([KEYS, D], 'float16', { seed: 2 });
const v = randn([KEYS, D], 'float16', { seed: 3 });
const run = (dtype: Float) =>
  launch(
    { device: 'atlas-a2', numBlocks: GROUPS, kernelType: 'mix(1,2)' },
    kernel, q, k, v,
    workspace(shape, dtype), // the scores
    workspace(shape, 'float16'), // their exponentials, as weights
    workspace(shape, dtype), // the weights times V
    empty(shape, 'float16'),
  );

const runs = { half: run('float16'), float: run('float32') };
tradeoff(runs, reference.attention(q, k, v), {
  budget: { maxAbs: 0.003 },
});
timeline(runs.float);
