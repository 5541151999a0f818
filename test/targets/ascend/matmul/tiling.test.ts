// The tiling search, against the manual's constraints and the examples that the vendor publishes.
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { seeded, tilingFor } from './products.ts';

const KiB = 1024;
const WIDTHS = { float16: 2, bfloat16: 2, float32: 4, int8: 1, int4: 0.5 };

/** The manual's page on TCubeTiling, with its extra rules for CFG_MDL. */
function broken(t, { m, n, k, dtype, cores, splitsK, bias, device }) {
  const [w, up] = [WIDTHS[dtype], Math.ceil];
  const [stepsA, stepsB] = [t.stepKa, t.stepKb].map((step) => up(t.singleCoreK / (t.baseK * step)));
  const rules = {
    cores:
      t.usedCoreNum <= cores && t.usedCoreNum === up(m / t.singleCoreM) * up(n / t.singleCoreN) * up(k / t.singleCoreK),
    shares: t.singleCoreM <= m && t.singleCoreN <= n && (splitsK ? t.singleCoreK <= k : t.singleCoreK === k),
    fractals: t.baseM % 16 === 0 && t.baseN % 16 === 0 && (t.baseK * w) % 32 === 0,
    l0: Math.max(t.baseM * t.dbL0A, t.baseN * t.dbL0B) * t.baseK * w <= 64 * KiB,
    l0c: t.baseM * t.baseN * 4 * t.dbL0C <= (device === 'atlas-a2' ? 128 : 256) * KiB,
    biasTable: !bias || t.baseN * 4 <= KiB,
    depths: [t.depthA1 / (t.stepM * t.stepKa), t.depthB1 / (t.stepN * t.stepKb)].every(
      (copies) => copies === 1 || copies === 2,
    ),
    l1: (t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * w + (bias ? 4 * t.baseN : 0) <= 512 * KiB,
    steps:
      (stepsA === 1 || t.stepM === 1) &&
      (stepsB === 1 || t.stepN === 1) &&
      (stepsA % stepsB === 0 || stepsB % stepsA === 0),
  };
  return Object.keys(rules).filter((rule) => !rules[rule]);
}

describe('the search', () => {
  it('keeps every constraint', () => {
    const { between, pick } = seeded(1);
    const size = () => pick(between(1, 64), between(1, 3000), 128 * between(1, 100));
    for (let i = 0; i < 400; i++) {
      const options = {
        ...{ m: size(), n: size(), k: size(), dtype: pick(...Object.keys(WIDTHS)), cores: pick(1, 7, 24, 48) },
        ...{
          device: pick('atlas-a2', 'ascend-950pr'),
          position: pick('GM', 'VECIN'),
          traverse: pick('NOSET', 'FIRSTM', 'FIRSTN'),
        },
        ...{ transA: pick(true, false), transB: pick(true, false), bias: pick(true, false), splitsK: i % 8 === 0 },
      };
      expect(broken(tilingFor(options), options), JSON.stringify(options)).toEqual([]);
    }
  });

  it("gives the tiling that the vendor's sample of ahead-of-time compilation has recorded", () => {
    expect(tilingFor({ m: 512, n: 512, k: 128, cores: 2 })).toMatchObject({
      ...{ usedCoreNum: 2, singleCoreM: 256, singleCoreN: 512, singleCoreK: 128, baseM: 128, baseN: 256, baseK: 64 },
      ...{
        depthA1: 4,
        depthB1: 4,
        stepM: 2,
        stepN: 2,
        stepKa: 2,
        stepKb: 2,
        iterateOrder: 0,
        dbL0A: 2,
        dbL0B: 2,
        dbL0C: 1,
      },
    });
  });

  it("gives the manual's recommended tiles to a large product", () => {
    const t = tilingFor({ m: 8192, n: 8192, k: 8192 });
    expect([t.baseM, t.baseN, t.baseK, t.dbL0A, t.dbL0B, t.depthA1 / t.stepKa, t.depthB1 / t.stepKb]).toEqual([
      128, 256, 64, 2, 2, 2, 2,
    ]);
  });

  it('keeps to the shares that it is given', () => {
    const search = new C.MultiCoreMatmulTiling('atlas-a2');
    search.SetDim(24);
    search.SetOrgShape(1000, 1000, 64);
    search.SetAlignSplit(96, 1, 1);
    search.SetSingleRange(-1, -1, -1, -1, 400, -1);
    const { singleCoreM, singleCoreN } = search.GetTiling();
    expect([singleCoreM % 96, singleCoreN >= 400]).toEqual([0, true]);
    search.SetSingleShape(250, 500);
    expect(search.GetTiling()).toMatchObject({ usedCoreNum: 8, singleCoreM: 250, singleCoreN: 500 });
  });

  it.each([
    [{ base: [256, 256, -1] }, /fits L0C's 131072 bytes/],
    [{ base: [16, 512, -1], bias: true }, /the bias table's 1024/],
    [{ base: [40, -1, -1] }, /baseM is 40, which is no multiple of 16/],
    [{ m: -1 }, /SetOrgShape/],
  ])('says why it finds none for %j', (options, reason) => {
    expect(() => tilingFor({ m: 512, n: 512, k: 512, ...options })).toThrow(reason);
  });
});

it('has the scalar helpers', () => {
  expect([
    C.CeilDivision(7, 2),
    C.CeilDivision(7, 0),
    C.Ceil(8, 2),
    C.ConstCeil(9, 2),
    C.DivCeil(0, 2),
    C.AlignUp(17, 16),
  ]).toEqual([4, 0, 4, 5, 0, 32]);
  expect(() => C.Ceil(1.5, 2)).toThrow(/integer/);
});
