import { Fragment, useState, type ReactElement, type ReactNode } from 'react';
import type { TensorBlock } from '../../../analysis/schema/values.ts';
import { formatPosition } from '../../../analysis/words.ts';
import { formatShape, NO_VALUE } from '../../../numeric/format.ts';
import { BitView, ValueButton } from '../explain/BitView.tsx';

/** Each index's content, with `gap` wherever indices were left out. */
function withGaps(
  indices: readonly number[],
  step: number,
  gap: ReactNode,
  content: (i: number) => ReactNode,
): ReactNode {
  return indices.map((index, i) => (
    <Fragment key={i}>
      {i > 0 && index > indices[i - 1] + step && gap}
      {content(i)}
    </Fragment>
  ));
}

export function TensorGrid({ tensor }: { tensor: TensorBlock }): ReactElement {
  const { dtype, shape, summary, rows, columns, cells, isWrapped } = tensor;
  const [picked, pick] = useState<[row: number, column: number]>();
  const text = picked && cells[picked[0]]?.[picked[1]];
  const hasRows = isWrapped || shape.length > 1;
  const rowStep = isWrapped ? columns.length : 1;
  const ellipsis = <td className="muted">…</td>;
  return (
    <div className="d-section">
      <p className="d-note">
        <strong>
          {dtype} {formatShape(shape)}
        </strong>{' '}
        <span className="muted">{summary}</span>
      </p>
      {rows.length > 0 && (
        <div className="d-scroll">
          <table className="d-grid" aria-label="Elements">
            <thead>
              <tr>
                {hasRows && <td />}
                {withGaps(columns, 1, <td />, (i) => (
                  <th scope="col">{isWrapped ? `+${columns[i]}` : columns[i]}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {withGaps(rows, rowStep, <tr>{ellipsis}</tr>, (row) => (
                <tr>
                  {hasRows && (
                    <th scope="row">{isWrapped ? rows[row] : formatPosition(rows[row], shape.slice(0, -1))}</th>
                  )}
                  {withGaps(columns, 1, ellipsis, (column) => (
                    <td data-marked={(picked?.[0] === row && picked[1] === column) || undefined}>
                      {['', NO_VALUE].includes(cells[row][column]) ? (
                        <span className="muted">{cells[row][column]}</span>
                      ) : (
                        <ValueButton value={{ text: cells[row][column], dtype }} onPick={() => pick([row, column])} />
                      )}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      )}
      {text !== undefined && <BitView text={text} dtype={dtype} />}
    </div>
  );
}
