// Sees layout mistakes. The device takes any bytes for a matrix, so all of these are warnings: the kernel may mean it.
import { onLine } from '../../../machine/site.ts';
import { widthOf, type View } from '../../../machine/view.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import type { Profile } from '../devices.ts';
import { perLaunch } from '../per-launch.ts';
import { Pipe } from '../pipes.ts';
import { traitsOf } from './chip.ts';
import { clashIn, elementName, hasGaps, sizeText, type Factor, type Sample } from './factor.ts';
import { leftoversIn, onRaggedStrips, spoiltBy, without } from './leftovers.ts';
import { noteRead, tracerOf } from './lineage.ts';
import { FRACTAL_BYTES, isUsers } from './operands.ts';
import { inRows, inStrips, type ProductShape, type Steps } from './product.ts';
import { noteSpoilt } from './sums.ts';

function asVector(profile: Profile, k: number): string {
  const fix = traitsOf(profile).hasNewerForms ? 'set disableGemv' : 'give Mmad an m of 2 and copy out one row';
  return `With m = 1, Mmad reads A as ${k} adjacent elements and not as fractals. Lay it out so, or ${fix}.`;
}

/** Whether A's second 32 bytes are the padding under a row that was copied in strips. */
function isRowInStrips({ view, k, group, trace }: Factor): boolean {
  const tile = trace(view.address)?.tile;
  return k > group && (tile?.stripRows ?? 1) > 1 && !trace(view.address + BLOCK_BYTES);
}

/** Whether this reading finds all of the operand, and each element in its place. */
const isRight = (factor: Factor): boolean => !hasGaps(factor) && !clashIn(factor);

/** The same operand with each fractal transposed, for a 16-bit type. */
function turned(factor: Factor): Factor {
  const trace: Factor['trace'] = (address) => {
    const element = (address % FRACTAL_BYTES) / 2;
    return factor.trace(address - 2 * element + 2 * (16 * (element % 16) + (element >> 4)));
  };
  return { ...factor, trace };
}

/** Where the loads brought less than Mmad reads, and in the layout of that smaller size. */
function asShortTile(factor: Factor, isZz: boolean): string | undefined {
  const { name, rows, k, group } = factor;
  if (!hasGaps(factor)) return undefined;
  const [size, whole, unit] = isZz ? ['k', k, group] : [name === 'A' ? 'm' : 'n', rows, 16];
  for (let less = roundUp(whole, unit) - unit; less > 0; less -= unit) {
    // The last fractal may hold only one row or term.
    const least = less - unit + 1;
    const smaller = isZz ? { k: least, steps: inRows(less, group) } : { rows: least, steps: inStrips(less, group) };
    if (isRight({ ...factor, ...smaller }))
      return `The loads laid it out for ${size} ≤ ${less}: give Mmad this tile's own ${size}, or load all ${whole}.`;
  }
  return undefined;
}

/** Finds the cause by trying the readings that the usual mistakes would have made right. */
function causeOf({ profile }: Block, factor: Factor, [{ from: first }, { from }]: [Sample, Sample]): string {
  const { name, rows, view, k, group, steps } = factor;
  const { load, tile } = from;
  const fits = (other: Steps): boolean => isRight({ ...factor, steps: other });
  if (tile.stripRows === undefined) {
    return 'That copy kept the rows whole, and the cube needs them in strips: give it Nd2NzParams. If the tensor holds fractals already, give it their shape.';
  }
  if (steps.down === 0) return asVector(profile, k);
  const [address, earlierRows, earlierK] = load.readAs!;
  if (address === view.address && (earlierRows !== rows || earlierK !== k)) {
    const earlier = sizeText({ ...factor, rows: earlierRows, k: earlierK });
    return `An earlier Mmad read that load as ${earlier}, and nothing has replaced it. Load this tile too, with its count of fractals rounded up.`;
  }
  const ragged = onRaggedStrips(tile);
  if (ragged) return ragged;
  if (first.row === from.row && first.column === from.column) {
    return "So one fractal is loaded twice. Unless that is meant, check the loads' offsets and srcStride.";
  }
  const isZz = traitsOf(profile).leftLayout === 'ZZ';
  const isInOrder = !clashIn(factor, false);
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
  if (isInOrder && view.dtype === 'float32' && load.name === 'LoadDataWithTranspose') {
    return 'It joins two adjacent fractals side by side, so L1 must hold ZZ: copy the matrix as ndNum matrices of 16 rows.';
  }
  // Only square fractals can be tried the other way round.
  if (isInOrder && (group !== 16 || isRight(turned(factor)))) {
    const fix = load.arrangement
      ? 'is transposed, and should not be'
      : 'needs transposing: set ifTranspose, or use LoadDataWithTranspose';
    return `The fractals are in the right order, but each ${fix}. A stored as [k, m] and B stored as [k, n] need a transpose.`;
  }
  const short = asShortTile(factor, isZz && name === 'A');
  if (short) return short;
  const units =
    load.name === 'LoadDataWithTranspose'
      ? 'startIndex and srcStride count squares, and the gaps fractals'
      : 'srcStride runs from start to start, while dstGap is a gap';
  return `Check the loads' offsets and strides against Mmad's m, n and k: ${units}.`;
}

/** Gives whether it found a mistake. */
function checkLayout(block: Block, factor: Factor): boolean {
  const { name, view, k, steps } = factor;
  const finding = { code: 'layout-mismatch', subject: name } as const;
  if (steps.down === 0 && isRowInStrips(factor)) {
    block.core.report(finding, () => asVector(block.profile, k));
    return true;
  }
  const clash = clashIn(factor);
  if (!clash) return false;
  block.core.report(finding, () => {
    const { load, tile } = clash[1].from;
    const read = clash.map(({ i, p }) => elementName(factor, i, p));
    const copied = clash.map(({ from }) => `[${from.row}, ${from.column / widthOf(view.dtype)}]`);
    return (
      `Mmad reads ${name} as ${sizeText(factor)}, which is not how ${load.name}${onLine(load.site)} laid it out: ${read.join(' and ')} are ` +
      `elements ${copied.join(' and ')} of what ${tile.name}${onLine(tile.site)} brought in. ${causeOf(block, factor, clash)}`
    );
  });
  return true;
}

/** A loop's passes repeat a few layouts, so only those of this many Mmads of each call and shape are looked at. */
const MOST_LOOKS = 64;
const looksOf = perLaunch(() => new Map<string, number>());

/** For an Mmad that has just been issued: each operand should be a matrix that was copied in, or its transpose. */
export function checkFactors(block: Block, shape: ProductShape, [a, b]: readonly View[], sumsAddress: number): void {
  const { machine } = block.core;
  if (!machine.computesValues || !isUsers(block, Pipe.M)) return;
  const { site, m, n, k, group } = shape;
  const counts = looksOf(block);
  const key = `${site} ${m} ${n} ${k}`;
  const count = counts.get(key) ?? 0;
  counts.set(key, count + 1);
  const factors: Factor[] = [
    { name: 'A', view: a, rows: m, k, group, steps: shape.a, trace: tracerOf(block, a.memory) },
    { name: 'B', view: b, rows: n, k, group, steps: shape.b, trace: tracerOf(block, b.memory) },
  ];
  factors.forEach((factor, side) => {
    const leftovers = leftoversIn(factor, noteRead(block, factor.view, factor.rows, k));
    if (count < MOST_LOOKS && checkLayout(block, leftovers ? without(leftovers, factor) : factor)) return;
    const spoilt = leftovers && spoiltBy(factor, factors[1 - side], leftovers);
    if (spoilt) noteSpoilt(block, sumsAddress, spoilt);
  });
}
