/** From what `import.meta.glob` found in a folder called `headers`, to the names that source includes them under. */
export function headersIn(found: Record<string, string>): [name: string, text: string][] {
  return Object.entries(found).map(([path, text]) => [path.replace(/^.*?\/headers\//, ''), text]);
}

/** Those of every target. */
export const COMMON_HEADERS = headersIn(
  import.meta.glob<string>('./headers/**/*.h', { query: '?raw', import: 'default', eager: true }),
);
