// Remembers which Mmad wrote each fractal of L0C, to see a sum that starts wrongly or is read with another shape.
import { onLine, type Site } from '../../../machine/site.ts';
import type { View } from '../../../machine/view.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { Block } from '../block.ts';
import { Pipe } from '../pipes.ts';
import type { Drain } from './drain.ts';
import { fractalsOf, isUsers, SUM_FRACTAL_BYTES } from './operands.ts';
import type { ProductShape } from './product.ts';
import { perCore } from './state.ts';

interface Sums {
  readonly m: number;
  readonly n: number;
  readonly site: Site;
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
  const held = before
    ? `sums that were already copied out${onLine(before.readOn!)}`
    : 'whatever L0C held before this kernel';
  return `Mmad adds to ${held}, since cmatrixInitVal is false. Make it true for the first slice of k.`;
}

/** For an Mmad that has just been issued. */
export function checkStart(block: Block, shape: ProductShape, dst: View, hasBias: boolean): void {
  const { core } = block;
  if (!core.machine.computesValues) return;
  const { m, n, site } = shape;
  const written = sumsOf(block);
  const first = dst.address / SUM_FRACTAL_BYTES;
  const before = written[first];
  const own = { m, n, site };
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

/** For a copy out of L0C that has just been issued. */
export function checkDrain(block: Block, call: string, { n, srcStrip }: Drain, src: View): void {
  const { core } = block;
  if (!core.machine.computesValues) return;
  const written = sumsOf(block);
  const all = fractalsOf(src, SUM_FRACTAL_BYTES).map((fractal) => written[fractal]);
  for (const sums of all) if (sums) sums.readOn = core.site;
  const [sums] = all;
  if (!sums || Math.min(n, sums.n) <= 16 || srcStrip === 64 * roundUp(sums.m, 16)) return;
  core.report({ code: 'layout-mismatch' }, () => {
    const apart = `Mmad${onLine(sums.site)} left its strips ${roundUp(sums.m, 16)} rows apart: its m of ${sums.m}, rounded up to 16`;
    return `${call}'s srcStride is ${srcStrip / 64}, but ${apart}. Use that.`;
  });
}
