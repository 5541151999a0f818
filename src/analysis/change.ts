// A result against the one that the user pinned: "12% faster, same error".
import { isAllNaN, omissionsOf, omissionText, omissionTexts } from './omissions.ts';
import { closestOf, fastestOf } from './pareto.ts';
import type { Accuracy, TradeoffDisplay, TradeoffRow } from './schema/accuracy.ts';
import { errorText } from './winner.ts';
import { formatCount, formatFigure, formatTime, speedChange } from './words.ts';

export interface Outcome {
  readonly microseconds?: number;
  readonly error?: Accuracy;
  readonly fingerprint?: number;
}

function accuracyChange(before: Accuracy, after: Accuracy): string {
  const [was, now] = [before.comparison, after.comparison];
  if (now.size === 0 || isAllNaN(now)) return 'nothing measured';
  if (was.size === 0 || isAllNaN(was)) return `an error of ${formatFigure(now.maxAbs)}, where nothing was measured`;
  // Maxima over different elements do not compare, so a change in what they leave out is the news.
  const changed = omissionsOf('abs').filter((kind) => before.omitted[kind] !== after.omitted[kind]);
  if (changed.length > 0) {
    return changed
      .map((kind) => `${omissionText(kind, after.omitted[kind])} (was ${formatCount(before.omitted[kind])})`)
      .join(', ');
  }

  const [old, current] = [formatFigure(was.maxAbs), formatFigure(now.maxAbs)];
  const [oldUlp, ulp] = [formatFigure(was.maxUlp), formatFigure(now.maxUlp)];
  const [oldMean, mean] = [formatFigure(was.meanUlp), formatFigure(now.meanUlp)];
  let size = `${now.maxAbs < was.maxAbs ? 'smaller' : 'larger'} error (${current}, was ${old})`;
  if (old === current) {
    if (oldUlp !== ulp) size = `same absolute error, but ${ulp} ULP (was ${oldUlp})`;
    else size = oldMean === mean ? 'same error' : `same largest error, but a mean of ${mean} ULP (was ${oldMean})`;
  }
  const lasting = omissionTexts(after.omitted, ['nonFinite', 'overflowed', 'bothNaN']).map((text) => `still ${text}`);
  return [size, ...lasting].join(', ');
}

function errorChange(before: Outcome, after: Outcome): string | undefined {
  if (before.error && after.error) {
    const [was, now] = [before.error.comparison.passed, after.error.comparison.passed];
    const hasTurned = was !== undefined && now !== undefined && was !== now;
    return (
      accuracyChange(before.error, after.error) + (hasTurned ? `, now ${now ? 'within' : 'outside'} its bounds` : '')
    );
  }
  if (before.fingerprint === undefined || after.fingerprint === undefined) return undefined;
  return before.fingerprint === after.fingerprint ? 'same output' : 'different output';
}

export function changeText(before: Outcome, after: Outcome): string {
  const isTimed = before.microseconds !== undefined && after.microseconds !== undefined;
  return [isTimed && speedChange(before.microseconds, after.microseconds), errorChange(before, after)]
    .filter(Boolean)
    .join(', ');
}

export function rowChange(before: TradeoffRow, after: TradeoffRow): string {
  return changeText({ ...before, error: before }, { ...after, error: after });
}

function leaderChange(word: string, before: TradeoffRow, after: TradeoffRow): string {
  const times = `was ${formatTime(before.microseconds)} and is now ${formatTime(after.microseconds)}`;
  const who =
    before.label === after.label ? `It is still ${after.label}` : `It was ${before.label} and is now ${after.label}`;
  return `The ${word} ${times}: ${rowChange(before, after)}. ${who}.`;
}

/** A trade-off's answer is its leading run, so the old leader is set against the new one, whichever rows they are. */
export function tradeoffChange(before: TradeoffDisplay, after: TradeoffDisplay): string {
  const [was, now] = [before, after].map(({ rows, best }) => (best === undefined ? undefined : rows[best]));
  const named = (row: TradeoffRow): string => `${formatTime(row.microseconds)} (${row.label})`;
  if (was && now) return leaderChange('best', was, now);
  if (was) return `The best was ${named(was)}, and now ${after.budget ? 'no run meets the' : 'there is no'} budget.`;
  if (now) return `${before.budget ? 'No run met the' : 'There was no'} budget, and the best is now ${named(now)}.`;
  if (after.rows.length === 0) return 'The device now refuses every run.';
  const [oldFastest, fastest] = [before, after].map(({ rows, metric }) => fastestOf(rows, metric).at(0));
  if (!oldFastest) return `The device refused every run, and the fastest is now ${named(fastest!)}.`;
  if (!after.budget) return leaderChange('fastest', oldFastest, fastest!);
  const [old, current] = [before, after].map(({ rows }) => errorText(closestOf(rows, after.metric)[0], after.metric));
  const closest = old === current ? `still has ${current}` : `had ${old}, and now has ${current}`;
  return `${before.budget ? 'Still no' : 'No'} run meets the budget. The closest ${closest}.`;
}
