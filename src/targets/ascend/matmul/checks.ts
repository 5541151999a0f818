// The mistakes in using a Matmul that a device passes over in silence.
import { GlobalTensor, type AnyTensor } from '../ascendc/global-tensor.ts';
import type { Block } from '../block.ts';
import { extentOf, pitchOf, placeOf } from './copy-out.ts';
import type { Job, Plan, Target, Tile } from './job.ts';
import { isPitchTooLong } from './staging.ts';
import { BITS, bytesOf, hasKRows, isInL1, type MatmulDType, type MatmulTypes, type Side } from './types.ts';

export function reportSetUp({ core }: Block, subject: string, message: () => string): void {
  core.report({ code: 'matmul-set-up', subject }, message);
}

/** For a call that does less than it seems to. */
export function reportIgnored({ core }: Block, subject: string, message: () => string): void {
  core.report({ code: 'ignored-mode', subject }, message);
}

/** The part of a row-major matrix that one core works on. */
interface Share {
  readonly name: 'A' | 'B' | 'C';
  readonly tensor: AnyTensor;
  readonly dtype: MatmulDType;
  readonly rows: number;
  readonly columns: number;
  readonly wholeRows: number;
  readonly pitch: number;
}

/** Where a share lies is known only if the matrix is a whole argument. Otherwise only the argument's end can be passed. */
function excessOf(block: Block, { tensor, dtype, rows, columns, wholeRows, pitch }: Share): string | undefined {
  if (columns > pitch && rows > 1) return `its rows of ${columns} are longer than the matrix's ${pitch}`;
  if (!GlobalTensor.is(tensor)) return undefined;
  const size = tensor.allocation.bytes / bytesOf(dtype, 1);
  const start = tensor.view(block, 'Matmul', 0).address / bytesOf(dtype, 1);
  const past = start + (rows - 1) * pitch + columns - size;
  if (size !== wholeRows * pitch)
    return past > 0 ? `it ends ${past} elements past ${tensor.allocation.name}` : undefined;
  const [row, column] = [Math.floor(start / pitch), start % pitch];
  if (past <= 0 && (column + columns <= pitch || rows === 1)) return undefined;
  return `it starts at row ${row} and column ${column} of a matrix of ${wholeRows} × ${pitch}`;
}

function checkShare(block: Block, { tiling }: Plan, share: Share): void {
  const excess = excessOf(block, share);
  if (!excess) return;
  const { core, seat } = block;
  const fix =
    tiling.usedCoreNum > 0 && seat.blockIdx >= tiling.usedCoreNum
      ? `The tiling's usedCoreNum is ${tiling.usedCoreNum}, so this core has no share: return early, or launch fewer blocks. In a mixed kernel each block has two vector cores, and SetDim counts those.`
      : 'A core at an edge must call SetTail with what is left. Check its offset too, and SetOrgShape.';
  reportSetUp(block, 'edge', () => {
    return `The Matmul on ${core.label} takes ${share.rows} × ${share.columns} of ${share.name}, which passes the edge: ${excess}. ${fix}`;
  });
}

export function checkOperands(block: Block, plan: Plan, job: Job): void {
  for (const side of ['a', 'b'] as const) {
    const [type, operand, name] = [plan.types[side], job[side], side === 'a' ? 'A' : 'B'] as const;
    const outer = side === 'a' ? job.m : job.n;
    const [rows, columns] = hasKRows(side, operand.isTransposed) ? [job.k, outer] : [outer, job.k];
    const { tensor, rows: wholeRows, columns: pitch } = operand;
    if (isInL1(type) && (rows > wholeRows || columns > pitch))
      reportSetUp(block, 'edge', () => {
        return `The Matmul takes ${rows} × ${columns} of ${name}, whose shape in L1 is given as ${wholeRows} × ${pitch}. Correct it with SetOrgShape.`;
      });
    if (type.format !== 'ND') continue;
    if (type.dtype === 'int4' && (pitch % 2 !== 0 || job.k % 2 !== 0))
      throw block.core.fault(
        'invalid-value',
        `A Matmul of int4 needs k and ${name}'s row pitch to be even. They are ${job.k} and ${pitch}.`,
      );
    checkShare(block, plan, { name, tensor, dtype: type.dtype, rows, columns, wholeRows, pitch });
    if (isPitchTooLong(block, type, operand) && !plan.config.intrinsicsCheck)
      reportSetUp(
        block,
        'pitch',
        () =>
          `${name}'s rows are ${pitch} elements apart, and a copy takes at most 65535. Set intrinsicsCheck in the Matmul's config.`,
      );
  }
}

export function checkTarget(
  block: Block,
  plan: Plan,
  { m, n }: Job,
  { tensor, rows, columns, isSequential }: Target,
): void {
  const { format, dtype } = plan.types.c;
  if (isSequential || format === 'NZ') return;
  checkShare(block, plan, {
    name: 'C',
    tensor,
    dtype,
    rows: m,
    columns: n,
    wholeRows: rows,
    pitch: pitchOf(plan, columns),
  });
}

/** An atomic write combines with what is there. The tile's first and last elements stand for the rest. */
export function checkZeroed(block: Block, plan: Plan, target: Target, tile: Tile): void {
  if (!block.core.machine.computesValues) return;
  const place = placeOf(plan, target, tile);
  const { memory, address } = place.dst.view(block, 'Matmul', 0);
  const width = bytesOf(plan.types.c.dtype, 1);
  const ends = [0, extentOf(plan, place, tile.m, tile.n) - 1].map((element) => address + element * width);
  const unset = ends.find((at) => memory.marks.find(at, at + width));
  if (unset === undefined) return;
  reportSetUp(block, 'zeros', () => {
    const found = `The Matmul writes atomically to ${memory.info.locate(unset, unset + width)}, which is uninitialised`;
    return `${found}. For split-k, C must start as zeros: pass zeros, or clear it and make every core wait for that.`;
  });
}

/**
 * The buffers are sized for the declared orientation, and only 16-bit tiles take the same room either way. The vendor's
 * own samples rely on that, so a 16-bit transpose is reported only where the host is known not to have declared it either.
 */
export function checkTranspose(
  block: Block,
  types: MatmulTypes,
  host: MatmulTypes | undefined,
  side: Side,
  isTransposed: boolean,
): void {
  const [type, name] = [types[side], side.toUpperCase()];
  if (isTransposed === type.isTrans) return;
  if (BITS[type.dtype] === 16 && (!isTransposed || !host || host[side].isTrans)) return;
  reportSetUp(block, `transpose ${side}`, () => {
    const differ = `SetTensor${name} says that ${name} is ${isTransposed ? '' : 'not '}transposed, but its MatmulType has isTrans = ${type.isTrans}`;
    return `${differ}. Give it, SetTensor${name} and the host's Set${name}Type the same value.`;
  });
}

/** The host sizes the tiles by the width of A and B. */
export function checkHostTypes(block: Block, types: MatmulTypes, host: MatmulTypes): void {
  const [own, theirs] = [types.a.dtype, host.a.dtype];
  if (BITS[own] === BITS[theirs]) return;
  reportSetUp(block, 'types', () => {
    return `This Matmul multiplies ${own}, but its tiling was made for ${theirs}. Give SetAType and SetBType the kernel's types.`;
  });
}
