// Checks and issues a copy out of L0C, whichever call and struct asked for it.
import { isMarked } from '../../../machine/marks.ts';
import { bytesOf, widthOf, type View } from '../../../machine/view.ts';
import { listOf } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { checkAtomic } from '../ascendc/copy-arguments.ts';
import type { CO2Layout, QuantMode_t } from '../ascendc/enums.ts';
import { GlobalTensor, type AnyTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { Pipe } from '../pipes.ts';
import { notModelled } from '../support.ts';
import { issueTransfer } from '../transfer.ts';
import { traitsOf } from './chip.ts';
import { issueInside } from './cost.ts';
import { drainRow, sourceExtent, targetExtent, type Drain } from './drain.ts';
import { noteStrips, noteWrite } from './lineage.ts';
import { checkSpace, operand, spaceOf } from './operands.ts';
import { checkPitch } from './pitch.ts';
import { CONVERSIONS, converts, scaleOf, type Scale } from './quantise.ts';
import { checkDrain } from './sums.ts';
import { markEmpty, waitUntilFull } from './unit-flag.ts';

export interface DrainRequest {
  readonly block: Block;
  readonly name: string;
  readonly dst: AnyTensor;
  readonly src: LocalTensor;
  readonly format: CO2Layout;
  readonly nSize: number;
  readonly mSize: number;
  readonly srcStride: number;
  readonly dstStride: number;
  /** The bytes that dstStride counts for NZ, and that srcNdStride counts. The chips differ in both. */
  readonly stripUnit: number;
  readonly matrixUnit: number;
  readonly ndNum: number;
  readonly srcNdStride: number;
  readonly dstNdStride: number;
  readonly quantPre: QuantMode_t;
  /** One word, or a tensor with one for each column. */
  readonly scale: bigint | LocalTensor | undefined;
  readonly reluEn: boolean;
  readonly unitFlag: number;
  readonly isChannelSplit: boolean;
}

function checkConversion({ block, name, dst, src, quantPre }: DrainRequest): void {
  if (dst.element === 'int4') throw block.core.fault('not-modelled', notModelled(`${name} into int4`));
  const does = (mode: string): boolean => converts(CONVERSIONS[mode as QuantMode_t], src.dtype, dst.dtype);
  if (does(quantPre)) return;
  const fitting = Object.keys(CONVERSIONS).filter(does);
  const fix =
    fitting.length > 0
      ? `The mode is not deduced from the types: use ${listOf(fitting)}.`
      : 'No mode that is modelled does.';
  throw block.core.fault(
    'type-mismatch',
    `${name}'s quantPre is ${quantPre}, which does not take ${src.dtype} to ${dst.dtype}. ${fix}`,
  );
}

function checkForm({ block, name, dst, src, format, nSize, isChannelSplit, unitFlag }: DrainRequest): void {
  const { core, profile } = block;
  const { hasNewerForms } = traitsOf(profile);
  if (spaceOf(dst) === 'UB' && hasNewerForms) throw core.fault('not-modelled', notModelled(`${name} from L0C into UB`));
  checkSpace(block, name, 'src', src, 'L0C');
  checkSpace(block, name, 'dst', dst, 'GM', 'L1');
  if (format === 'COLUMN_MAJOR' && !hasNewerForms) {
    throw core.fault(
      'unsupported-mode',
      `${name} cannot write COLUMN_MAJOR on ${profile.id}. Swap A and B to get the transpose.`,
    );
  }
  if (spaceOf(dst) === 'L1' && !hasNewerForms && dst.dtype === src.dtype) {
    const message = `${name} into L1 must convert on ${profile.id}, and cannot keep ${src.dtype}. Use a narrower type, or go through global memory.`;
    throw core.fault('unsupported-type', message);
  }
  if (isChannelSplit && (format !== 'NZ' || dst.dtype !== 'float32' || unitFlag)) {
    throw core.fault('unsupported-mode', `${name} splits channels only for float32 in NZ, with no unitFlag.`);
  }
  const unit = isChannelSplit ? 8 : 16;
  if (format === 'NZ' && nSize % unit !== 0) {
    throw core.fault('invalid-value', `${name}'s nSize is ${nSize}, and NZ needs a multiple of ${unit}. Round it up.`);
  }
}

function drainOf(request: DrainRequest): Drain {
  const { dst, format, dstStride } = request;
  const width = BYTES[dst.dtype];
  return {
    format,
    m: request.mSize,
    n: request.nSize,
    matrices: format === 'NZ' ? 1 : request.ndNum,
    srcStrip: request.srcStride * 64,
    srcMatrix: request.srcNdStride * request.matrixUnit,
    dstLine: dstStride * (format === 'NZ' ? request.stripUnit : width),
    dstMatrix: request.dstNdStride * width,
    stripColumns: request.isChannelSplit ? 8 : width === 1 ? 32 : 16,
    relu: request.reluEn,
  };
}

/** The target's rows, strips or columns: how many, and the elements in each. */
function linesOf({ format, m, n, stripColumns }: Drain): [lines: number, length: number] {
  if (format === 'NZ') return [Math.ceil(n / stripColumns), m * stripColumns];
  return format === 'ROW_MAJOR' ? [m, n] : [n, m];
}

function checkOverlap({ block, name, dst, format, dstStride, stripUnit }: DrainRequest, drain: Drain): void {
  const [lines, length] = linesOf(drain);
  const bytes = length * BYTES[dst.dtype];
  if (lines < 2 || drain.dstLine >= bytes) return;
  block.core.report({ code: 'layout-mismatch', subject: 'dstStride' }, () => {
    const [line, unit] =
      format === 'NZ' ? ['strip', stripUnit] : [format === 'ROW_MAJOR' ? 'row' : 'column', BYTES[dst.dtype]];
    const counts = `It counts ${unit === BYTES[dst.dtype] ? 'elements' : `${unit} bytes`} here: make it at least ${bytes / unit}`;
    return `${name}'s ${line}s of ${length} elements overwrite each other, since dstStride is ${dstStride}. ${counts}.`;
  });
}

const HOLDS_BITS =
  "The word's low half holds a float's bits, not its value: 0x40000000 for 2. Reinterpret the float as uint32, and do not convert it.";

function checkScale({ block, name, src, dst }: DrainRequest, { written, isSigned, shifts }: Scale): void {
  const { core, profile } = block;
  const to = dst.dtype;
  // The bit means nothing for floats, or on the 950.
  if (shifts && src.dtype === 'int32' && !traitsOf(profile).hasNewerForms) {
    const shift = notModelled(`The shift that bit 36 of ${name}'s scale word asks for`);
    throw core.fault(
      'not-modelled',
      written < 0 ? `${shift} A negative scale sets it by way of int32: use uint32.` : shift,
    );
  }
  if (!Number.isFinite(written) || (written !== 0 && Math.abs(written) < 2 ** -126)) {
    core.report({ code: 'outside-domain' }, () => {
      return `${name}'s scale is ${written.toPrecision(2)}, and the chip takes only normal floats. ${HOLDS_BITS}`;
    });
  }
  if (to === 'float16' || isSigned === (to === 'int8')) return;
  core.report({ code: 'reinterpreted-data' }, () => {
    const [state, made, fix] = isSigned ? ['set', 'int8', 'Clear'] : ['clear', 'uint8', 'Set'];
    return `Bit 46 of ${name}'s scale word is ${state}, so it saturates to ${made}, but its dst is ${to}. ${fix} that bit.`;
  });
}

/** The one scale, or the operand that has one for each column. */
function scaleFor(request: DrainRequest): { one?: Scale; each?: View } {
  const { block, name, quantPre, scale, nSize } = request;
  const needs = CONVERSIONS[quantPre].scale;
  if (!needs) return {};
  if (needs === 'one' && typeof scale === 'bigint') {
    const one = scaleOf(scale);
    checkScale(request, one);
    // A number below 1 converts to this. Among the scales of columns, it may be padding.
    if (one.written === 0) {
      block.core.report({ code: 'outside-domain' }, () => `${name}'s scale is 0, so every sum is lost. ${HOLDS_BITS}`);
    }
    return { one };
  }
  if (needs === 'one' || typeof scale !== 'object') {
    const [one, each] =
      name === 'Fixpipe'
        ? ['deqScalar', 'a uint64 tensor in L1, before params']
        : ['SetFixpipePreQuantFlag', 'SetFixPipeConfig'];
    const wanted = needs === 'one' ? `one scale, from ${one}` : `a scale for each column, from ${each}`;
    throw block.core.fault('bad-arguments', `${name}'s quantPre is ${quantPre}, which needs ${wanted}.`);
  }
  const each = operand(block, name, 'scales', scale, nSize);
  if (block.core.machine.computesValues && !isMarked(each)) {
    for (const word of new Set(new BigUint64Array(bytesOf(each).buffer))) checkScale(request, scaleOf(word));
  }
  return { each };
}

/** A2 writes only strips into L1, whatever it is asked for. */
function asCarriedOut(request: DrainRequest): DrainRequest {
  const { block, name, dst, format } = request;
  if (format !== 'ROW_MAJOR' || spaceOf(dst) !== 'L1' || traitsOf(block.profile).hasNewerForms) return request;
  block.core.report({ code: 'ignored-mode' }, () => {
    return `${name} into L1 writes NZ on ${block.profile.id}, though it is asked for rows. Ask for NZ, with a dstStride in 32 bytes.`;
  });
  return { ...request, format: 'NZ' };
}

/** Strips that are one block wide are a matrix that loads can take, as after Nd2NzParams. */
function noteInL1(block: Block, name: string, { format, m, n, stripColumns, dstLine }: Drain, to: View): void {
  const isInBlocks =
    stripColumns * widthOf(to.dtype) === BLOCK_BYTES && n % stripColumns === 0 && dstLine % BLOCK_BYTES === 0;
  if (format !== 'NZ' || !isInBlocks) return noteWrite(block, to);
  const strips = { rows: m, strips: n / stripColumns, stripRows: dstLine / BLOCK_BYTES };
  noteStrips(block, name, to, { ...strips, matrices: 1, matrixBytes: 0 });
}

export function issueDrain(asked: DrainRequest): void {
  const request = asCarriedOut(asked);
  const { block, name, dst, src, unitFlag } = request;
  const { core } = block;
  checkForm(request);
  checkConversion(request);
  const drain = drainOf(request);
  if (drain.m * drain.n * drain.matrices === 0) return;
  checkOverlap(request, drain);
  const isOut = GlobalTensor.is(dst);
  if (isOut) checkAtomic(block, name, dst);
  const atomic = isOut ? block.atomic?.mode : undefined;
  const to = operand(block, name, 'dst', dst, ...targetExtent(drain, dst.dtype));
  const from = operand(block, name, 'src', src, ...sourceExtent(drain));
  const { one, each } = scaleFor(request);
  const sources = [from, each ?? [], atomic ? to : []].flat();
  const row = drainRow(name, core.route('L0C', spaceOf(dst), name), drain, {
    to: dst.dtype,
    scale: each ? 'each column' : one,
    atomic,
  });

  // The vendor's Fixpipe waits for its own pipe after it has copied the scales. Its sample with DataCopy relies on that order.
  if (each) core.wait(Pipe.FIX, core.signal(Pipe.FIX), name);
  if (unitFlag) waitUntilFull(block, name, from);
  if (isOut) issueTransfer(block, row, { dst: to, sources });
  else issueInside(block, row, { dst: to, sources }, 'L1');
  if (unitFlag === 3) markEmpty(block, from);

  checkDrain(block, name, drain, from, unitFlag);
  const [lines, length] = linesOf(drain);
  if (!isOut) noteInL1(block, name, drain, to);
  else if (drain.format !== 'NZ')
    checkPitch(block, `${name}'s dstStride`, dst, to, { lines, length, pitch: request.dstStride }, Pipe.FIX);
}
