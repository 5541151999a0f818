// Just enough reading of C++ text to guess how to run it. It must be quick and need no compiler, so it may be wrong:
// the starter notebook says which of its values are guesses.

const COMMENT_OR_LITERAL = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/g;

export const withoutComments = (text: string): string =>
  text.replace(COMMENT_OR_LITERAL, (token) => (token[0] === '/' ? ' ' : token));

const CLOSERS: Record<string, string> = { '(': ')', '{': '}', '[': ']', '<': '>' };

/** What lies between the bracket at `open` and its partner, or the end of the text. */
export function bracketed(code: string, open: number): string {
  const [opener, closer] = [code[open], CLOSERS[code[open]]];
  let depth = 0;
  for (let at = open; at < code.length; at++) {
    if (code[at] === opener) depth++;
    else if (code[at] === closer && --depth === 0) return code.slice(open + 1, at);
  }
  return code.slice(open + 1);
}

/** Splits at the commas that are in no brackets. */
export function splitList(list: string): string[] {
  const items = [''];
  let depth = 0;
  for (const character of list) {
    if (character in CLOSERS) depth++;
    else if (')}]>'.includes(character)) depth--;
    if (character === ',' && depth <= 0) items.push('');
    else items[items.length - 1] += character;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** The value of whole numbers and known names joined by + - * and /. Undefined for anything else. */
export function evaluate(expression: string, known: ReadonlyMap<string, number>): number | undefined {
  const inner = /\(([^()]*)\)/.exec(expression);
  if (inner) return evaluate(expression.replace(inner[0], String(evaluate(inner[1], known))), known);
  const valueOf = (word: string): number => known.get(word) ?? Number(/^(?:0x[\da-f]+|\d+)(?=[ul]*$)/i.exec(word)?.[0]);
  const product = (term: string): number =>
    term.split(/(?=[*/])/).reduce((sofar, factor) => {
      const value = valueOf(factor.replace(/^[*/]/, ''));
      return factor[0] === '/' ? Math.trunc(sofar / value) : sofar * value;
    }, 1);
  const terms = expression.replace(/\s/g, '').split(/(?=[+-])/);
  const sum = terms.reduce((sofar, term) => sofar + (term[0] === '-' ? -1 : 1) * product(term.replace(/^[+-]/, '')), 0);
  return Number.isSafeInteger(sum) ? sum : undefined;
}

/** The whole-number constants and macros, by name, after those that are `given`. */
export function constantsIn(code: string, given: ReadonlyMap<string, number> = new Map()): Map<string, number> {
  const known = new Map(given);
  const definition = /\bconst(?:expr)?\s[\w:\s]{1,60}?(\w+)\s*=([^;]{1,200});|#\s*define[ \t]+(\w+)[ \t]+(.{1,200})/g;
  for (const [, constant, initial, macro, body] of code.matchAll(definition)) {
    // One declaration may go on: `M = 256, N = 48`.
    const pieces = constant ? [constant, ...initial.split(/,\s*(\w+)\s*=(?!=)/)] : [macro, body];
    for (let i = 0; i < pieces.length; i += 2) {
      const value = evaluate(pieces[i + 1], known);
      if (value !== undefined && !known.has(pieces[i])) known.set(pieces[i], value);
    }
  }
  return known;
}

export const hasMain = (code: string): boolean => /\b(?:int|int32_t|void|auto)\s+main\s*\(/.test(code);
