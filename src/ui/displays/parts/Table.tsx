import { useState, type ReactElement, type ReactNode } from 'react';
import { formatCount } from '../../../analysis/words.ts';
import { lineLabel, type SourceLine } from '../../../machine/source-line.ts';
import { usePage } from '../context.ts';

/** One in an array heads a column of figures, set flush right. An aside's is not drawn, and a phone drops its column. */
export type Heading = string | [string] | { aside: string };

function HeadingCell({ heading }: { heading: Heading }): ReactElement {
  if (typeof heading === 'string') return <th scope="col">{heading}</th>;
  if (Array.isArray(heading))
    return (
      <th scope="col" className="num">
        {heading}
      </th>
    );
  return (
    <th scope="col" className="d-aside">
      <span className="visually-hidden">{heading.aside}</span>
    </th>
  );
}

interface TableProps<T> {
  label: string;
  head: readonly Heading[];
  rows: readonly T[];
  /** Gives a `<tr>` with a key. */
  row(item: T, index: number): ReactNode;
  /** How many rows are shown until the user asks for all. */
  first?: number;
  /** On a phone each row wraps into lines, where a cell's `data-label` stands for its heading. */
  isStacked?: boolean;
}

export function Table<T>({ label, head, rows, row, first = Infinity, isStacked }: TableProps<T>): ReactElement {
  const [isWhole, setWhole] = useState(false);
  const isLong = rows.length > first + 2;
  return (
    <>
      <div className="d-scroll" role="group" aria-label={label} tabIndex={0}>
        <table className="d-table" data-stacked={isStacked}>
          <thead>
            <tr>
              {head.map((heading, i) => (
                <HeadingCell key={i} heading={heading} />
              ))}
            </tr>
          </thead>
          <tbody>{(isLong && !isWhole ? rows.slice(0, first) : rows).map(row)}</tbody>
        </table>
      </div>
      {isLong && (
        <button className="d-link d-more" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? 'Show fewer' : `Show all ${formatCount(rows.length)}`}
        </button>
      )}
    </>
  );
}

/** Without the file's folders, for where there is little room. */
export const shortLabel = ({ file, line }: SourceLine): string => lineLabel({ file: file?.split('/').at(-1), line });

/** Nothing for line 0 or none, which is code that is not the user's. */
export function LineLink({ file, line }: Partial<SourceLine>): ReactNode {
  const { revealLine, useLineNow } = usePage();
  const now = useLineNow({ file, line });
  return line ? (
    <button
      className="d-link"
      title={`Show this line in ${file ?? 'the editor'}`}
      onClick={() => revealLine({ file, line })}
    >
      {now ? shortLabel({ file, line: now }) : `old ${shortLabel({ file, line })}`}
    </button>
  ) : null;
}

/** A part from 0 to 1 as a bar. The figure itself goes beside it as text. */
export function Meter({ share, colour, under }: { share: number; colour: string; under?: number }): ReactElement {
  const width = (part: number): string => `${100 * Math.min(1, Math.max(0, part || 0))}%`;
  return (
    <span className="d-meter" aria-hidden>
      <span style={{ width: width(under ?? 1) }} />
      <span style={{ width: width(share), background: colour }} />
    </span>
  );
}

export function Figures({
  items,
}: {
  items: readonly { name: string; value: string; isBad?: boolean }[];
}): ReactElement {
  return (
    <dl className="d-figures">
      {items.map(({ name, value, isBad }) => (
        <div key={name} data-bad={isBad || undefined}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Cells of text. A column in which every cell starts like a number is set flush right. */
export function TextTable(props: {
  label: string;
  columns: readonly string[];
  rows: readonly (readonly string[])[];
}): ReactElement {
  const { label, columns, rows } = props;
  const isFigure = columns.map(
    (_, n) =>
      n > 0 && rows.every((row) => /^(-?\d|NaN$|-?Infinity$|$)/.test(row[n] ?? '') && (row[n] ?? '').length < 25),
  );
  return (
    <div className="d-text-table">
      {' '}
      <Table
        label={label}
        head={columns.map((name, n): Heading => (isFigure[n] ? [name] : name))}
        rows={rows}
        first={16}
        row={(cells, i) => (
          <tr key={i} className="d-tight">
            {cells.map((cell, n) => (
              <td key={n} className={isFigure[n] ? 'num' : cell.length > 32 ? 'd-prose' : undefined}>
                {cell}
              </td>
            ))}
          </tr>
        )}
      />
    </div>
  );
}
