// Sees layout mistakes. The device takes any bytes for a matrix, so all of these are warnings: the kernel may mean it.
import type { Machine } from '../../../machine/machine.ts';
import { onLine } from '../../../machine/site.ts';
import { widthOf, type View } from '../../../machine/view.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import type { Profile } from '../devices.ts';
import { Pipe } from '../pipes.ts';
import { traitsOf } from './chip.ts';
import { rowBytesOf, tracerOf, type Traced } from './lineage.ts';
import { isUsers } from './operands.ts';
import { elementAt, inRows, inStrips, type ProductShape, type Steps } from './product.ts';

/** For a copy that has just been issued on `pipe`, with rows of `length` elements that are `pitch` apart in `tensor`. */
export function checkPitch(
  block: Block,
  field: string,
  tensor: GlobalTensor,
  { lines, length, pitch }: Readonly<Record<'lines' | 'length' | 'pitch', number>>,
  pipe: number,
): void {
  if (lines < 2 || pitch !== length) return;
  const columns = (rowBytesOf(tensor) ?? 0) / BYTES[tensor.dtype];
  if (columns <= pitch || !isUsers(block, pipe)) return;
  block.core.report({ code: 'layout-mismatch' }, () => {
    const rows = `the rows of ${tensor.allocation.name} have ${columns} elements`;
    return `${field} is ${pitch}, the tile's own width, but ${rows}. It is the distance from one row to the next: make it ${columns}.`;
  });
}

/** An operand as Mmad reads it. B's rows are the product's columns. */
interface Operand {
  readonly name: 'A' | 'B';
  readonly view: View;
  readonly rows: number;
  readonly shape: ProductShape;
  readonly trace: (address: number) => Traced | undefined;
}

interface Sample {
  readonly i: number;
  readonly p: number;
  readonly from: Traced;
}

/**
 * Two elements from one copy that cannot both lie where they do, whether the operand is that matrix or its transpose.
 * It looks at three corners of each fractal, or only at the first.
 */
function clashIn(
  { view, rows, shape, trace }: Operand,
  steps: Steps,
  looksInside: boolean = true,
): [Sample, Sample] | undefined {
  const { k, group } = shape;
  const width = widthOf(view.dtype);
  let anchor: Sample | undefined;
  let clash: [Sample, Sample] | undefined;
  let [isStraight, isTransposed] = [true, true];
  const look = (i: number, p: number): void => {
    const from = trace(view.address + elementAt(steps, group, i, p) * width);
    if (!from || clash) return;
    if (from.load.tile !== anchor?.from.load.tile || from.matrix !== anchor.from.matrix) {
      anchor = { i, p, from };
      isStraight = isTransposed = true;
    }
    const [down, across] = [from.row - anchor.from.row, (from.column - anchor.from.column) / width];
    isStraight &&= down === i - anchor.i && across === p - anchor.p;
    isTransposed &&= down === p - anchor.p && across === i - anchor.i;
    if (!isStraight && !isTransposed) clash = [anchor, { i, p, from }];
  };
  for (let i = 0; i < rows && !clash; i += 16) {
    for (let p = 0; p < k; p += group) {
      look(i, p);
      if (!looksInside) continue;
      look(i, Math.min(p + group, k) - 1);
      look(Math.min(i + 16, rows) - 1, p);
    }
  }
  return clash;
}

function asVector(profile: Profile, k: number): string {
  const fix = traitsOf(profile).hasNewerForms ? 'set disableGemv' : 'give Mmad an m of 2 and copy out one row';
  return `With m = 1, Mmad reads A as ${k} adjacent elements and not as fractals. Lay it out so, or ${fix}.`;
}

/** Whether A's second 32 bytes are the padding under a row that was copied in strips. */
function isRowInStrips({ view, shape, trace }: Operand): boolean {
  const stripRows = trace(view.address)?.load.tile.stripRows ?? 1;
  return shape.k > shape.group && stripRows > 1 && !trace(view.address + BLOCK_BYTES);
}

/** Finds the cause by trying the readings that the usual mistakes would have made right. */
function causeOf({ profile }: Block, operand: Operand, steps: Steps, { load }: Traced): string {
  const { name, rows, view, shape } = operand;
  const { k, group } = shape;
  const { stripRows } = load.tile;
  const fits = (other: Steps): boolean => !clashIn(operand, other);
  if (stripRows === undefined) {
    return 'That copy kept the rows whole, and the cube needs them in strips: give it Nd2NzParams. If the tensor holds fractals already, give it their shape.';
  }
  if (steps.down === 0) return asVector(profile, k);
  if (stripRows % 16 !== 0)
    return `That copy's dstNzC0Stride is ${stripRows}: round it up to ${roundUp(stripRows, 16)}.`;
  const isZz = traitsOf(profile).leftLayout === 'ZZ';
  const isInOrder = !clashIn(operand, steps, false);
  const otherChips = isZz ? inStrips(rows, group) : inRows(roundUp(k, group), group);
  if (name === 'A' && !(isInOrder && load.arrangement) && fits(otherChips)) {
    const cause = isZz
      ? `The fractals lie in strips (NZ), as the 950 wants them. On ${profile.id} they go along A's rows (ZZ): use one load for each 16 rows.`
      : `The fractals lie along A's rows (ZZ), as A2 wants them. On ${profile.id} they go down its strips (NZ): use LoadData2DParamsV2.`;
    // For a square, the other order of fractals is also that of the transpose.
    return isInOrder ? `${cause} Or, if A is stored as [k, m], set ifTranspose.` : cause;
  }
  if (name === 'A' && isZz && view.dtype === 'float32') {
    if (fits(inRows(roundUp(k, 16), group)))
      return `The load padded A's rows to ${roundUp(k, 16)}: set kDirectionAlign.`;
    if (fits(inRows(roundUp(k, 8), group)))
      return `The load padded A's rows only to ${roundUp(k, 8)}: clear kDirectionAlign.`;
  }
  if ((name === 'B' || !isZz) && fits(inStrips(roundUp(rows, group), group))) {
    const size = name === 'A' ? 'm' : 'n';
    return `The transposing load padded ${name} to whole squares: give Mmad ${size} = ${roundUp(rows, group)}.`;
  }
  if (isInOrder) {
    if (view.dtype === 'float32' && load.name === 'LoadDataWithTranspose') {
      return 'It joins two adjacent fractals side by side, so L1 must hold ZZ: copy the matrix as ndNum matrices of 16 rows.';
    }
    const fix = load.arrangement
      ? 'is transposed, and should not be'
      : 'needs transposing: set ifTranspose, or use LoadDataWithTranspose';
    return `The fractals are in the right order, but each ${fix}. A stored as [k, m] and B stored as [k, n] need a transpose.`;
  }
  const units =
    load.name === 'LoadDataWithTranspose'
      ? 'startIndex and srcStride count squares, and the gaps fractals'
      : 'srcStride runs from start to start, while dstGap is a gap';
  return `Check the loads' offsets and strides against Mmad's m, n and k: ${units}.`;
}

function checkFactor(block: Block, operand: Operand, steps: Steps): void {
  if (steps.down === 0 && isRowInStrips(operand)) {
    return block.core.report({ code: 'layout-mismatch', subject: 'A' }, () => asVector(block.profile, operand.shape.k));
  }
  const clash = clashIn(operand, steps);
  if (!clash) return;
  const { name, view, rows, shape } = operand;
  block.core.report({ code: 'layout-mismatch', subject: name }, () => {
    const { load } = clash[1].from;
    const size = name === 'A' ? `${rows}×${shape.k}` : `${shape.k}×${rows}`;
    const read = clash.map(({ i, p }) => `${name}[${name === 'A' ? `${i}, ${p}` : `${p}, ${i}`}]`);
    const copied = clash.map(({ from }) => `[${from.row}, ${from.column / widthOf(view.dtype)}]`);
    return (
      `Mmad reads ${name} as ${size}, which is not how ${load.name}${onLine(load.site)} laid it out: ${read.join(' and ')} are ` +
      `elements ${copied.join(' and ')} of what DataCopy${onLine(load.tile.site)} brought in. ${causeOf(block, operand, steps, clash[1].from)}`
    );
  });
}

/** A loop's passes repeat a few layouts, so only this many Mmads of each call and shape are looked at in a launch. */
const MOST_LOOKS = 64;
const looks = new WeakMap<Machine, Map<string, number>>();

/** For an Mmad that has just been issued: each operand should be a matrix that was copied in, or its transpose. */
export function checkFactors(block: Block, shape: ProductShape, [a, b]: readonly View[]): void {
  const { machine } = block.core;
  if (!machine.computesValues || !isUsers(block, Pipe.M)) return;
  const { site, m, n, k } = shape;
  const counts = looks.get(machine) ?? looks.set(machine, new Map()).get(machine)!;
  const key = `${site} ${m} ${n} ${k}`;
  const count = counts.get(key) ?? 0;
  if (count === MOST_LOOKS) return;
  counts.set(key, count + 1);
  checkFactor(block, { name: 'A', view: a, rows: m, shape, trace: tracerOf(block, a.memory) }, shape.a);
  checkFactor(block, { name: 'B', view: b, rows: n, shape, trace: tracerOf(block, b.memory) }, shape.b);
}
