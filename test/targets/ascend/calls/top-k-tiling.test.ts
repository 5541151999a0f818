// A TopK tiling that was made for another call. The verdicts follow from how the vendor's code uses each field.
import { randn } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { expect, it } from 'vitest';
import { topKTiling } from '../../../../src/targets/ascend/calls/sorting/top-k-tiling.ts';
import { through } from './picking.ts';

const SMALL = { isSmall: true };
const SMALLEST = { isLargest: false };

/** The call has 4 rows, and its buffers have room for about 8. */
it.each([
  [{}, { outter: 1 }, ''],
  [{}, { outter: 64, isLargest: false }, ''],
  [{}, { isInitIndex: true }, 'srcIndexOffset'],
  [SMALLEST, { outter: 1 }, 'maskOffset'],
  [SMALLEST, { outter: 8 }, ''],
  [SMALLEST, { outter: 64 }, 'maskOffset'],
  [SMALL, { outter: 1 }, 'topkMrgSrc1MaskSizeOffset'],
  [SMALL, { outter: 8, isLargest: false }, ''],
  [SMALL, { outter: 64 }, 'topkMrgSrc1MaskSizeOffset'],
  [SMALL, { isInitIndex: true }, 'topkNSmallSrcIndexOffset'],
  [{ ...SMALL, ...SMALLEST }, { isLargest: true }, 'topkNSmallSrcIndexOffset'],
  [{ ...SMALL, ...SMALLEST }, { outter: 8 }, ''],
])('a call %j with a tiling for %j: "%s"', (modes, madeFor, field) => {
  const shape = { inner: 32, outter: 4, width: 4, isInitIndex: false, isSmall: false, isLargest: true, ...modes };
  const tiling = topKTiling('atlas-a2', { ...shape, ...madeFor }, 8);
  delete tiling.tmpLocalSize; // Compiled code does not pass it.
  const topkMode = shape.isSmall ? 'TOPK_NSMALL' : 'TOPK_NORMAL';
  const run = through([randn(128, 'float32')], [['float32', 32, 64]], (x, y, ub) => {
    const [order, tmp] = [ub.Alloc('int32', 32), ub.Alloc('uint8', 4160)];
    C.TopK(y, order, x, undefined, undefined, tmp, 8, [4, 32, 32], shape.isLargest, { topkMode, tiling });
  });
  expect(run.diagnostics.map(({ message }) => /tiling has (\w+)/.exec(message)?.[1])).toEqual(field ? [field] : []);
});
