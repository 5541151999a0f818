// The forms of DataCopy that the vendor builds from plain copies of rows: slices, and NZ to ND out of UB. Only C++ has
// them, since DataCopy is part of the page's first download.
import { rows } from '../../../../machine/view.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { checkAtomic, MOST_ROWS, operandOf, refuseGlobalToGlobal } from '../../ascendc/copy-arguments.ts';
import { GlobalTensor, type AnyTensor } from '../../ascendc/global-tensor.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkField } from '../../ascendc/parameters.ts';
import { checkSupport } from '../../ascendc/table/chip-support.ts';
import { FLOATS, INT16S, INT32S, INT8S, INTEGERS } from '../../ascendc/table/chips.ts';
import { currentBlock, type Block } from '../../block.ts';
import { inChunks } from '../../chunks.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { notModelled } from '../../support.ts';
import { copyIn, copyOut } from '../../transfer.ts';

const CALL = 'DataCopy';
const WIDE = [...FLOATS, ...INT16S, ...INT32S];
const ON_950 = [...FLOATS, 'bfloat16' as const, 'float64' as const, ...INTEGERS];
const SLICES = { chips: { A2: [...WIDE, ...INT8S, 'bfloat16' as const], 950: ON_950, '310P': [...WIDE, ...INT8S] } };
const NZ_OUT = { chips: { A2: [...WIDE, 'bfloat16' as const], 950: ON_950, '310P': WIDE } };

function checkEnds(form: string, support: typeof SLICES, dst: AnyTensor, src: AnyTensor): Block {
  const block = currentBlock(CALL);
  refuseGlobalToGlobal(CALL, [dst, src]);
  if (!GlobalTensor.is(dst) && !GlobalTensor.is(src))
    throw block.core.fault('no-copy-route', `${CALL} ${form} goes between global memory and UB.`);
  if (dst.dtype !== src.dtype)
    throw block.core.fault('type-mismatch', `${CALL} needs one type, but dst is ${dst.dtype} and src is ${src.dtype}.`);
  checkSupport(block, `${CALL} ${form}`, support, dst.dtype);
  if (GlobalTensor.is(dst)) checkAtomic(block, CALL, dst);
  return block;
}

/** `height` rows of `length` elements, whose starts lie these many elements apart. */
function copyRows(
  block: Block,
  dst: AnyTensor,
  src: AnyTensor,
  height: number,
  length: number,
  pitches: readonly number[],
): void {
  const [to, from] = [dst, src].map((tensor, side) =>
    operandOf(
      block,
      CALL,
      side === 0 ? 'dst' : 'src',
      tensor,
      height * length,
      rows(length, pitches[side] * BYTES[dst.dtype]),
    ),
  );
  (GlobalTensor.is(dst) ? copyOut : copyIn)(block, to, from);
}

interface Slicing {
  /** Where each row of the first axis starts, in elements. */
  readonly starts: readonly number[];
  /** The pieces in such a row: their number, their length, and the step from one to the next. */
  readonly pieces: number;
  readonly length: number;
  readonly pitch: number;
}

/** `fields` has the five of a SliceInfo for each axis, the fastest first. */
function slicingOf({ core }: Block, role: string, tensor: AnyTensor, fields: readonly number[]): Slicing {
  const perBlock = BLOCK_BYTES / BYTES[tensor.dtype];
  let slicing: Slicing | undefined;
  for (let at = 0, unit = 1; at < fields.length; at += 5) {
    const [start, end, gap, burstLen, size] = fields.slice(at, at + 5);
    const refuse = (why: string): Error =>
      core.fault('invalid-value', `Axis ${at / 5} of ${CALL}'s ${role}SliceInfo ${why}.`);
    if (size === 0 && at + 5 < fields.length)
      throw core.fault('not-modelled', notModelled(`${CALL} of slices with a shapeValue of 0`));
    if (slicing ? burstLen !== 1 : burstLen === 0)
      throw refuse(`has a burstLen of ${burstLen}. It counts 32-byte blocks on the first axis, and is 1 on the others`);
    if (end < start || (size > 0 && end > size)) throw refuse(`runs from ${start} to ${end}, in a length of ${size}`);
    const length = slicing ? 1 : burstLen * perBlock;
    const pieces = Math.floor((end - start + 1 + gap) / (length + gap));
    if (slicing) {
      const { starts }: Slicing = slicing;
      const offsets = Array.from({ length: pieces }, (_, i) => (start + i * (1 + gap)) * unit);
      slicing = { ...slicing, starts: offsets.flatMap((offset) => starts.map((inner) => offset + inner)) };
    } else {
      if (pieces > 1 && !GlobalTensor.is(tensor) && gap % perBlock !== 0)
        throw refuse(`has a stride of ${gap}, and in UB that must be a multiple of ${perBlock}`);
      slicing = { starts: [start], pieces, length, pitch: length + gap };
    }
    unit *= size;
  }
  return slicing!;
}

export function copySlices(
  dst: AnyTensor,
  src: AnyTensor,
  dstFields: number[],
  srcFields: number[],
  dimValue: number,
): void {
  const block = checkEnds('of slices', SLICES, dst, src);
  if (checkField(block, dimValue, `${CALL}'s dimValue`, 8) === 0) return;
  const [to, from] = [slicingOf(block, 'dst', dst, dstFields), slicingOf(block, 'src', src, srcFields)];
  if (to.length !== from.length || to.starts.length < from.starts.length) {
    const [has, needs] = [to, from].map(
      ({ starts, length }) => `${starts.length} rows with pieces of ${length} elements`,
    );
    throw block.core.fault(
      'invalid-value',
      `${CALL}'s dstSliceInfo has ${has}, and its srcSliceInfo has ${needs}. Make them agree.`,
    );
  }
  from.starts.forEach((start, row) =>
    copyRows(block, dst.offset(to.starts[row]), src.offset(start), from.pieces, from.length, [to.pitch, from.pitch]),
  );
}

/** The strips of the NZ layout are 16 elements wide here, whatever the type. */
const STRIP = 16;

export function copyNzOut(dst: GlobalTensor, src: LocalTensor, params: number[]): void {
  const block = checkEnds('from NZ to ND', NZ_OUT, dst, src);
  if (BYTES[dst.dtype] === 1 || BYTES[dst.dtype] === 8)
    throw block.core.fault('not-modelled', notModelled(`${CALL} from NZ to ND on ${dst.dtype}`));
  const [matrices, height, width, srcMatrix, srcStrip, dstRow, dstMatrix] = params;
  if (width % STRIP !== 0)
    block.core.report(
      { code: 'outside-domain' },
      () => `${CALL}'s dValue must be a multiple of 16, but it is ${width}. Pad the columns.`,
    );
  for (let matrix = 0; matrix < matrices; matrix++) {
    inChunks(width, STRIP, (column, length) =>
      inChunks(height, MOST_ROWS, (row, rowCount) => {
        const to = dst.offset(matrix * dstMatrix + row * dstRow + column);
        const from = src.offset((matrix * srcMatrix * STRIP + row) * STRIP + column * srcStrip);
        copyRows(block, to, from, rowCount, length, [dstRow, roundUp(length, BLOCK_BYTES / BYTES[dst.dtype])]);
      }),
    );
  }
}
