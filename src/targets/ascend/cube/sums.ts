// Remembers which Mmad wrote each fractal of L0C, to see a sum that starts wrongly or is read with another shape.
import { onLine, type Site } from '../../../machine/site.ts';
import { forEachRange, type View } from '../../../machine/view.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { Block } from '../block.ts';
import { perCore } from '../per-core.ts';
import { Pipe } from '../pipes.ts';
import type { Drain } from './drain.ts';
import type { Spoilt } from './leftovers.ts';
import { fractalsOf, isUsers, SUM_FRACTAL_BYTES } from './operands.ts';
import type { ProductShape } from './product.ts';

interface Sums {
  readonly m: number;
  readonly n: number;
  readonly site: Site;
  readonly address: number;
  readonly unitFlag: number;
  /** By leftovers in this Mmad's operands, or in those of one that it adds to. */
  spoilt: readonly (Spoilt & { readonly site: Site })[];
  /** Set once any of them has been copied out. */
  readOn?: Site;
}

const sumsOf = perCore((): (Sums | undefined)[] => []);

function wrongStart({ start }: ProductShape, before: Sums | undefined, hasBias: boolean): string | undefined {
  if (start === 'zero' && hasBias) {
    return 'Mmad ignores its bias, since cmatrixInitVal is true and so the sums start from 0. Make it false.';
  }
  if (start !== 'sums') {
    if (!before || before.readOn !== undefined) return undefined;
    const fix = start === 'bias' ? 'give the bias only to the first' : 'make cmatrixInitVal false after the first';
    return `Mmad starts its sums afresh, and so drops those of Mmad${onLine(before.site)}, which nothing has read. To add up slices of k, ${fix}.`;
  }
  // A bias that gets here lies in L0C, and is what the sums start from.
  if (hasBias || (before && before.readOn === undefined)) return undefined;
  const fix = 'since cmatrixInitVal is false. Make it true for the first slice of k';
  return before
    ? `Mmad adds to sums that were already copied out${onLine(before.readOn!)}, ${fix}, unless this is a running sum that is copied out at each step.`
    : `Mmad adds to whatever L0C held before this kernel, ${fix}.`;
}

/** For an Mmad that has just been issued. */
export function checkStart(block: Block, shape: ProductShape, dst: View, hasBias: boolean, unitFlag: number): void {
  const { core } = block;
  if (!core.machine.computesValues) return;
  const { m, n, site } = shape;
  const written = sumsOf(block);
  const first = dst.address / SUM_FRACTAL_BYTES;
  const before = written[first];
  const spoilt = shape.start === 'sums' && before?.address === dst.address ? before.spoilt : [];
  const own = { m, n, site, address: dst.address, unitFlag, spoilt };
  for (let fractal = 0; fractal < dst.count / 256; fractal++) written[first + fractal] = own;
  if (!isUsers(block, Pipe.M)) return;
  const message = wrongStart(shape, before, hasBias);
  if (message) core.report({ code: 'wrong-start' }, () => message);
  else if (shape.start === 'sums' && before && Math.min(n, before.n) > 16 && roundUp(m, 16) !== roundUp(before.m, 16)) {
    core.report({ code: 'layout-mismatch' }, () => {
      const adds = `Mmad adds ${m} rows to the ${before.m} of Mmad${onLine(before.site)}`;
      return `${adds}, but m also sets the distance between L0C's strips. Use one m for every slice of k.`;
    });
  }
}

/** For the Mmad that has just written the sums at `address`. */
export function noteSpoilt(block: Block, address: number, spoilt: Spoilt): void {
  const sums = sumsOf(block)[address / SUM_FRACTAL_BYTES]!;
  if (sums.spoilt.some(({ name, index }) => name === spoilt.name && index === spoilt.index)) return;
  sums.spoilt = [...sums.spoilt, { ...spoilt, site: sums.site }];
}

/** Whether the copy takes some of that row or column of the sums. */
function takes({ m, n }: Drain, src: View, sums: Sums, { name, index }: Spoilt): boolean {
  const stripRows = roundUp(sums.m, 16);
  let isTaken = false;
  forEachRange(src, (start, end, first) => {
    // L0C is in lines of 16 sums, or 64 bytes.
    for (let at = start; at < end && !isTaken; at += 64) {
      const line = (at - sums.address) / 64;
      const [row, left] = [line % stripRows, 16 * Math.floor(line / stripRows)];
      if (line < 0 || left >= sums.n) continue;
      const strip = Math.floor((first / 16 + (at - start) / 64) / m) % Math.ceil(n / 16);
      isTaken = name === 'A' ? row === index : index >= left && index < left + Math.min(16, n - 16 * strip);
    }
  });
  return isTaken;
}

/** For a copy out of L0C that has just been issued. */
export function checkDrain(block: Block, call: string, drain: Drain, src: View, unitFlag: number): void {
  const { n, srcStrip } = drain;
  const { core } = block;
  if (!core.machine.computesValues) return;
  const written = sumsOf(block);
  const all = fractalsOf(src, SUM_FRACTAL_BYTES).map((fractal) => written[fractal]);
  for (const sums of new Set(all)) {
    if (!sums) continue;
    sums.readOn = core.site;
    for (const spoilt of sums.spoilt.filter((each) => takes(drain, src, sums, each))) {
      core.report({ code: 'layout-mismatch', site: spoilt.site, subject: spoilt.name }, () => spoilt.message);
    }
    // With 3, the marks that stay full give it away.
    if (sums.unitFlag !== 2 || unitFlag || !isUsers(block, Pipe.FIX)) continue;
    core.report({ code: 'ignored-mode', subject: 'unitFlag' }, () => {
      const oneSided = `${call} has no unitFlag, so the 2 of Mmad${onLine(sums.site)} orders nothing`;
      return `${oneSided}. Give the last Mmad and ${call} a unitFlag of 3, or keep to events and use 0 for both.`;
    });
  }
  const [sums] = all;
  if (!sums || Math.min(n, sums.n) <= 16 || srcStrip === 64 * roundUp(sums.m, 16)) return;
  core.report({ code: 'layout-mismatch' }, () => {
    const apart = `Mmad${onLine(sums.site)} left its strips ${roundUp(sums.m, 16)} rows apart: its m of ${sums.m}, rounded up to 16`;
    return `${call}'s srcStride is ${srcStrip / 64}, but ${apart}. Use that.`;
  });
}
