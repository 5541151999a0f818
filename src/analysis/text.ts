// Each display as plain text, for the command line.
import { lineLabel, type SourceLine } from '../machine/source-line.ts';
import { formatShape, formatValue } from '../numeric/format.ts';
import type { Display } from './display.ts';
import { explainLines } from './explain/text.ts';
import { fractalLines } from './fractals.ts';
import { fuzzLines } from './fuzz/text.ts';
import { OMISSIONS, omissionsOf, omissionTexts } from './omissions.ts';
import { paretoFront } from './pareto.ts';
import type { Check, CompareDisplay, TradeoffDisplay } from './schema/accuracy.ts';
import type { CoreWait, TimedRun } from './schema/time.ts';
import type { Block, Entry } from './schema/values.ts';
import { indent, table } from './text-table.ts';
import { pipeUtilisation } from './utilisation.ts';
import {
  coreNoun,
  counted,
  formatCount,
  formatFigure,
  formatPosition,
  formatShare,
  formatTime,
  TIME_ONLY_NOTE,
} from './words.ts';

function checkRow({ name, rule, found, passed }: Check): string[] {
  return [passed ? 'pass' : 'FAIL', name, `${rule}; ${found}`];
}

function compareLines(display: CompareDisplay): string[] {
  const { comparison, omitted, notes, dtype, shape, checks, criteria, mismatches, worst } = display;
  const { size, exact, maxAbs, maxRel, maxUlp, meanUlp } = comparison;
  const [element] = worst.abs;
  const special = omissionTexts(omitted, omissionsOf('abs'));
  return [
    `${dtype} ${formatShape(shape)}: ${formatCount(exact)} of ${counted(size, 'element')} exact` +
      (special.length > 0 ? `, with ${special.join(', ')}` : ''),
    `largest error: ${formatFigure(maxAbs)} absolute, ${formatFigure(maxRel)} relative, ` +
      `${formatFigure(maxUlp)} ULP (mean ${formatFigure(meanUlp)})`,
    ...(element && (exact < size || element.omission)
      ? [
          `worst element: ${formatPosition(element.index, shape)} is ${element.shown.actual}, expected ${element.shown.expected}`,
        ]
      : []),
    ...(mismatches ? [mismatches] : []),
    ...notes,
    ...table(checks.map(checkRow)),
    ...(criteria.length > 0
      ? [`Ascend criteria: ${criteria.map(({ name, passed }) => `${name} ${passed ? 'met' : 'not met'}`).join(', ')}`]
      : []),
  ];
}

function tradeoffLines({ rows, refused, metric, best, verdict, notes }: TradeoffDisplay): string[] {
  const front = paretoFront(rows, metric);
  const body = rows.map(({ label, microseconds, busiest, comparison, omitted, errorFindings }, i) => [
    label,
    formatTime(microseconds),
    busiest ? `${busiest.pipe} ${formatTime(busiest.microseconds)}` : '',
    ...[comparison.maxAbs, comparison.maxRel, comparison.maxUlp].map((error) => formatFigure(error)),
    [
      i === best && 'best',
      front[i] && 'Pareto',
      comparison.passed === false && 'over budget',
      ...omissionTexts(omitted, OMISSIONS),
      errorFindings > 0 && counted(errorFindings, 'error finding'),
    ]
      .filter(Boolean)
      .join(', '),
  ]);
  const head = ['run', 'modelled time', 'busiest pipe', 'max abs', 'max rel', 'max ULP', ''];
  return [
    verdict,
    ...notes,
    ...table(rows.length > 0 ? [head, ...body] : []),
    ...refused.map((row) => `${row.label}: refused. ${row.reason}`),
  ];
}

const WAITS_LISTED = 4;

function waitLine(wait: CoreWait): string {
  const placed = ({ call, ...where }: SourceLine & { call: string }): string =>
    where.line > 0 ? `${call} (${lineLabel(where)})` : call;
  const awaited = wait.awaited ? `, for ${placed(wait.awaited)} on a ${wait.awaited.kind}` : '';
  return `${wait.kind}s wait ${formatShare(wait.share)} in ${placed(wait)}${awaited}`;
}

function timedRunLines(run: TimedRun): string[] {
  const { label, card, timeline, verdict } = run;
  const time = `${formatTime(timeline.cycles / timeline.clockMHz)} modelled (${counted(timeline.cycles, 'cycle')})`;
  const pipes = pipeUtilisation(run).map(({ name, share }) => `${name} ${formatShare(share)}`);
  return [
    `${label ? `${label}: ` : ''}${time} on ${card.id}`,
    ...indent([verdict, `busy: ${pipes.join(', ') || 'nothing'}`, ...run.waits.slice(0, WAITS_LISTED).map(waitLine)]),
    ...indent(run.isTimeOnly ? [TIME_ONLY_NOTE] : []),
  ];
}

function blockLines(block: Block): string[] {
  switch (block.kind) {
    case 'number':
      return [formatValue(block.value, 'float64')];
    case 'table':
      return [
        ...table([block.columns, ...block.rows]),
        ...(block.rowCount > block.rows.length ? [`… ${formatCount(block.rowCount - block.rows.length)} more`] : []),
      ];
    case 'tensor': {
      const head = ['', ...block.columns.map((column) => (block.isWrapped ? `+${column}` : `[${column}]`))];
      const body = block.cells.map((row, i) => [
        block.isWrapped || block.shape.length > 1 ? `[${block.rows[i]}]` : '',
        ...row,
      ]);
      const title = `${block.dtype} ${formatShape(block.shape)} ${block.summary}`.trim();
      return [title, ...table(body.length > 0 ? [head, ...body] : [])];
    }
    case 'run':
      return [
        `${block.card.id}: ${formatTime(block.microseconds)} modelled on ${block.kinds ?? counted(block.cores, coreNoun(block.coreLabel))}`,
        ...(block.isTimeOnly ? [TIME_ONLY_NOTE] : []),
        ...table(block.counters.totals.map(({ name, value }) => [name, formatFigure(value, 12)])),
        ...block.counters.lines.map(({ values, ...where }) => {
          const used = block.counters.totals.flatMap(({ name }, i) =>
            values[i] ? [`${name} ${formatFigure(values[i], 12)}`] : [],
          );
          return `${lineLabel(where)}: ${used.join(', ')}`;
        }),
      ];
    case 'graph':
      return [
        block.name,
        ...table(
          block.nodes.map(({ label, inputs, dtype, shape }, i) => [
            `%${i} = ${label}${inputs.length > 0 ? `(${inputs.map((input) => `%${input}`).join(', ')})` : ''}`,
            `${dtype} ${formatShape(shape)}`,
          ]),
        ),
        ...table(block.plan.rows.length > 0 ? [block.plan.columns, ...block.plan.rows] : []),
      ];
    case 'segments':
      return [
        `${block.operation}: ${counted(block.rowCount, 'row')} into ${counted(block.segmentCount, 'segment')}`,
        ...table(block.segments.map(({ id, rows, text }) => [`segment ${id}`, counted(rows, 'row'), text ?? ''])),
      ];
    case 'fractals':
      return fractalLines(block);
    case 'bytes':
      return [
        `${block.type}: ${counted(block.size, 'byte')}, aligned to ${block.alignment}`,
        ...table(
          block.members.map(({ name, offset, value, bytes }) => [
            `+${offset}`,
            `${name} = ${value}`,
            bytes.map((byte) => byte.toString(16).padStart(2, '0')).join(' '),
          ]),
        ),
      ];
  }
}

function entryLines({ depth, key, text, blocks }: Entry): string[] {
  const head = key === undefined ? text : `${key}: ${text}`.trimEnd();
  return indent([...(head ? [head] : []), ...indent(blocks.flatMap(blockLines), head ? 1 : 0)], depth);
}

function bodyLines(display: Display): string[] {
  switch (display.kind) {
    case 'compare':
      return compareLines(display);
    case 'tradeoff':
      return tradeoffLines(display);
    case 'timeline':
      return display.runs.flatMap(timedRunLines);
    case 'explain':
      return explainLines(display);
    case 'show':
      return display.entries.flatMap(entryLines);
    case 'fuzz':
      return fuzzLines(display, bodyLines);
  }
}

/** A heading and indented lines, with no newline at the end. */
export function displayText(display: Display): string {
  return [display.title ? `${display.kind}: ${display.title}` : display.kind, ...indent(bodyLines(display))].join('\n');
}
