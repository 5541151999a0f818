// Random shapes that are cut across tiles and cores, with ragged edges, against plain loops and the float64 reference.
import fc from 'fast-check';
import { empty, full, reference, tensor } from 'kernelscope';
import { at, dmaCopy, dmaWait, get_core_id, GetCoreNum, GetLogicCoreId, gru } from 'kernelscope/dsp';
import { launch, matMul, privateMemory, vecAdd, vecFill, vecMul } from 'kernelscope/dsp';
import { describe, expect, it } from 'vitest';
import { firmware, largestError, modelOf } from './models.ts';

const upTo = (max, min = 1) => fc.integer({ min, max });
const range = (count, at) => Array.from({ length: count }, (_, i) => at(i));
/** -1, 0 and 1, so that short sums are exact in every type. */
const data = (count, seed) => range(count, (i) => ((Math.imul(i + seed, 0x9e3779b1) >>> 9) % 3) - 1);

describe.each([
  { device: 'mt7004', dtype: 'float32', masks: 15, start: 0x10000000 },
  { device: 'mt7004', dtype: 'float16', masks: 15, start: 0x10000000 },
  { device: 'ft78ne', dtype: 'int8', masks: 255, start: 0x10800000 },
])('$dtype on $device', ({ device, dtype, masks, start }) => {
  it('multiplies matrices whose tiles are dealt out to the cores of any mask', () => {
    const sizes = fc.record({ m: upTo(30), n: upTo(80), k: upTo(70), rows: upTo(11, 3), columns: upTo(70, 5) });
    const property = fc.property(
      sizes,
      upTo(masks),
      fc.boolean(),
      ({ m, n, k, rows, columns }, coreMask, transposeB) => {
        function kernel(c, a, b) {
          const [left, right, result] = [0, 1, 2].map((i) => privateMemory(dtype).offset(8192 * i));
          const across = Math.ceil(n / columns);
          const tiles = Math.ceil(m / rows) * across;
          for (let tile = GetLogicCoreId(coreMask, get_core_id()); tile < tiles; tile += GetCoreNum(coreMask)) {
            const [i, j] = [Math.floor(tile / across) * rows, (tile % across) * columns];
            const [height, width] = [Math.min(rows, m - i), Math.min(columns, n - j)];
            dmaCopy(left, a.offset(i * k), height * k);
            if (transposeB) dmaCopy(right, b.offset(j * k), width * k);
            else dmaCopy(right, b.offset(j), { shape: [k, width], srcStrides: [n] });
            dmaWait();
            matMul(result, left, right, { m: height, n: width, k, transposeB });
            dmaCopy(c.offset(i * n + j), result, { shape: [height, width], dstStrides: [n] });
          }
          dmaWait();
        }
        const [a, b] = [data(m * k, 1), data(k * n, 77)];
        const run = launch({ device, coreMask }, kernel, empty(m * n, dtype), tensor(a, dtype), tensor(b, dtype));
        const term = (i, j, p) => a[i * k + p] * b[transposeB ? j * k + p : p * n + j];
        const expected = range(m * n, (e) =>
          range(k, (p) => term(Math.floor(e / n), e % n, p)).reduce((x, y) => x + y, 0),
        );
        expect(run.diagnostics).toEqual([]);
        expect(largestError(run.output, expected)).toBe(0);
      },
    );
    fc.assert(property, { numRuns: 20 });
  });

  it('works on any stretch of a vector, and leaves its neighbours alone', () => {
    const property = fc.property(fc.oneof(upTo(70), upTo(20000, 16000)), upTo(9, 0), (count, first) => {
      const size = first + count + 5;
      const [a, b] = [data(size, 1), data(size, 77)];
      function kernel(...pointers) {
        const [dst, x, y] = pointers.map((pointer) => pointer.offset(first));
        vecMul(dst, x, y, count);
        vecAdd(dst, dst, x, count);
      }
      const args = [full(size, 9, dtype), tensor(a, dtype), tensor(b, dtype)].map((t, i) => at(start + i * 0x20000, t));
      const expected = range(size, (i) => (i >= first && i < first + count ? a[i] * b[i] + a[i] : 9));
      expect(largestError(launch({ device, coreMask: 1 }, kernel, ...args).output, expected)).toBe(0);
    });
    fc.assert(property, { numRuns: 12 });
  });

  it('copies blocks of three axes with any gaps', () => {
    const gaps = fc.tuple(upTo(3, 0), upTo(3, 0));
    const property = fc.property(upTo(4), upTo(5), upTo(40), gaps, gaps, (planes, rows, columns, ...sides) => {
      const [dstStrides, srcStrides] = sides.map(([plane, row]) => [rows * (columns + row) + plane, columns + row]);
      const source = range(planes * srcStrides[0], (i) => i % 101);
      const expected = range(planes * dstStrides[0], () => -1);
      for (let p = 0; p < planes; p++) {
        for (let r = 0; r < rows; r++) {
          const from = p * srcStrides[0] + r * srcStrides[1];
          expected.splice(p * dstStrides[0] + r * dstStrides[1], columns, ...source.slice(from, from + columns));
        }
      }
      const kernel = (dst, src) =>
        dmaWait(dmaCopy(dst, src, { shape: [planes, rows, columns], dstStrides, srcStrides }));
      const run = launch({ device, coreMask: 1 }, kernel, full(expected.length, -1, dtype), tensor(source, dtype));
      expect(run.output.toArray()).toEqual(expected);
    });
    fc.assert(property, { numRuns: 30 });
  });

  it('runs a GRU whose rows fill several tiles with the same bits as the private form, which has no tiles', () => {
    const shapes = fc.record({ T: upTo(3), B: upTo(70, 33), I: upTo(20), H: upTo(37), D: upTo(2), seed: upTo(99) });
    const property = fc.property(shapes, upTo(masks), (shape, coreMask) => {
      const { input, layers, hiddenState } = modelOf(shape);
      const tiled = gru({ device, dtype, coreMask, hiddenState }, input, layers);
      const whole = gru({ device, dtype, storage: 'private', hiddenState }, input, layers);
      expect(tiled.diagnostics).toEqual([]);
      expect(tiled.outputs.map((output, i) => largestError(output, whole.outputs[i]))).toEqual([0, 0]);
    });
    fc.assert(property, { numRuns: 6 });
  });
});

it('a GRU follows the reference when little private memory cuts its rows, units and gates into tiles', () => {
  const shapes = fc.record({ T: upTo(3), B: upTo(7), I: upTo(12), H: upTo(23), D: upTo(2), seed: upTo(99) });
  const property = fc.property(shapes, upTo(15), upTo(900, 140), upTo(1, 0), (shape, coreMask, free, padding) => {
    const checkSeqLen = shape.T - padding;
    const run = firmware(shape, {
      coreMask,
      settings: { check_seq_len_: checkSeqLen },
      pointers: () => vecFill(privateMemory('float32'), 3, 192 * 1024 - free),
    });
    const { input, layers } = modelOf(shape);
    const expected = reference.gru(input, layers, { checkSeqLen });
    expect(run.diagnostics).toEqual([]);
    expect(largestError(run.output, expected.output)).toBeLessThan(2e-6);
    expect(largestError(run.outputs[1], expected.hiddenState)).toBeLessThan(2e-6);
  });
  fc.assert(property, { numRuns: 30 });
});
