// A search, as the display tells it.
import { LIMITS } from '../../limits.ts';
import { detailsOf } from '../../machine/run.ts';
import { listOf } from '../../numeric/arguments.ts';
import { pictureBlock } from '../blocks.ts';
import { compareDisplayOf } from '../compare.ts';
import { answerFor, type Answer } from '../compare/detail.ts';
import type { Tolerance } from '../compare/tolerance.ts';
import type { CompareDisplay } from '../schema/accuracy.ts';
import { MOST_FINDINGS, PASSED, type FuzzDisplay, type FuzzFailure } from '../schema/fuzz.ts';
import type { ShowDisplay } from '../schema/values.ts';
import { counted, formatCount } from '../words.ts';
import type { Gap, Outcome } from './outcome.ts';
import { reproductionOf } from './reproduce.ts';
import type { Example, Search, Trial } from './search.ts';
import { combinationCount, labelOf, type Parameter } from './space.ts';

export interface Setting {
  title?: string;
  seed: number;
  tolerance?: Tolerance;
  /** Of the user's function. */
  functionName: string;
  /** Each tolerance that an output was held to, in words. */
  heldTo: ReadonlySet<string>;
}

/** With fewer failures than this, what they share may be chance. */
const ENOUGH_FOR_A_PATTERN = 5;

const gcd = (a: number, b: number): number => (b === 0 ? Math.abs(a) : gcd(b, a % b));

/** What the failing runs have in common along one parameter, if anything. */
function patternAlong({ name, span, list }: Parameter, numbers: readonly number[]): string[] {
  const seen = [...new Set(numbers)].sort((a, b) => a - b);
  if (list) {
    const isTelling = numbers.length >= ENOUGH_FOR_A_PATTERN * seen.length && seen.length < list.values.length;
    return isTelling ? [`${name} only ${listOf(seen.map((index) => list.texts[index]))}`] : [];
  }
  if (span.min === span.max) return [];
  if (seen.length === 1) return [`${name} ${formatCount(seen[0])}`];
  const unit = seen.reduce(gcd);
  const aligned = seen.length >= ENOUGH_FOR_A_PATTERN && unit > span.step ? `, always a multiple of ${unit}` : '';
  return [`${name} from ${formatCount(seen[0])} to ${formatCount(seen.at(-1)!)}${aligned}`];
}

const showsOneOf = ({ kinds }: Trial, { symptoms }: Example): boolean =>
  symptoms.some(({ kind }) => kinds.includes(kind));

function extentOf({ parameters, trials }: Search, example: Example): string {
  const alike = [...trials.values()].filter((trial) => showsOneOf(trial, example));
  const along = parameters.flatMap((parameter, n) =>
    patternAlong(
      parameter,
      alike.map(({ numbers }) => numbers[n]),
    ),
  );
  const share = `Seen in ${formatCount(alike.length)} of ${counted(trials.size, 'run')}`;
  return alike.length > 1 && along.length > 0 ? `${share}: ${along.join('; ')}.` : `${share}.`;
}

function doubtsAbout({ unshrunk, unsteady }: Search, { outcome, symptoms }: Example): string[] {
  const isAmong = (kinds: ReadonlySet<string>): boolean => symptoms.some(({ kind }) => kinds.has(kind));
  return [
    outcome.isOverLimit &&
      'This is a limit of the simulator. It may be an endless loop, or a job that a device would do.',
    outcome.thrown?.fault?.code === 'not-modelled' && 'This is a gap in the simulator, and says nothing of the kernel.',
    isAmong(unshrunk) && 'Shrinking stopped early, so a smaller case may fail too.',
    isAmong(unsteady) &&
      'It did not fail this way when it ran again. The function depends on more than its parameters, such as Math.random or an earlier case.',
  ].filter((doubt) => typeof doubt === 'string');
}

/** The function's own compare that missed, unless what it returned missed too. */
function comparisonOf({ compared, missed }: Outcome): { display: CompareDisplay; answer?: Answer } | undefined {
  if (missed?.display.kind === 'compare' && !compared?.isMissed) return { ...missed, display: missed.display };
  if (!compared) return undefined;
  const display = compareDisplayOf(compared.pair, compared);
  return { display, answer: answerFor([compared.pair], display.axis) };
}

/** A wrong share shows in the kernel, but its cause is often in the tiling, whose pictures are tables. */
function tilingOf({ run }: Outcome): ShowDisplay | undefined {
  const blocks =
    (
      run &&
      detailsOf(run)
        .pictures?.()
        .filter(({ kind }) => kind === 'table')
    )?.map(pictureBlock) ?? [];
  return blocks.length > 0 ? { kind: 'show', entries: [{ depth: 0, text: '', blocks }] } : undefined;
}

function failureOf(search: Search, example: Example, setting: Setting): FuzzFailure {
  const { numbers, outcome, symptoms } = example;
  return {
    label: labelOf(search.parameters, numbers),
    numbers: [...numbers],
    message: symptoms[0].message,
    extent: extentOf(search, example),
    notes: doubtsAbout(search, example),
    reproduction: reproductionOf(search.parameters, example, setting.functionName, setting.tolerance),
    thrown: outcome.thrown,
    findings: outcome.findings.slice(0, MOST_FINDINGS),
    tiling: tilingOf(outcome),
  };
}

const GAP_WORDS: Readonly<Record<Gap, (cases: string) => string>> = {
  'no-values': (cases) => `No values were compared in ${cases}: only the checks judged. Return { run, expected }.`,
  'other-outputs': (cases) =>
    `Not every output was compared in ${cases}. Inside the function, pass each of run.outputs after the first to compare, with a tolerance.`,
  'time-only': (cases) => `No races or uninitialised data were looked for in ${cases}, which had values: false.`,
  'all-nan': (cases) => `Every element was NaN on both sides in ${cases}, so nothing was measured there.`,
  'zeros-pass': (cases) => `The tolerance is so loose for the values in ${cases} that an output of zeros would pass.`,
};

function notesOf({ parameters, tried, planned }: Search, cases: readonly Trial[], failures: number): string[] {
  const gaps = Object.entries(GAP_WORDS).flatMap(([gap, words]) => {
    const { length } = cases.filter((trial) => trial.gaps.includes(gap as Gap));
    return length > 0 ? words(counted(length, 'case')) : [];
  });
  const untried = parameters.flatMap(({ name, list }, n) => {
    const left = (list?.values.length ?? 0) - new Set(cases.map(({ numbers }) => numbers[n])).size;
    return left > 0 ? `${counted(left, 'value')} of ${name}` : [];
  });
  const most = LIMITS.fuzzFailures;
  const stopped = `It stopped ${counted(planned.length - tried, 'case')} early, after ${LIMITS.fuzzOverLimit} had gone past a limit of the simulator.`;
  return [
    ...(tried < planned.length ? [stopped] : []),
    ...(untried.length > 0 ? [`No case had ${listOf(untried, 'or')}.`] : []),
    ...gaps,
    ...(failures > most ? [`Only the ${most} smallest of ${failures} failures are shown.`] : []),
  ];
}

function verdictOf(cases: readonly Trial[], failures: number): string {
  const failed = cases.filter(({ kinds }) => kinds.length > 0).length;
  if (failed === 0) return `No failure in ${counted(cases.length, 'case')}.`;
  return `${formatCount(failed)} of ${counted(cases.length, 'case')} failed${failures > 1 ? `, in ${failures} ways` : ''}.`;
}

const TOLERANCES_LISTED = 4;

function toleranceText({ heldTo }: Setting): string | undefined {
  const more = heldTo.size - TOLERANCES_LISTED;
  return (
    [...[...heldTo].slice(0, TOLERANCES_LISTED), ...(more > 0 ? [`and ${more} more`] : [])].join('; ') || undefined
  );
}

/** How far a search has come. It has the map, but no failure's details. */
export function draftOf(search: Search, setting: Setting): FuzzDisplay {
  const { parameters, tried, planned } = search;
  const trials = [...search.trials.values()];
  const cases = trials.slice(0, tried);
  const examples = search.examples();
  const failureIndex = (trial: Trial): number => examples.findIndex((example) => showsOneOf(trial, example));
  return {
    kind: 'fuzz',
    title: setting.title,
    isDraft: true,
    seed: setting.seed,
    cases: tried,
    planned: planned.length,
    combinations: combinationCount(parameters),
    verdict: verdictOf(cases, examples.length),
    tolerance: toleranceText(setting),
    notes: [],
    parameters: parameters.map(({ name, span, list }, n) => ({
      name,
      ...span,
      choices: list && [...list.texts],
      numbers: Float64Array.from(trials, ({ numbers }) => numbers[n]),
    })),
    outcomes: Int32Array.from(trials, (trial) => (trial.kinds.length > 0 ? failureIndex(trial) : PASSED)),
    failures: examples.slice(0, LIMITS.fuzzFailures).map((example) => failureOf(search, example, setting)),
  };
}

/** A finished search, with each failure's comparison, and the answers to the page's requests about those. */
export function reportOf(search: Search, setting: Setting): { display: FuzzDisplay; answer: Answer } {
  const draft = draftOf(search, setting);
  const examples = search.examples();
  const comparisons = draft.failures.map((_, n) => comparisonOf(examples[n].outcome));
  const cases = [...search.trials.values()].slice(0, search.tried);
  return {
    display: {
      ...draft,
      isDraft: false,
      notes: notesOf(search, cases, examples.length),
      failures: draft.failures.map((failure, n) => ({ ...failure, comparison: comparisons[n]?.display })),
    },
    answer(request) {
      const answer = comparisons[request.failure ?? 0]?.answer;
      if (!answer) throw new RangeError(`Failure ${request.failure} has no comparison.`);
      return answer(request);
    },
  };
}
