/** Rows of cells as lines of text, with the columns aligned. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const width = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export function indent(lines: readonly string[], depth: number = 1): string[] {
  return lines.map((line) => '  '.repeat(depth) + line);
}
