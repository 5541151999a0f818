// A trade-off's result in words.
import { listOf } from '../numeric/arguments.ts';
import { isAllNaN, omissionsOf, omissionTexts } from './omissions.ts';
import { closestOf, errorOf, fastestOf, winnersOf } from './pareto.ts';
import { MAXIMUM, type Metric, type TradeoffDisplay, type TradeoffRow } from './schema/accuracy.ts';
import { capitalise, counted, formatFigure, formatShare, formatTime, METRIC_NAMES, speedChange } from './words.ts';

type Facts = Pick<TradeoffDisplay, 'rows' | 'refused' | 'budget' | 'metric'>;
type Rows = readonly TradeoffRow[];

/** Times this close are the same for a user's purposes. */
const SAME_TIME = 0.02;
const MOST_NAMED = 4;

/** "a largest ULP error of 2", after any elements that this figure leaves out. */
export function errorText({ comparison, omitted }: TradeoffRow, metric: Metric): string {
  if (comparison.size === 0) return 'no elements to measure';
  if (isAllNaN(comparison)) return 'nothing to measure, since every element is NaN';
  const kinds = omissionsOf(metric);
  const error = comparison[MAXIMUM[metric]];
  const measured = error === 0 ? 'no error' : `a largest ${METRIC_NAMES[metric]} of ${formatFigure(error)}`;
  const left = omissionTexts(omitted, kinds);
  if (left.length === 0) return measured;
  const hasRest = kinds.reduce((sum, kind) => sum + omitted[kind], 0) < comparison.size;
  return listOf(hasRest ? [...left, `elsewhere ${measured}`] : left, 'and');
}

/** A sweep's labels are long and have commas of their own, so fewer of them are named. */
function namesOf(rows: Rows): string {
  const labels = rows.map((row) => row.label);
  const most = labels.some((label) => label.includes(',')) ? 2 : MOST_NAMED;
  return rows.length > most ? `${labels[0]} and ${counted(rows.length - 1, 'other run')}` : listOf(labels, 'and');
}

/** Of runs that tie in error. They may still differ in the elements that the error leaves out. */
function sharedErrorText(rows: Rows, metric: Metric): string {
  const texts = rows.map((row) => errorText(row, metric));
  return new Set(texts).size === 1 ? `each with ${texts[0]}` : `the first with ${texts[0]}`;
}

/** `scope` follows the word "fastest". */
function fastestText(tied: Rows, metric: Metric, scope: string): string {
  const time = formatTime(tied[0].microseconds);
  if (tied.length === 1) return `${tied[0].label} is the fastest${scope}: ${time}, with ${errorText(tied[0], metric)}.`;
  const closest = closestOf(tied, metric);
  const tie = `Tied as the fastest${scope}: ${namesOf(tied)}, at ${time}`;
  if (closest.length === tied.length) return `${tie}, ${sharedErrorText(tied, metric)}.`;
  const verb = closest.length === 1 ? 'is' : 'are';
  return `${tie}. Of these, ${namesOf(closest)} ${verb} the most accurate, with ${errorText(closest[0], metric)}.`;
}

function closestText(tied: Rows, metric: Metric, word: string): string {
  return tied.length === 1
    ? `The ${word} is ${tied[0].label}, with ${errorText(tied[0], metric)}.`
    : `Tied as the ${word}: ${namesOf(tied)}, ${sharedErrorText(tied, metric)}.`;
}

function limitText(rows: Rows, fastest: TradeoffRow): string | undefined {
  const isLevel = rows.length > 1 && rows.every((row) => row.microseconds <= (1 + SAME_TIME) * fastest.microseconds);
  if (!isLevel || !rows.every((row) => row.busiest?.role === 'memory')) return undefined;
  return `All take the same time within ${formatShare(SAME_TIME)}, because memory (${fastest.busiest?.pipe}) is the limit.`;
}

/** The bound that the run misses, unless its error by `metric`, which the verdict and the chart give, shows that. */
function missText(row: TradeoffRow, { budget, metric }: Facts): string | undefined {
  const error = errorOf(row, metric);
  const isShown = error === Infinity || error > (budget?.[metric] ?? Infinity);
  return row.miss === undefined || isShown ? undefined : `${capitalise(row.miss)}.`;
}

/** Why the fastest run of all is not the winner. */
function rivalText(fastest: TradeoffRow, winner: TradeoffRow, metric: Metric): string | undefined {
  if (fastest.comparison.passed) return undefined;
  const name = fastest.settings.length > 1 ? 'The fastest of all' : fastest.label;
  const reason = errorOf(fastest, metric) === Infinity ? `, with ${errorText(fastest, metric)}` : '';
  return `${name} is ${speedChange(winner.microseconds, fastest.microseconds)} but misses it${reason}.`;
}

/** A warning about those of the `praised` runs that have error findings, and the next choice among the `eligible`. */
function findingsText(praised: Rows, eligible: Rows, metric: Metric): string | undefined {
  const faulty = [...new Set(praised)].filter((row) => row.errorFindings > 0);
  if (faulty.length === 0) return undefined;
  const [sound] = fastestOf(
    eligible.filter((row) => row.errorFindings === 0),
    metric,
  );
  const fault = faulty.length > 1 ? 'have error findings' : `has ${counted(faulty[0].errorFindings, 'error finding')}`;
  const choice = sound ? ` The fastest with none is ${sound.label}, at ${formatTime(sound.microseconds)}.` : '';
  return `But ${namesOf(faulty)} ${fault}, so a device may give other values.${choice}`;
}

function sentencesOf(facts: Facts): (string | undefined)[] {
  const { rows, budget, metric } = facts;
  const fastest = fastestOf(rows, metric);
  const closest = closestOf(rows, metric);
  const winners = winnersOf(rows, metric);
  const limit = limitText(rows, fastest[0]);
  if (winners.length > 0) {
    const inside = rows.filter((row) => row.comparison.passed);
    return [
      fastestText(winners, metric, ' run inside the budget'),
      findingsText(winners, inside, metric),
      ...(limit ? [limit] : [rivalText(fastest[0], winners[0], metric), missText(fastest[0], facts)]),
    ];
  }
  if (budget) {
    const miss = `No run meets the budget (${budget.text}).`;
    return [
      miss,
      closestText(closest, metric, 'closest'),
      missText(closest[0], facts),
      findingsText(closest, [], metric),
    ];
  }
  const findings = findingsText([...fastest, ...closest], rows, metric);
  if (rows.length === 1) {
    return [
      `${rows[0].label} takes ${formatTime(rows[0].microseconds)}, with ${errorText(rows[0], metric)}.`,
      findings,
    ];
  }
  const lead = fastestText(fastest, metric, '');
  if (fastest.length === rows.length) return [lead, findings, limit];
  if (closest.length === rows.length) return [lead, 'All are tied in accuracy.', findings, limit];
  if (fastest.includes(closest[0])) return [lead, 'None is more accurate.', findings, limit];
  const cost = speedChange(fastest[0].microseconds, closest[0].microseconds);
  const price = `${closest.length > 1 ? 'The fastest of these' : 'It'} is ${cost}.`;
  return [lead, closestText(closest, metric, 'most accurate'), price, findings, limit];
}

export function winnerText(facts: Facts): string {
  const { rows, refused } = facts;
  if (rows.length > 0) return sentencesOf(facts).filter(Boolean).join(' ');
  return `The device refused ${refused.length === 1 ? 'the one run' : `all ${refused.length} runs`}.`;
}
