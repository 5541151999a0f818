// Splits C++ into tokens, before any preprocessing. That is enough for the few changes that we make to users' source.

export interface Token {
  readonly kind: 'word' | 'number' | 'string' | 'mark';
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** The name of the directive that it lies in, such as 'define'. */
  readonly directive?: string;
}

const TOKEN = new RegExp(
  [
    String.raw`(?<space>\\\r?\n|[^\S\n]+|//(?:\\\r?\n|[^\n])*|/\*[^]*?(?:\*/|$))`,
    String.raw`(?<newline>\n)`,
    String.raw`(?<string>(?:u8|[uUL])?(?:R"(?<fence>[^\s()\\]{0,16})\([^]*?(?:\)\k<fence>"|$)|"(?:\\[^]|[^"\\\n])*"?|'(?:\\[^]|[^'\\\n])*'?))`,
    String.raw`(?<number>\.?\d(?:[eEpP][+-]|'\w|[\w.])*)`,
    String.raw`(?<word>[\p{L}_$][\p{L}\p{N}_$]*)`,
    String.raw`(?<mark><<<|::|->|\.\.\.|[^])`,
  ].join('|'),
  'gu',
);

/** Comments and white space are left out. */
export function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  let directive: string | undefined;
  let startsLine = true;
  for (const { 0: found, index: start, groups } of text.matchAll(TOKEN)) {
    if (groups!.space) continue;
    if (groups!.newline) {
      [directive, startsLine] = [undefined, true];
      continue;
    }
    if (startsLine && found === '#') directive = /^\s*(\w*)/.exec(text.slice(start + 1, start + 80))![1];
    startsLine = false;
    const kind = groups!.word ? 'word' : groups!.number ? 'number' : groups!.string ? 'string' : 'mark';
    tokens.push({ kind, text: found, start, end: start + found.length, directive });
  }
  return tokens;
}

export const opens = ({ text }: Token): boolean => text === '(' || text === '[' || text === '{';
export const closes = ({ text }: Token): boolean => text === ')' || text === ']' || text === '}';

/** By the index of each opening bracket, that of its closing one. One that is never closed has none. */
export function bracketPairs(tokens: readonly Token[]): Map<number, number> {
  const pairs = new Map<number, number>();
  const open: number[] = [];
  tokens.forEach((token, at) => {
    if (opens(token)) open.push(at);
    else if (closes(token) && open.length > 0) pairs.set(open.pop()!, at);
  });
  return pairs;
}

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Of edits that overlap, the one that starts first is made. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const parts: string[] = [];
  let at = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < at) continue;
    parts.push(text.slice(at, edit.start), edit.text);
    at = edit.end;
  }
  return parts.join('') + text.slice(at);
}
