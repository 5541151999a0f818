// An explanation as plain text, for the command line.
import { formatValue } from '../../numeric/format.ts';
import type { ExplainDisplay } from '../schema/explain.ts';
import { table } from '../text-table.ts';
import { formatCount, formatFigure, formatPosition } from '../words.ts';

/** A count of ULP, to two digits. */
export function ulpText(ulp: number): string {
  if (Number.isNaN(ulp)) return '–';
  return ulp > 0 && ulp < 0.01 ? '<0.01' : formatFigure(ulp, 2);
}

/** "4.9", or "4.9, scalar 0.52" where the rounding of the step's scalar costs something too. */
export function costText({ cost, scalarCost }: { cost?: number; scalarCost?: number }): string {
  return [
    ...(cost === undefined ? [] : [ulpText(cost)]),
    ...(scalarCost ? [`scalar ${ulpText(scalarCost)}`] : []),
  ].join(', ');
}

export function explainLines({
  explanation: { steps, worst, summary },
  index,
  shape,
  value,
}: ExplainDisplay): string[] {
  const body = steps.map((step, i) => [
    i === worst?.step ? '>' : '',
    step.count > 1 ? `${step.instruction} ×${step.count}` : step.instruction,
    step.operands.map((operand) => formatValue(operand.value, operand.dtype)).join(', ') +
      (step.operandCount > step.operands.length ? ` … ${formatCount(step.operandCount)} in all` : ''),
    formatValue(step.value, step.dtype),
    formatFigure(step.ideal, 9),
    formatFigure(step.ulp),
    costText(step),
    [step.file, step.line].filter(Boolean).join(':'),
    step.note ?? '',
  ]);
  const head = ['', 'instruction', 'operands', 'result', 'float64', 'ULP', 'cost', 'line', ''];
  return [
    `element ${formatPosition(index, shape)} is ${value}`,
    ...table(body.length > 0 ? [head, ...body] : []),
    ...summary.split('\n'),
  ];
}
