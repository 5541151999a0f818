// A random table in any style, with or without one stray mark, gives all of its values in order or is refused.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readText } from './build.ts';

const NAMES = ['x', 'y', 'time', 'error'];
const joined = (rows, separator) => rows.map((row) => row.join(separator)).join('\n') + '\n';
const named = (rows) => [NAMES.slice(0, rows[0].length), ...rows];
const numbered = (rows) => [rows[0].map((_, column) => String(column)), ...rows];
const indexed = ([header, ...rows]) => [['', ...header], ...rows.map((row, index) => [String(index), ...row])];
const each = (rows, change) => rows.map((row) => row.map(change));
const aligned = (rows) => rows.map(([first, ...rest]) => [first.padEnd(1), ...rest.map((cell) => cell.padStart(9))]);
const nested = (rows, comma, [open, close] = '[]') =>
  open + rows.map((row) => open + row.join(`${comma} `) + close).join(`${comma}\n `) + close;

const STYLES = {
  commas: (rows) => joined(rows, ','),
  spaces: (rows) => joined(rows, ' '),
  tabs: (rows) => joined(rows, '\t'),
  'a header': (rows) => joined(named(rows), ','),
  'a title and CRLF': (rows) => `\uFEFFDevice output\n\n${joined(named(rows), ', ')}`.replaceAll('\n', '\r\n'),
  quotes: (rows) =>
    joined(
      each(named(rows), (cell) => `"${cell}"`),
      ',',
    ),
  'decimal commas': (rows) =>
    joined(
      each(named(rows), (cell) => cell.replace('.', ',')),
      ';',
    ),
  Markdown: (rows) =>
    joined(
      named(rows)
        .toSpliced(
          1,
          0,
          rows[0].map(() => '---'),
        )
        .map((row) => ['', ...row, '']),
      '|',
    ),
  'an index': (rows) => joined(indexed(named(rows)), ','),
  'an index and column numbers': (rows) => joined(indexed(numbered(rows)), ','),
  'print(df)': (rows) => joined(aligned(indexed(named(rows))), ' '),
  'print(df) with column numbers': (rows) => joined(aligned(indexed(numbered(rows))), ' '),
  'print(array)': (rows) => nested(rows, ''),
  'repr(tensor)': (rows) => `tensor(${nested(rows, ',')}, dtype=torch.float64)`,
  'a C initialiser': (rows) => `float x[${rows.length}][${rows[0].length}] = ${nested(rows, ',', '{}')};`,
  JSON: (rows) => `{"shape": [${rows.length}, ${rows[0].length}], "data": [${rows.flat().join(', ')}]}`,
  scalars: (rows) =>
    rows
      .flat()
      .map((cell) => `loss tensor(${cell})\n`)
      .join(''),
};

// Quarters are exact in every float type.
const whole = fc.oneof(fc.nat(3), fc.integer({ min: -999, max: 999 })).map(String);
const fraction = fc.integer({ min: -999, max: 999 }).map((quarters) => (quarters / 4).toFixed(2));
const scientific = fc.integer({ min: -999, max: 999 }).map((halves) => (halves / 2).toExponential(3));
const tables = fc
  .tuple(fc.integer({ min: 1, max: 4 }), fc.constantFrom(whole, fraction, scientific, fc.oneof(whole, fraction)))
  .chain(([columns, cell]) =>
    fc.array(fc.array(cell, { minLength: columns, maxLength: columns }), { minLength: 1, maxLength: 4 }),
  );

/** The values, or the refusal. Any other error fails the test. */
function outcome(text, options) {
  try {
    return readText(text, options).values;
  } catch (error) {
    if (error.name !== 'FormatError') throw error;
    return error;
  }
}

it.each(Object.entries(STYLES))(
  'a table with %s is read, at once or with a shape that its refusal offers',
  (_, write) => {
    let atOnce = 0;
    fc.assert(
      fc.property(tables, (rows) => {
        const [text, values] = [write(rows), rows.flat().map(Number)];
        const found = outcome(text);
        if (Array.isArray(found)) atOnce++;
        const readings = Array.isArray(found) ? [found] : found.choices?.map(({ shape }) => outcome(text, { shape }));
        expect(readings ?? [found.message], text).toContainEqual(values);
      }),
      { numRuns: 200, seed: 1 },
    );
    expect(atOnce).toBeGreaterThan(160);
  },
);

it.each(Object.entries(STYLES))('a table with %s and one stray mark is read whole or refused', (_, write) => {
  const seen = { read: 0, refused: 0 };
  fc.assert(
    fc.property(tables, fc.constantFrom(...',;\t |"[]{}()'), fc.nat(), (rows, mark, place) => {
      const clean = write(rows);
      const at = place % (clean.length + 1);
      // A separator inside a number or a name makes another table.
      const inCell = write === STYLES['decimal commas'] ? /^[-+\w,]{2}$/ : /^[-+\w.]{2}$/;
      fc.pre(!(/[,;\s|]/.test(mark) && inCell.test(clean.slice(at - 1, at + 1))));
      // So does a second comma in a single column such as 1,5.
      fc.pre(!(write === STYLES['decimal commas'] && rows[0].length === 1 && mark === ','));
      const text = clean.slice(0, at) + mark + clean.slice(at);
      const found = outcome(text);
      seen[Array.isArray(found) ? 'read' : 'refused']++;
      if (Array.isArray(found)) expect(found, text).toEqual(rows.flat().map(Number));
    }),
    { numRuns: 500, seed: 1 },
  );
  expect(Math.min(seen.read, seen.refused)).toBeGreaterThan(25);
});
