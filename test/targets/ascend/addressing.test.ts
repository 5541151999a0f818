import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { empty, full, tensor, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { A2, inUb, range } from './kernels.ts';

const counting = (count, dtype = 'float32') => tensor(range(count), dtype);

describe('the mask form', () => {
  it('addresses lanes as a loop over repeats, blocks and lanes does', () => {
    const strides = fc.tuple(fc.nat(3), fc.nat(12));
    fc.assert(
      fc.property(fc.bigInt(0n, 2n ** 64n - 1n), fc.nat(5), strides, strides, strides, (bits, repeats, ...all) => {
        const [x, y] = [range(640), range(640, (i) => 1000 * i)];
        const expected = Array(640).fill(-1);
        for (let repeat = 0; repeat < repeats; repeat++) {
          for (let lane = 0; lane < 64; lane++) {
            const [d, a, b] = all.map(([block, rep]) => (repeat * rep + (lane >> 3) * block) * 8 + (lane % 8));
            if ((bits >> BigInt(lane)) & 1n) expected[d] = x[a] + y[b];
          }
        }
        const params = [0, 1].flatMap((kind) => all.map((pair) => pair[kind]));
        const inputs = [full(640, -1, 'float32'), tensor(x, 'float32'), tensor(y, 'float32')];
        const { values, run } = inUb(inputs, (d, a, b) => C.Add(d, a, b, [bits, 0], repeats, params));
        expect(values[0]).toEqual(expected);
        expect(run.diagnostics).toEqual([]);
      }),
    );
  });

  it('uses the second word for the upper 64 halves', () => {
    const { values } = inUb([zeros(256, 'float16')], (d) => C.Duplicate(d, 5, [1, 2], 2, 1, 8));
    expect(values[0]).toEqual(range(256, (i) => (i % 128 === 0 || i % 128 === 65 ? 5 : 0)));
  });

  it('lets each repeat see the last one, so that a stride of 0 accumulates', () => {
    const { values, run } = inUb([zeros(64, 'float32'), counting(256)], (sum, x) =>
      C.Add(sum, x, sum, 64, 4, { dstRepStride: 0, src1RepStride: 0 }),
    );
    expect(values[0]).toEqual(range(64, (i) => 4 * i + 384));
    expect([run.diagnostics, run.counters.vectorInstructions]).toEqual([[], 1]);
  });

  it('lets a repeat overwrite what an earlier one read, as when rows are packed in place', () => {
    const { values, run } = inUb([counting(256)], (t) => C.Adds(t, t, 0, 32, 4, [1, 1, 4, 8]));
    expect([values[0].slice(0, 128), run.diagnostics]).toEqual([range(128, (i) => i + 32 * (i >> 5)), []]);
  });

  it('casts with a repeat of 256 bytes of the wider type', () => {
    const { values } = inUb([zeros(128, 'float16'), counting(128)], (d, s) =>
      C.Cast(d, s, 'CAST_NONE', 64, 2, [1, 1, 4, 8]),
    );
    expect(values[0]).toEqual(range(128));
  });

  it('Brcb fills a block with each element', () => {
    expect(inUb([zeros(128, 'float32'), counting(16)], (d, s) => C.Brcb(d, s, 2, {})).values[0]).toEqual(
      range(128, (i) => i >> 3),
    );
  });

  it.each([
    [(t) => C.Abs(t, t, 65, 1, {}), /mask is 65.*64 of these/],
    [(t) => C.Abs(t, t, [0, 1], 1, {}), /bits past lane 63/],
    [(t) => C.Abs(t, t, [2 ** 60, 0], 1, {}), /bigints/],
    [(t) => C.Abs(t, t, 64, 1, { srcStride: 1 }), /Unknown name 'srcStride'/],
    [(t) => C.Abs(t, t, 64, 2, { srcRepStride: 9 }), /src needs 544 bytes/],
    [
      (t) => C.Abs(t, t, 64, 1),
      /Write Abs\(dst, src, mask, repeatTime, params, \[options\]\) or Abs\(dst, src, count\)/,
    ],
  ])('refuses a bad mask or stride: %#', (body, message) => {
    expect(() => inUb([counting(128)], body)).toThrow(message);
  });
});

describe('copies', () => {
  /** Runs `copy` into a UB tensor of -1s, and gives back that tensor. */
  function copiedIn(x, size, copy) {
    const kernel = (source, z) => {
      const tile = new C.LocalMemAllocator().Alloc(x.dtype, size);
      C.Duplicate(tile, -1, size);
      C.PipeBarrier('PIPE_ALL');
      copy(tile, source);
      C.PipeBarrier('PIPE_ALL');
      C.DataCopy(z, tile, size);
    };
    return C.launch(A2, kernel, x, empty(size, x.dtype));
  }
  const rowsOf5 = { blockCount: 2, blockLen: 20, srcStride: 4, dstStride: 0 };
  const padIn = (pad, size = 16) =>
    copiedIn(counting(16), size, (tile, x) => C.DataCopyPad(tile, x.offset(1), rowsOf5, pad));

  it('strided DataCopy counts lengths and gaps in blocks', () => {
    const params = { blockCount: 2, blockLen: 1, srcStride: 2, dstStride: 1 };
    const run = copiedIn(counting(40), 24, (tile, x) => C.DataCopy(tile, x.offset(3), params));
    expect(run.output.toArray()).toEqual([...range(8, (i) => 3 + i), ...Array(8).fill(-1), ...range(8, (i) => 27 + i)]);
  });

  it.each(['DataCopy', 'DataCopyPad'])('%s leaves no gaps where the strides are left out', (call) => {
    const params = { blockCount: 2, blockLen: call === 'DataCopy' ? 1 : 32 };
    expect(copiedIn(counting(16), 16, (tile, x) => C[call](tile, x, params, {})).output.toArray()).toEqual(range(16));
  });

  it("DataCopyPad fills with the row's first element when both paddings are 0", () => {
    const run = padIn({ isPad: true, leftPadding: 0, rightPadding: 0, paddingValue: 99 });
    expect(run.output.toArray()).toEqual([1, 2, 3, 4, 5, 1, 1, 1, 7, 8, 9, 10, 11, 7, 7, 7]);
    expect(run.diagnostics).toMatchObject([{ check: 'initcheck' }]);
  });

  it('DataCopyPad fills the whole slot with the value that was asked for', () => {
    const run = padIn({ isPad: true, leftPadding: 1, rightPadding: 1, paddingValue: 99 });
    expect(run.output.toArray()).toEqual([99, 1, 2, 3, 4, 5, 99, 99, 99, 7, 8, 9, 10, 11, 99, 99]);
    expect(run.diagnostics).toEqual([]);
    expect(padIn([false, 1, 1, 99]).diagnostics).toMatchObject([{ check: 'initcheck' }]);
    expect(() => padIn([true, 9, 0, 0])).toThrow(/at most 32 bytes a side/);
    expect(() => padIn([true, 4, 0, 0], 24)).toThrow(/needs 128 bytes/);
  });

  it('DataCopyPad writes exact bytes on the way out', () => {
    const kernel = (x, z) => {
      const tile = new C.LocalMemAllocator().Alloc('float32', 24);
      C.DataCopy(tile, x, 24);
      C.PipeBarrier('PIPE_ALL');
      C.DataCopyPad(z.offset(1), tile, { blockCount: 2, blockLen: 12, srcStride: 1, dstStride: 4 });
    };
    expect(C.launch(A2, kernel, counting(24), full(9, -1, 'float32')).output.toArray()).toEqual([
      -1, 0, 1, 2, -1, 16, 17, 18, -1,
    ]);
  });

  it.each([
    ['SetAtomicAdd', 2 + 0 + 1 + 2 + 3 + 4],
    ['SetAtomicMax', 4],
    ['SetAtomicMin', 0],
  ])('%s lets cores share a destination', (call, expected) => {
    const kernel = (z) => {
      const tile = new C.LocalMemAllocator().Alloc('float32', 8);
      C.Duplicate(tile, C.GetBlockIdx(), 8);
      C.PipeBarrier('PIPE_ALL');
      C[call]('float32');
      C.DataCopy(z, tile, 8);
      C.SetAtomicNone();
    };
    const run = C.launch({ ...A2, numBlocks: 5 }, kernel, full(8, 2, 'float32'));
    expect([run.output.toArray(), run.diagnostics]).toEqual([Array(8).fill(expected), []]);
    expect(C.launch(A2, kernel, empty(8, 'float32')).diagnostics[0].message).toMatch(/uninitialised.*zeros/);
  });

  it('TQueBind hands a copy in straight to a copy out', () => {
    const kernel = (x, z) => {
      const queue = new C.TQueBind('VECIN', 'VECOUT', 1);
      new C.TPipe().InitBuffer(queue, 2, 32);
      for (let at = 0; at < 40; at += 8) {
        const tile = queue.AllocTensor('float32');
        C.DataCopy(tile, x.offset(at), 8);
        queue.EnQue(tile);
        C.DataCopy(z.offset(at), queue.DeQue('float32'), 8);
        queue.FreeTensor(tile);
      }
    };
    const run = C.launch(A2, kernel, counting(40), empty(40, 'float32'));
    expect([run.output.toArray(), run.diagnostics]).toEqual([range(40), []]);
  });
});

it('a launch leaves host tensors alone, and returns what was empty or written', () => {
  const [x, y] = [counting(20000), counting(8, 'int32')];
  const kernel = (a, b, scale, c) => {
    const window = new C.GlobalTensor('float32');
    window.SetGlobalBuffer(a.offset(5000), 10);
    window.SetValue(1, window.GetSize() * scale);
    c.SetValue(0, b.GetValue(7) + 0.9);
  };
  const run = C.launch(A2, kernel, x, y, 3, empty(1, 'int32'));
  expect(run.outputs.map((output) => output.toArray())).toEqual([range(20000).with(5001, 30), [7]]);
  expect(x.toArray()).toEqual(range(20000));
});
