import { Fragment, useState, type ReactElement } from 'react';
import { costText, ulpText } from '../../../analysis/explain/text.ts';
import type { ExplanationData } from '../../../analysis/schema/explain.ts';
import { capitalise, formatCount, formatFigure } from '../../../analysis/words.ts';
import type { DType } from '../../../numeric/dtype.ts';
import { formatValue } from '../../../numeric/format.ts';
import { LineLink, Table, type Heading } from '../parts/Table.tsx';
import { BitView, ValueButton, type TypedValue } from './BitView.tsx';

const OPERANDS_SHOWN = 3;
const COST: Heading = ['Cost'];

function typed({ value, dtype }: { value: number; dtype: DType }): TypedValue {
  return { text: formatValue(value, dtype), dtype };
}

function toneOf(cause: string): 'bad' | 'warn' | undefined {
  if (['unwritten', 'uninitialised', 'different calculation'].includes(cause)) return 'bad';
  return ['none', 'rounding', 'rounded inputs', 'rounded reference'].includes(cause) ? undefined : 'warn';
}

/** The instructions behind one element. Below them are the bits of the last value clicked, at first `result`. */
export function Steps({ explanation, result }: { explanation: ExplanationData; result: TypedValue }): ReactElement {
  const { steps, worst, cause, summary } = explanation;
  const [clicked, setClicked] = useState<{ of: ExplanationData; value: TypedValue }>();
  const pick = (value: TypedValue): void => setClicked({ of: explanation, value });
  const hasCores = new Set(steps.map((step) => step.core)).size > 1;
  const hasTypes = new Set(steps.map((step) => step.dtype)).size > 1;
  const hasCosts = steps.some((step) => costText(step));
  const verdict = (
    <div className="d-verdict d-findings" data-tone={toneOf(cause)}>
      {summary.split('\n').map((finding, i) => (
        <p key={i}>{finding}</p>
      ))}
    </div>
  );
  if (steps.length === 0) return verdict;
  return (
    <>
      {verdict}
      <div className="d-steps">
        <Table
          label="Instructions"
          head={[
            'Instruction',
            'Source',
            'Operands',
            ['Result'],
            ['In float64'],
            ['Own ULP'],
            ...(hasCosts ? [COST] : []),
          ]}
          isStacked
          rows={steps}
          first={Math.max(60, (worst?.step ?? 0) + 1)}
          row={(step, i) => (
            <Fragment key={i}>
              <tr className="d-tight d-step" data-marked={i === worst?.step ? 'warn' : undefined}>
                <td className="d-name d-instruction">
                  <code>{step.instruction}</code>
                  <span className="muted">
                    {step.count > 1 && ` ×${formatCount(step.count)}`}
                    {hasTypes && step.dtype !== steps[i - 1]?.dtype && ` ${step.dtype}`}
                    {hasCores && ` core ${step.core}`}
                  </span>
                  {i === worst?.step && <span className="d-tag">{capitalise(worst.cause)}</span>}
                </td>
                <td className="d-standing d-source">
                  <span className="muted">{step.call !== steps[i - 1]?.call && step.call} </span>
                  <LineLink file={step.file} line={step.line} />
                </td>
                <td className="d-prose d-operands">
                  {step.operands.slice(0, OPERANDS_SHOWN).map((operand, n) => (
                    <Fragment key={n}>
                      <span>
                        <ValueButton value={typed(operand)} onPick={pick} />
                        {n < Math.min(step.operandCount, OPERANDS_SHOWN) - 1 && ','}
                      </span>{' '}
                    </Fragment>
                  ))}
                  {step.operandCount > OPERANDS_SHOWN && (
                    <span className="muted"> … {formatCount(step.operandCount)} in all</span>
                  )}
                </td>
                <td className="num d-strong" data-label="→">
                  <ValueButton value={typed(step)} onPick={pick} />
                </td>
                <td className="num muted" data-label="float64">
                  {formatFigure(step.ideal, 9)}
                </td>
                <td className="num" data-label="Own ULP">
                  {ulpText(step.ulp)}
                </td>
                {hasCosts && (
                  <td className="num d-cost" data-label={costText(step) ? 'Cost' : undefined}>
                    {costText(step)}
                  </td>
                )}
              </tr>
              {step.note && (
                <tr className="d-sequel">
                  <td className="muted" colSpan={hasCosts ? 7 : 6}>
                    {step.note}
                  </td>
                </tr>
              )}
            </Fragment>
          )}
        />
      </div>
      <BitView {...(clicked?.of === explanation ? clicked.value : result)} />
      <p className="d-hint">
        Own ULP is a result's error against float64 on the same rounded operands.{' '}
        {hasCosts && 'Cost is how many ULP the element moves when that step alone is made exact. '}Click a value to see
        its bits.
      </p>
    </>
  );
}
