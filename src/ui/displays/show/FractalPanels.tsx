// The three drawings of a fractal layout. A large matrix is drawn a page at a time, around the chosen element.
import { useId, type PointerEvent, type ReactElement, type ReactNode } from 'react';
import { fractalAt, fractalsAlong, isPlain, offsetAt } from '../../../analysis/fractals.ts';
import { formatCount } from '../../../analysis/words.ts';
import type { FractalAxis, FractalsPicture } from '../../../machine/picture.ts';

export type Place = readonly [row: number, column: number];

interface PanelProps {
  picture: FractalsPicture;
  place: Place;
  width: number;
  onPlace(place: Place): void;
}

/** Room for the numbers of the rows and of the columns. */
const [LEFT, TOP] = [30, 16];
const TALLEST = 290;
const MOST_FRACTALS = 8;
/** The width of a digit. */
const DIGIT = 5.6;

/** Pale at the start of memory, and stronger towards its end. */
const tint = (part: number): string => `color-mix(in srgb, var(--series-1) ${7 + 33 * part}%, var(--surface))`;

/** `count` rows or columns from `first`, cut into cells of `cell`. */
interface Page {
  axis: FractalAxis;
  first: number;
  count: number;
  cell: number;
}

function pageAround(axis: FractalAxis, index: number, most: number, cell: number): Page {
  const first = index - (index % most);
  return { axis, first, count: Math.min(most, axis.padded - first), cell };
}

const cellsOf = ({ first, count, cell }: Page): number[] =>
  Array.from({ length: Math.ceil(count / cell) }, (_, i) => first + i * cell);

/** As many of a page's cells, evenly spaced, as have room for a label that needs more than one cell's. */
const ticks = (page: Page, room: number, needed: number): number[] =>
  cellsOf(page).filter((_, i) => i % 2 ** Math.max(0, Math.ceil(Math.log2(needed / room))) === 0);

function Panel(props: { title: string; width: number; height: number; children: ReactNode }): ReactElement {
  return (
    <div style={{ width: props.width }}>
      <p className="d-hint">{props.title}</p>
      <svg width={props.width} height={props.height} aria-hidden>
        {props.children}
      </svg>
    </div>
  );
}

/** Cells with their numbers, tinted and joined in that order, with the padding hatched and the chosen cell outlined. */
function Grid(
  props: PanelProps & { title: string; pages: [Page, Page]; numberAt(row: number, column: number): number },
): ReactElement {
  const { title, pages, place, width, numberAt, onPlace } = props;
  const hatch = useId();
  const [down, across] = pages;
  const isFine = down.cell === 1;
  const widest = Math.min((width - LEFT - 2) / across.count, isFine ? 34 : 96 / across.cell);
  const scaleY = Math.min(TALLEST / down.count, isFine ? 18 : widest);
  const scaleX = isFine ? widest : scaleY;
  const x = (column: number): number => LEFT + (column - across.first) * scaleX;
  const y = (row: number): number => TOP + (row - down.first) * scaleY;
  const [right, bottom] = [x(across.first + across.count), y(down.first + down.count)];
  const size = { width: across.cell * scaleX, height: down.cell * scaleY };
  const cells = cellsOf(down)
    .flatMap((row) =>
      cellsOf(across).map((column) => ({ row, column, x: x(column), y: y(row), number: numberAt(row, column) })),
    )
    .sort((a, b) => a.number - b.number);
  const numberWidth = String(cells.at(-1)!.number).length * DIGIT;
  // Numbers that spill over their cells need a clear space between them.
  const spacing = numberWidth < size.width ? 0 : 8;
  const [numberedRows, numberedColumns] = [
    ticks(down, size.height, 10),
    ticks(across, size.width, numberWidth + spacing),
  ];
  const numbered = cells.filter(({ row, column }) => numberedRows.includes(row) && numberedColumns.includes(column));
  // The line breaks where memory goes on outside the page.
  const order = cells.map((cell, i) => {
    const follows = cell.number === cells[i - 1]?.number + 1;
    return `${follows ? 'L' : 'M'}${cell.x + size.width / 2} ${cell.y + size.height / 2}`;
  });
  const [realRight, realBottom] = [
    Math.max(LEFT, Math.min(right, x(across.axis.length))),
    Math.max(TOP, Math.min(bottom, y(down.axis.length))),
  ];

  function point(event: PointerEvent): void {
    const box = event.currentTarget.getBoundingClientRect();
    const within = ({ first, count }: Page, part: number): number =>
      first + Math.max(0, Math.min(count - 1, Math.floor(part * count)));
    onPlace([
      within(down, (event.clientY - box.top) / box.height),
      within(across, (event.clientX - box.left) / box.width),
    ]);
  }

  return (
    <Panel title={title} width={width} height={bottom + 2}>
      <pattern id={hatch} width={5} height={5} patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect className="d-padding" width={1.5} height={5} />
      </pattern>
      {cells.map((cell, i) => (
        <rect key={i} className="d-cell" x={cell.x} y={cell.y} {...size} fill={tint(i / cells.length)} />
      ))}
      <path d={`M${realRight} ${TOP}H${right}V${bottom}H${LEFT}V${realBottom}H${realRight}z`} fill={`url(#${hatch})`} />
      <path className="d-order" d={order.join('')} data-fine={isFine || undefined} />
      {numbered.map((cell, i) => (
        <text
          key={i}
          className={isFine ? 'd-offset' : 'd-place'}
          x={cell.x + Math.max(size.width, numberWidth) / 2}
          y={cell.y + size.height / 2}
        >
          {cell.number}
        </text>
      ))}
      {ticks(down, size.height, 12).map((row) => (
        <text key={row} className="d-tick" x={LEFT - 4} y={y(row) + (isFine ? scaleY / 2 : 5)} textAnchor="end">
          {row}
        </text>
      ))}
      {ticks(across, size.width, 6 + DIGIT * String(across.first + across.count).length).map((column) => (
        <text
          key={column}
          className="d-tick"
          x={x(column) + (isFine ? scaleX / 2 : 0)}
          y={TOP - 8}
          textAnchor={isFine ? 'middle' : 'start'}
        >
          {column}
        </text>
      ))}
      <rect
        className="d-chosen"
        x={x(place[1] - (place[1] % across.cell))}
        y={y(place[0] - (place[0] % down.cell))}
        {...size}
      />
      {!isFine && <circle className="d-mark" cx={x(place[1] + 0.5)} cy={y(place[0] + 0.5)} r={3} />}
      <rect
        x={LEFT}
        y={TOP}
        width={right - LEFT}
        height={bottom - TOP}
        fill="transparent"
        onPointerMove={point}
        onPointerDown={point}
      />
    </Panel>
  );
}

export function MatrixPanel(props: PanelProps): ReactElement {
  const { picture, place } = props;
  const axes = [picture.rows, picture.columns];
  const [down, across] = axes.map((axis, i) => pageAround(axis, place[i], MOST_FRACTALS * axis.fractal, axis.fractal));
  const part = axes.some((axis) => fractalsAlong(axis) > MOST_FRACTALS) ? 'Part of the matrix' : 'The matrix';
  return (
    <Grid
      {...props}
      title={`${part}: each fractal's place in memory`}
      pages={[down, across]}
      numberAt={(row, column) => fractalAt(picture, row, column)}
    />
  );
}

export function ElementsPanel(props: PanelProps): ReactElement {
  const { picture, place } = props;
  const { rows, columns } = picture;
  const [height, width] = isPlain(picture) ? [16, props.width > 560 ? 16 : 8] : [rows.fractal, columns.fractal];
  const pages: [Page, Page] = [
    pageAround(rows, place[0], Math.min(64, height), 1),
    pageAround(columns, place[1], Math.min(64, width), 1),
  ];
  const start = isPlain(picture) ? 0 : offsetAt(picture, pages[0].first, pages[1].first);
  const title = isPlain(picture)
    ? `${rows.padded > height || columns.padded > width ? 'Part of the matrix' : 'The matrix'}: each element's offset`
    : `Inside fractal ${formatCount(fractalAt(picture, ...place))}, which starts at offset ${formatCount(start)}`;
  return (
    <Grid {...props} title={title} pages={pages} numberAt={(row, column) => offsetAt(picture, row, column) - start} />
  );
}

/** The element at an offset. Each of the four steps is a multiple of the next smaller, so they divide it like digits. */
function placeAt({ rows, columns }: FractalsPicture, offset: number): Place {
  const along = (axis: FractalAxis): number =>
    (Math.floor(offset / axis.fractalStep) % fractalsAlong(axis)) * axis.fractal +
    (Math.floor(offset / axis.step) % axis.fractal);
  return [along(rows), along(columns)];
}

export function MemoryPanel({ picture, place, width, onPlace }: PanelProps): ReactElement {
  const { rows, columns, elementBytes } = picture;
  const total = rows.padded * columns.padded;
  const [noun, piece] = isPlain(picture) ? ['rows', columns.padded] : ['fractals', rows.fractal * columns.fractal];
  const pieces = total / piece;
  const full = width - 2;
  const isCut = full / pieces >= 4;
  const drawn = isCut ? pieces : 32;
  const offset = offsetAt(picture, ...place);
  const mark = 1 + ((offset + 0.5) / total) * full;
  const bar = (i: number): object => ({ x: 1 + (i * full) / drawn, y: 8, width: full / drawn, height: 22 });

  function point(event: PointerEvent): void {
    const box = event.currentTarget.getBoundingClientRect();
    const at = Math.floor(((event.clientX - box.left) / box.width) * total);
    onPlace(placeAt(picture, Math.max(0, Math.min(total - 1, at))));
  }

  return (
    <Panel title={`Memory: the ${noun} end to end`} width={width} height={46}>
      {Array.from({ length: drawn }, (_, i) => (
        <g key={i}>
          <rect className={isCut ? 'd-cell' : undefined} {...bar(i)} fill={tint(i / drawn)} />
          {isCut && String(pieces).length * DIGIT + 4 < full / pieces && (
            <text className="d-offset" x={1 + ((i + 0.5) * full) / pieces} y={19}>
              {i}
            </text>
          )}
        </g>
      ))}
      {isCut && <rect className="d-chosen" {...bar(Math.floor(offset / piece))} />}
      <path className="d-mark" d={`M${mark} 9l-4 -8h8z`} />
      <text className="d-tick" x={1} y={39}>
        0
      </text>
      <text className="d-tick" x={width - 1} y={39} textAnchor="end">
        {formatCount(total * elementBytes)} bytes
      </text>
      <rect x={1} width={full} height={30} fill="transparent" onPointerMove={point} onPointerDown={point} />
    </Panel>
  );
}
