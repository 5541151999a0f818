// The calls that fill L0A and L0B.
import { fillRow } from '../../../machine/instruction.ts';
import { grid } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { CUBE_CALLS } from '../ascendc/table/cube.ts';
import { resolverOf } from '../ascendc/table/resolve.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { Pipe } from '../pipes.ts';
import { traitsOf } from './chip.ts';
import { issueInside } from './cost.ts';
import { structOfFields, upTo, VALUE } from './fields.ts';
import { noteLoad, noteWrite } from './lineage.ts';
import { loadBlock, loadRow, loadSquares, type Load } from './load-2d.ts';
import { loadImage, loadPackedImage } from './load-3d.ts';
import { checkSameElements, checkSpace, FRACTAL_BYTES, operand } from './operands.ts';
import type {
  BraceList,
  InitConstValueParams,
  IsResetLoad3dConfig,
  LoadData2DParams,
  LoadData2DParamsV2,
  LoadData2dTransposeParams,
  LoadData3DParamsV2,
  LoadData3DParamsV2Pro,
} from './structs.ts';

const resolve = resolverOf(CUBE_CALLS);

/** Whether this core carries the load out. */
function admits({ block, name, dst, src }: Load): boolean {
  if (!block.runs('cube', name)) return false;
  checkSameElements(block, name, dst, src);
  if (!GlobalTensor.is(src)) {
    checkSpace(block, name, 'src', src, 'L1');
    checkSpace(block, name, 'dst', dst, 'L0A', 'L0B');
  }
  return true;
}

/** Moves a row of 512-byte fractals from L1 into L0A or L0B. */
export function LoadData(dst: LocalTensor, src: LocalTensor, params: LoadData2DParams | BraceList): void;
/** Moves a row of 512-byte fractals from global memory into L1, or on A2 straight into L0A or L0B. */
export function LoadData(dst: LocalTensor, src: GlobalTensor, params: LoadData2DParams | BraceList): void;
/** On the 950: moves a block of fractals from L1 into L0A or L0B, so that one call loads a whole operand. */
export function LoadData(dst: LocalTensor, src: LocalTensor, fractals: LoadData2DParamsV2 | BraceList): void;
/** On the 950: moves a block of fractals from global memory into L1. */
export function LoadData(dst: LocalTensor, src: GlobalTensor, fractals: LoadData2DParamsV2 | BraceList): void;
/** Unfolds an image in L1 into columns, for a convolution. With a 1×1 filter, it cuts a tile out of an NZ matrix. */
export function LoadData(
  dst: LocalTensor,
  src: LocalTensor,
  image: LoadData3DParamsV2 | BraceList,
  config?: IsResetLoad3dConfig,
): void;
/** The same on the image that SetFmatrix has described. */
export function LoadData(dst: LocalTensor, src: LocalTensor, packedImage: LoadData3DParamsV2Pro): void;
export function LoadData(...args: unknown[]): void {
  const call = resolve('LoadData', args);
  if (!admits(call)) return;
  if (call.params) loadRow(call, call.params);
  else if (call.fractals) loadBlock(call, call.fractals);
  else if (call.image) loadImage(call, call.image, call.config);
  else loadPackedImage(call, call.packedImage);
}

/** The 950's name for the image-to-column load. Its target's stride comes from SetLoadDataRepeatWithStride. */
export function LoadDataWithStride(
  ...args: [dst: LocalTensor, src: LocalTensor, image: LoadData3DParamsV2 | BraceList, config?: IsResetLoad3dConfig]
): void {
  const call = resolve('LoadDataWithStride', args);
  if (admits(call)) loadImage(call, call.image, call.config);
}

/** Moves squares of one or more fractals from L1 into L0A or L0B, and transposes each. */
export function LoadDataWithTranspose(
  ...args: [dst: LocalTensor, src: LocalTensor, params: LoadData2dTransposeParams | BraceList]
): void {
  const call = resolve('LoadDataWithTranspose', args);
  if (admits(call)) loadSquares(call, call.params);
}

const RUNS = structOfFields({ repeatTimes: upTo(32767), blockNum: upTo(32767), dstGap: upTo(32767), initValue: VALUE });

function fill(name: 'Fill' | 'InitConstValue', args: readonly unknown[]): void {
  const { block, dst, params } = resolve(name, args);
  if (!block.runs('cube', name)) return;
  if (traitsOf(block.profile).hasNewerForms) checkSpace(block, name, 'dst', dst, 'L1');
  else checkSpace(block, name, 'dst', dst, 'L1', 'L0A', 'L0B');
  const { repeatTimes, blockNum, dstGap, initValue } = RUNS(block, name, params);
  const isInL1 = dst.space === 'L1';
  const unit = isInL1 ? BLOCK_BYTES : FRACTAL_BYTES;
  const length = (blockNum * unit) / BYTES[dst.dtype];
  if (repeatTimes * length === 0) return;
  const to = operand(
    block,
    name,
    'dst',
    dst,
    repeatTimes * length,
    grid(length, [repeatTimes, (blockNum + dstGap) * unit]),
  );
  issueInside(
    block,
    fillRow(name, isInL1 ? Pipe.MTE2 : Pipe.MTE1),
    { dst: to, sources: [], scalar: initValue },
    dst.space,
  );
  if (isInL1) noteWrite(block, to);
  else noteLoad(block, name, to);
}

/** Sets blocks of L1 to one value, on the pipe MTE2. On A2 it also sets fractals of L0A and L0B, on MTE1. */
export function Fill(...args: [dst: LocalTensor, params: InitConstValueParams | BraceList]): void {
  fill('Fill', args);
}

/** The older name of Fill. */
export function InitConstValue(...args: [dst: LocalTensor, params: InitConstValueParams | BraceList]): void {
  fill('InitConstValue', args);
}
