import { cast } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { BYTES } from '../../../../src/numeric/dtype.ts';
import { range } from '../kernels.ts';
import { columnsOf, padded, randomFrom, runCall, withPadding } from './shapes-runs.ts';

const sum = (values) => values.reduce((a, b) => a + b);
const largest = (values) => Math.max(...values);
const smallest = (values) => Math.min(...values);
const small = (random) => random(-99, 99);

/** Each with its types, its definition, and values on which that is exact in any order. */
const BY_PATTERN = {
  ReduceSum: [['float32'], sum, small],
  ReduceMean: [['float32'], (values) => Math.fround(sum(values) * Math.fround(1 / values.length)), small],
  ReduceMax: [['float16', 'float32'], largest, (random) => random(-2000, 2000)],
  ReduceMin: [['float16', 'float32'], smallest, (random) => random(-2000, 2000)],
  ReduceProd: [['float32'], (values) => values.reduce((a, b) => a * b), (random) => [2, 0.5, -1][random(0, 2)]],
  ReduceAny: [['uint8', 'float32'], largest, (random, terms) => Number(random(0, terms) === 0)],
  ReduceAll: [['uint8', 'float32'], smallest, (random, terms) => Number(random(0, terms) > 0)],
};
// prettier-ignore
const SHAPES = [[1, 1], [1, 128], [2, 8], [3, 5], [9, 16], [7, 33], [16, 64], [5, 100], [13, 129], [4, 300], [37, 13], [2, 4200]];

function reduce(name, pattern, rows, dtype, { device, isReuseSource = false, bytes, ...more } = {}) {
  const shape = [rows.length, rows[0].length];
  const values = withPadding(rows, device ? shape[1] : padded(shape[1], dtype), 77);
  bytes ??= C[`Get${name}MaxMinTmpSize`](shape, dtype, pattern, true, isReuseSource).minValue;
  const count = shape[pattern === 'AR' ? 0 : 1];
  const body = (dst, src, tmp) => C[name](pattern, dst, src, tmp, shape, !device, { isReuseSource });
  return { values, ...runCall({ dtype, values, count, bytes, device, ...more }, body) };
}

describe('the reductions by pattern', () => {
  it.each(Object.entries(BY_PATTERN))("%s meets its definition in the vendor's size", (name, [types, define, draw]) => {
    const random = randomFrom(1);
    for (const [dtype, pattern] of types.flatMap((type) => ['AR', 'RA'].map((each) => [type, each]))) {
      for (const [height, length] of SHAPES) {
        const rows = range(height, () => range(length, () => draw(random, pattern === 'AR' ? length : height)));
        const expected = (pattern === 'AR' ? rows : columnsOf(rows)).map(define);
        for (const options of [{ sourceToo: true }, { isReuseSource: true }, { device: 'ascend-950pr' }]) {
          const { result, source, values, codes } = reduce(name, pattern, rows, dtype, options);
          const what = JSON.stringify([dtype, pattern, height, length, options]);
          expect([result, codes, source ?? values], what).toEqual([expected, [], values]);
        }
      }
    }
  });

  it("gives the examples of the vendor's manual", () => {
    const short = [
      [0, 4, 2, 0, -1],
      [0, 1, -9, 2, 2],
    ];
    expect(reduce('ReduceMax', 'AR', short, 'float16').result).toEqual([4, 2]);
    const factors = [range(8, (i) => i + 1), [1, 2, 0.5, 4, 0.5, 0.5, 5, 6]];
    expect(reduce('ReduceProd', 'AR', factors, 'float32', { isReuseSource: true }).result).toEqual([40320, 30]);
  });

  it.each([
    ['ReduceSum', 'AR', 'float32', [5, 208], 5 * 128 * 4],
    ['ReduceSum', 'RA', 'float32', [5, 203], 4 * 208 * 4],
    ['ReduceMax', 'AR', 'float16', [5, 100], 5 * 32],
    ['ReduceMin', 'AR', 'float32', [5, 64], 5 * 256],
    ['ReduceProd', 'AR', 'float32', [3, 100], 256 + 2 * 32 + 64 * 4],
    ['ReduceAny', 'AR', 'uint8', [3, 40], 2 * 64 + 3 * 32],
  ])('%s %s of %s %j runs with %i bytes and no fewer', (name, pattern, dtype, [height, length], bytes) => {
    const rows = range(height, () => range(length, () => 1));
    expect(reduce(name, pattern, rows, dtype, { bytes }).codes).toEqual([]);
    expect(() => reduce(name, pattern, rows, dtype, { bytes: bytes - 1 })).toThrow(`at least ${bytes} bytes`);
  });

  it('leaves no data in a source that it may reuse', () => {
    const { codes } = reduce('ReduceMax', 'AR', [range(64)], 'float32', { isReuseSource: true, sourceToo: true });
    expect(codes).toEqual(['uninitialised-output']);
  });

  it('reports values other than 0 and 1, and the rows of bytes that A2 reads only in part', () => {
    expect(reduce('ReduceAny', 'AR', [[0, 2]], 'float32').codes).toEqual(['outside-domain']);
    const { result, codes } = reduce('ReduceAny', 'AR', [range(20, (i) => Number(i === 19))], 'uint8');
    expect([result, codes]).toEqual([[0], ['invalid-value']]);
  });
});

describe('Sum and Mean', () => {
  const rowWise = (name, rows, dtype, bytes, ...modes) => {
    const [n, inner] = [rows[0].length, padded(rows[0].length, dtype)];
    const body = (dst, src, tmp) => C[name](dst, src, tmp, { outter: rows.length, inner, n }, ...modes);
    return runCall({ dtype, values: withPadding(rows, inner, 77), count: rows.length, bytes }, body);
  };
  const treeSum = (values, dtype) => {
    if (values.length === 1) return values[0];
    const pairs = range(Math.ceil(values.length / 2), (i) => cast(dtype, values[2 * i] + (values[2 * i + 1] ?? 0)));
    return treeSum(pairs, dtype);
  };

  it("gives the examples of the vendor's manual", () => {
    const rows = [
      [1, 2, 3],
      [4, 5, 6],
    ];
    expect(rowWise('Sum', rows, 'float16', 0).result).toEqual([6, 15]);
    expect(rowWise('Mean', rows, 'float16', 0).result).toEqual([2, 5]);
  });

  it.each(['float16', 'float32'])('adds %s as one tree', (dtype) => {
    const random = randomFrom(2);
    for (const [height, length] of SHAPES) {
      const rows = range(height, () => range(length, () => cast(dtype, random(-999, 999) / 7)));
      const bytes = C.GetSumMaxMinTmpSize(length, BYTES[dtype]).minValue;
      const sums = rows.map((row) => treeSum(row, dtype));
      expect(rowWise('Sum', rows, dtype, bytes)).toMatchObject({ result: sums, codes: [] });
      const means = sums.map((each) => cast(dtype, each * cast(dtype, 1 / length)));
      expect(rowWise('Mean', rows, dtype, bytes)).toMatchObject({ result: means, codes: [] });
    }
  });

  it('overflows half unless accType is float', () => {
    const rows = [range(200, () => 1000), range(200, () => -500)];
    const bytes = C.GetMeanMaxMinTmpSize(200, 2, 4).minValue;
    expect(rowWise('Mean', rows, 'float16', bytes).result).toEqual([Infinity, -Infinity]);
    expect(rowWise('Mean', rows, 'float16', bytes, { accType: 'float32' })).toMatchObject({
      result: [1000, -500],
      codes: [],
    });
  });

  it("reports that Mean writes past the vendor's size for long rows", () => {
    const { result, codes } = rowWise(
      'Mean',
      [range(1024, () => 3)],
      'float32',
      C.GetMeanMaxMinTmpSize(1024, 4, 4).minValue,
    );
    expect([result, codes]).toEqual([[3], ['wider-than-asked']]);
  });

  it('refuses rows that are not whole blocks, and too little space', () => {
    const body = (dst, src) => C.Sum(dst, src, [2, 5, 5]);
    expect(() => runCall({ dtype: 'float32', values: range(16), count: 2 }, body)).toThrow('Pad each row to 8');
    expect(() => rowWise('Sum', [range(200)], 'float32', 15)).toThrow('at least 16 bytes');
  });
});

it.each([
  [32, 1],
  [100, 200],
  [512, 30000],
])('ReduceXorSum of %i values up to %i saturates', (count, most) => {
  const random = randomFrom(3);
  const values = range(1024, () => random(0, most));
  const bytes = C.GetReduceXorSumMaxMinTmpSize(count, 2, false).minValue;
  const body = (dst, src, tmp) => C.ReduceXorSum(dst, src, src.offset(512), tmp, count);
  const expected = Math.min(32767, sum(range(count, (i) => values[i] ^ values[512 + i])));
  expect(runCall({ dtype: 'int16', values, count: 1, bytes }, body)).toMatchObject({ result: [expected], codes: [] });
});
