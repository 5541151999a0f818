// The loads that move whole fractals, and may transpose them.
import { copyRow } from '../../../machine/instruction.ts';
import { grid, widthOf, type Axis, type Layout } from '../../../machine/view.ts';
import { GlobalTensor, type AnyTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { checkField, UINT16_MAX, UINT32_MAX, UINT8_MAX } from '../ascendc/parameters.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { notModelled } from '../support.ts';
import { issueTransfer } from '../transfer.ts';
import { traitsOf } from './chip.ts';
import { issueInside } from './cost.ts';
import { flag, IGNORED, structOfFields, upTo } from './fields.ts';
import { noteLoad, noteWrite } from './lineage.ts';
import { FRACTAL_BYTES, operand, spaceOf } from './operands.ts';
import { rearrangingRow, type Arrangement } from './rearrange.ts';

/** A load whose tensors are known to lie where it can use them. */
export interface Load {
  readonly block: Block;
  readonly name: string;
  readonly dst: LocalTensor;
  readonly src: AnyTensor;
}

/** Which fractals go where. Everything counts fractals, and both sides are walked together. */
interface Walk {
  readonly first: number;
  readonly from: readonly Axis[];
  readonly to: readonly Axis[];
  /** Each square, whose fractals are the first axis of both sides. */
  readonly transposes?: boolean;
  /** The source's last axis runs from `first` downwards. */
  readonly isBackwards?: boolean;
}

/** The fractals in the smallest square. Those of a 32-bit type lie side by side, and the others one above the other. */
const squareOf = ({ element }: LocalTensor): number => (widthOf(element) === 4 ? 2 : 2 / widthOf(element));

/** A square's own order, or the transpose of it. With `steps`, that many of `size` elements are taken in reverse. */
function arrangementOf(group: number, transposes: boolean, size: number, steps: number): Arrangement {
  const side = Math.max(16, group);
  return {
    key: ['squares', group, transposes, size, steps],
    sourceOf(index) {
      const at = steps > 0 ? (steps - 1 - Math.floor(index / size)) * size + (index % size) : index;
      if (!transposes) return at;
      // A square is an NZ matrix of its own.
      const within = at % (side * side);
      const row = Math.floor(within / group) % side;
      const column = Math.floor(within / (side * group)) * group + (within % group);
      return at - within + Math.floor(row / group) * side * group + column * group + (row % group);
    },
  };
}

function loadFractals(
  { block, name, dst, src }: Load,
  { first, from, to, transposes = false, isBackwards }: Walk,
): void {
  const fractals = from.reduce((product, [count]) => product * count, 1);
  if (fractals === 0) return;
  const route = block.core.route(spaceOf(src), dst.space, name);
  // Only a transpose has to take the bytes of int4 apart.
  const dtype = transposes ? dst.element : dst.dtype;
  const size = FRACTAL_BYTES / widthOf(dtype);
  const layoutOf = (axes: readonly Axis[]): Layout | undefined =>
    grid(size, ...axes.map(([count, stride]): Axis => [count, stride * FRACTAL_BYTES]));
  const [steps, stride] = isBackwards ? from.at(-1)! : [0, 0];
  const lowest = isBackwards ? first - (steps - 1) * stride : first;
  const start = lowest === 0 ? src : src.offset((lowest * FRACTAL_BYTES) / widthOf(src.element));
  const source = operand(block, name, 'src', start, fractals * size, layoutOf(from), dtype);
  const target = operand(block, name, 'dst', dst, fractals * size, layoutOf(to), dtype);

  const arrangement =
    transposes || isBackwards
      ? arrangementOf(size / 16, transposes, steps && (fractals * size) / steps, steps)
      : undefined;
  const row = arrangement ? rearrangingRow(name, route, arrangement) : copyRow(name, route.pipe, route.bus);
  const operands = { dst: target, sources: [source] };
  if (GlobalTensor.is(src)) issueTransfer(block, row, operands);
  else issueInside(block, row, operands, dst.space);
  if (dst.space === 'L1') noteWrite(block, target);
  else noteLoad(block, name, target, source, arrangement);
}

export const ROW_OF_FRACTALS = structOfFields({
  startIndex: upTo(UINT16_MAX),
  repeatTimes: upTo(UINT8_MAX),
  srcStride: upTo(UINT16_MAX),
  sid: IGNORED,
  dstGap: upTo(UINT16_MAX),
  ifTranspose: flag(),
  addrMode: upTo(1),
});

function refuseTransposeFromGlobal({ block, src }: Load): void {
  if (!GlobalTensor.is(src)) return;
  throw block.core.fault(
    'unsupported-mode',
    'LoadData cannot transpose from global memory. Copy the data to L1 first.',
  );
}

/** With LoadData2DParams. */
export function loadRow(load: Load, given: object): void {
  const { block, name, dst } = load;
  const { startIndex, repeatTimes, srcStride, dstGap, ifTranspose, addrMode } = ROW_OF_FRACTALS(block, name, given);
  if (ifTranspose) refuseTransposeFromGlobal(load);
  if (ifTranspose && squareOf(dst) > 1) {
    const fix = traitsOf(block.profile).hasNewerForms ? 'LoadData2DParamsV2' : 'LoadDataWithTranspose';
    const message = `LoadData's ifTranspose is for 16-bit types, whose fractals are square, and not for ${dst.element}. Use ${fix}.`;
    throw block.core.fault('unsupported-mode', message);
  }
  if (addrMode && dst.space !== 'L1') {
    throw block.core.fault(
      'unsupported-mode',
      "LoadData's addrMode is only for a load from global memory into L1. Make it 0.",
    );
  }
  loadFractals(load, {
    first: startIndex,
    from: [[repeatTimes, srcStride]],
    to: [[repeatTimes, 1 + dstGap]],
    transposes: ifTranspose,
    isBackwards: addrMode === 1,
  });
}

const BLOCK_OF_FRACTALS = structOfFields({
  mStartPosition: upTo(UINT32_MAX),
  kStartPosition: upTo(UINT32_MAX),
  mStep: upTo(UINT16_MAX),
  kStep: upTo(UINT16_MAX),
  srcStride: upTo(UINT32_MAX),
  dstStride: upTo(UINT16_MAX),
  ifTranspose: flag(),
  sid: IGNORED,
});

/** With LoadData2DParamsV2. */
export function loadBlock(load: Load, given: object): void {
  const { block, name, dst } = load;
  const { mStep, kStep, srcStride, dstStride, ...params } = BLOCK_OF_FRACTALS(block, name, given);
  if (dst.space !== 'L1')
    checkField(block, Math.max(mStep, kStep), `LoadData's ${mStep > kStep ? 'mStep' : 'kStep'}`, UINT8_MAX);
  const first = params.kStartPosition * srcStride + params.mStartPosition;
  if (!params.ifTranspose) {
    return loadFractals(load, {
      first,
      from: [
        [mStep, 1],
        [kStep, srcStride],
      ],
      to: [
        [mStep, 1],
        [kStep, dstStride],
      ],
    });
  }
  refuseTransposeFromGlobal(load);
  // A square has `high` fractals down and `wide` across, before the transpose and after it.
  const group = BLOCK_BYTES / widthOf(dst.element);
  const [high, wide] = [Math.max(1, group / 16), Math.max(1, 16 / group)];
  if (mStep % high !== 0 || kStep % wide !== 0) {
    const [field, step] = high > 1 ? ['mStep', mStep] : ['kStep', kStep];
    const message = `LoadData transposes ${dst.element} in squares, so ${field} must be a multiple of ${high * wide}, but it is ${step}.`;
    throw block.core.fault('invalid-value', `${message} Pad the matrix in L1.`);
  }
  loadFractals(load, {
    first,
    from: [
      [high, 1],
      [wide, srcStride],
      [mStep / high, high],
      [kStep / wide, wide * srcStride],
    ],
    to: [
      [high, 1],
      [wide, dstStride],
      [mStep / high, wide * dstStride],
      [kStep / wide, high],
    ],
    transposes: true,
  });
}

const SQUARES = structOfFields({
  startIndex: upTo(UINT16_MAX),
  repeatTimes: upTo(UINT8_MAX),
  srcStride: upTo(UINT16_MAX),
  dstGap: upTo(UINT16_MAX),
  dstFracGap: upTo(UINT16_MAX),
  addrMode: flag(),
});

/** LoadDataWithTranspose. */
export function loadSquares(load: Load, given: object): void {
  const { block, name, dst } = load;
  if ('srcFracGap' in given) throw block.core.fault('not-modelled', notModelled('LoadData2dTransposeParamsV2'));
  const { startIndex, repeatTimes, srcStride, dstGap, dstFracGap, addrMode } = SQUARES(block, name, given);
  if (dst.space === 'L0A' && (dst.element === 'int4' || traitsOf(block.profile).hasNewerForms)) {
    const fix = dst.element === 'int4' ? 'Store A as [m, k].' : 'Use LoadData with LoadData2DParamsV2.';
    throw block.core.fault('no-copy-route', `${name} cannot take ${dst.element} to L0A on ${block.profile.id}. ${fix}`);
  }
  const square = squareOf(dst);
  loadFractals(load, {
    first: startIndex * square,
    from: [
      [square, 1],
      [repeatTimes, srcStride * square],
    ],
    to: [
      [square, 1 + dstFracGap],
      [repeatTimes, 1 + dstGap],
    ],
    transposes: true,
    isBackwards: addrMode,
  });
}
