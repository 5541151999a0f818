// What a comparison's figures do not say, in sentences.
import { listOf } from '../../numeric/arguments.ts';
import { isAllNaN, omissionsOf, omissionTexts } from '../omissions.ts';
import type { CompareDisplay } from '../schema/accuracy.ts';
import { counted } from '../words.ts';

/** `what` is "tolerance" or "budget". */
export function noBoundNote(what: string): string {
  return `No bound was given in the ${what}, so there is no verdict. Give it maxAbs, maxRel, maxUlp, atol, rtol or criterion.`;
}

export function notesOf(
  { comparison, omitted, curves }: Pick<CompareDisplay, 'comparison' | 'omitted' | 'curves'>,
  errorFindings: number,
): string[] {
  if (comparison.size === 0) return ['There are no elements, so nothing was measured.'];
  const outOfAll = omissionTexts(omitted, omissionsOf('abs'));
  const [outOfRelative] = omissionTexts(omitted, ['offZero']);
  const unplaced = curves.count.reduce((rest, count) => rest - count, comparison.size);
  return [
    isAllNaN(comparison)
      ? 'Every element is NaN on both sides, so nothing was measured.'
      : outOfAll.length > 0 && `The largest errors leave out ${listOf(outOfAll, 'and')}.`,
    outOfRelative && `The relative error leaves out ${outOfRelative}.`,
    unplaced > 0 && `The chart leaves out ${counted(unplaced, 'element')} whose x is NaN or infinite.`,
    errorFindings > 0 && `The run has ${counted(errorFindings, 'error finding')}, so a device may give other values.`,
  ].filter((note) => typeof note === 'string');
}
