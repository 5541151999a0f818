// An explanation as plain text, for the command line.
import { formatValue } from '../../numeric/format.ts';
import type { ExplainDisplay } from '../schema/explain.ts';
import { table } from '../text-table.ts';
import { formatCount, formatFigure, formatPosition } from '../words.ts';

export function explainLines({ explanation: { steps, worst }, index, shape, value }: ExplainDisplay): string[] {
  const body = steps.map((step, i) => [
    i === worst?.step ? '>' : '',
    step.count > 1 ? `${step.instruction} ×${step.count}` : step.instruction,
    step.operands.map((operand) => formatValue(operand.value, operand.dtype)).join(', ') +
      (step.operandCount > step.operands.length ? ` … ${formatCount(step.operandCount)} in all` : ''),
    formatValue(step.value, step.dtype),
    formatFigure(step.ideal, 9),
    formatFigure(step.ulp),
    String(step.line ?? ''),
    step.note ?? '',
  ]);
  return [
    `element ${formatPosition(index, shape)} is ${value}`,
    ...table([['', 'instruction', 'operands', 'result', 'float64', 'ULP', 'line', ''], ...body]),
    ...(worst ? [worst.message] : []),
  ];
}
