import { Fragment, useState, type ReactElement } from 'react';
import type { ExplanationData } from '../../../analysis/schema/explain.ts';
import { capitalise, formatCount, formatFigure } from '../../../analysis/words.ts';
import type { DType } from '../../../numeric/dtype.ts';
import { formatValue } from '../../../numeric/format.ts';
import { LineLink, Table } from '../parts/Table.tsx';
import { BitView, ValueButton, type TypedValue } from './BitView.tsx';

const OPERANDS_SHOWN = 3;

function typed({ value, dtype }: { value: number; dtype: DType }): TypedValue {
  return { text: formatValue(value, dtype), dtype };
}

function ulpText(ulp: number): string {
  if (Number.isNaN(ulp)) return '–';
  return ulp > 0 && ulp < 0.01 ? '<0.01' : formatFigure(ulp, 2);
}

/** The instructions behind one element. Below them are the bits of the last value clicked, at first `result`. */
export function Steps({ explanation, result }: { explanation: ExplanationData; result: TypedValue }): ReactElement {
  const { steps, worst } = explanation;
  const [clicked, setClicked] = useState<{ of: ExplanationData; value: TypedValue }>();
  const pick = (value: TypedValue): void => setClicked({ of: explanation, value });
  const hasCores = new Set(steps.map((step) => step.core)).size > 1;
  const hasTypes = new Set(steps.map((step) => step.dtype)).size > 1;
  return (
    <>
      <p className="d-verdict" data-tone={worst && worst.cause !== 'rounding' ? 'warn' : undefined}>
        {worst?.message ??
          (steps.some((step) => step.ulp > 0) ? "No step's error reaches the result." : 'No step lost any accuracy.')}
      </p>
      <Table
        label="Instructions"
        head={['Instruction', 'Operands', ['Result'], ['In float64'], ['Own ULP'], ['Source']]}
        rows={steps}
        first={Math.max(60, (worst?.step ?? 0) + 1)}
        row={(step, i) => (
          <Fragment key={i}>
            <tr className="d-tight" data-marked={i === worst?.step ? 'warn' : undefined}>
              <td>
                <code>{step.instruction}</code>
                <span className="muted">
                  {step.count > 1 && ` ×${formatCount(step.count)}`}
                  {hasTypes && step.dtype !== steps[i - 1]?.dtype && ` ${step.dtype}`}
                  {hasCores && ` core ${step.core}`}
                </span>
                {i === worst?.step && <span className="d-tag">{capitalise(worst.cause)}</span>}
              </td>
              <td className="d-prose d-operands">
                {step.operands.slice(0, OPERANDS_SHOWN).map((operand, n) => (
                  <Fragment key={n}>
                    {n > 0 && ', '}
                    <ValueButton value={typed(operand)} onPick={pick} />
                  </Fragment>
                ))}
                {step.operandCount > OPERANDS_SHOWN && (
                  <span className="muted"> … {formatCount(step.operandCount)} in all</span>
                )}
              </td>
              <td className="num d-strong">
                <ValueButton value={typed(step)} onPick={pick} />
              </td>
              <td className="num muted">{formatFigure(step.ideal, 9)}</td>
              <td className="num">{ulpText(step.ulp)}</td>
              <td className="num">
                <span className="muted">{step.call !== steps[i - 1]?.call && step.call} </span>
                <LineLink line={step.line} />
              </td>
            </tr>
            {step.note && (
              <tr className="d-sequel">
                <td className="muted" colSpan={6}>
                  {step.note}
                </td>
              </tr>
            )}
          </Fragment>
        )}
      />
      <BitView {...(clicked?.of === explanation ? clicked.value : result)} />
      <p className="d-hint">
        Own ULP is a result's error against float64 on the same rounded operands. Click a value to see its bits.
      </p>
    </>
  );
}
