// A vendor's name that we lack must not stop the build, since it often lies in a branch that never runs. So where Clang
// does not know such a name, the code that uses it gives way to a call that refuses when it is reached.
import type { SourceText } from './source-text.ts';
import { bracketPairs, opens, type Edit, type Token } from './tokens.ts';

type Pairs = ReadonlyMap<number, number>;

/** What comes before a brace that opens statements, and not a class, a namespace or a list of values. */
const BEFORE_BLOCK = new Set([')', '{', '}', ';', ':', 'const', 'noexcept', 'override', 'else', 'do', 'try']);
const CONDITIONAL = new Set(['if', 'while', 'for', 'switch']);
const LABELS = new Set(['case', 'default']);

/** The brace of the innermost block of statements around a token. */
function blockAround(tokens: readonly Token[], pairs: Pairs, target: number): number | undefined {
  const around = [...pairs].filter(([open, close]) => open < target && target < close && tokens[open].text === '{');
  // A brace straight after another opens a block only if that one does. A macro may stand for an `if`'s condition.
  const isBlock = (open: number): boolean =>
    tokens[open - 1]?.text === '{'
      ? isBlock(open - 1)
      : BEFORE_BLOCK.has(tokens[open - 1]?.text) || tokens[open - 2]?.text === 'if';
  return around.find(([open]) => isBlock(open))?.[0];
}

/** The first token from `at` on that `isEnd` takes, passing over what is in brackets. */
function skipTo(
  tokens: readonly Token[],
  pairs: Pairs,
  at: number,
  last: number,
  isEnd: (text: string) => boolean,
): number {
  while (at < last && !isEnd(tokens[at].text)) at = (opens(tokens[at]) ? (pairs.get(at) ?? at) : at) + 1;
  return at;
}

/** The tokens from `first` to just before `end` give way to `wrap` of the refusal. */
interface Gap {
  readonly first: number;
  readonly end: number;
  wrap(refusal: string): string;
}

function gapAround(tokens: readonly Token[], pairs: Pairs, target: number): Gap | undefined {
  const open = blockAround(tokens, pairs, target);
  if (open === undefined) return undefined;
  const close = pairs.get(open)!;
  /** Whether the next statement is the whole body of an `if` or a loop. */
  let isBody = false;
  for (let at = open + 1; at <= target;) {
    const { text } = tokens[at];
    if (CONDITIONAL.has(text)) {
      const head = tokens[at + 1].text === 'constexpr' ? at + 2 : at + 1;
      const end = (pairs.get(head) ?? head) + 1;
      if (target < end) return text === 'for' ? undefined : { first: at + 1, end, wrap: (call) => `(${call}, 0)` };
      [at, isBody] = [end, true];
    } else if (text === 'else' || text === 'do') [at, isBody] = [at + 1, true];
    else if (text === '{') [at, isBody] = [pairs.get(at)! + 1, false];
    else if (LABELS.has(text)) at = skipTo(tokens, pairs, at, close, (next) => next === ':') + 1;
    else {
      const after = Math.min(close, skipTo(tokens, pairs, at, close, (next) => next === ';') + 1);
      // The rest of the block goes too. It cannot be reached, and it may use what the statement declares.
      const end = isBody || after <= target ? after : skipTo(tokens, pairs, at, close, (next) => LABELS.has(next));
      // An `#if` can hide that the statement is the body of a branch. The second call refuses whatever gets past the first.
      if (target < after) return { first: at, end, wrap: (call) => `${call};`.repeat(end > after ? 2 : 1) };
      [at, isBody] = [after, false];
    }
  }
  return undefined;
}

/** The edits that make the code at these tokens refuse with their sentences. A token outside any function gets none. */
export function refusals({ tokens }: SourceText, sentences: ReadonlyMap<number, string>): Edit[] {
  const pairs = bracketPairs(tokens);
  const edits: Edit[] = [];
  let done = 0;
  for (const [target, sentence] of [...sentences].sort(([a], [b]) => a - b)) {
    const gap = target < done ? undefined : gapAround(tokens, pairs, target);
    if (!gap) continue;
    const refusal = gap.wrap(`__ks::lacks(${JSON.stringify(sentence)})`);
    for (let at = gap.first; at < gap.end; at++) {
      const { start, end, text } = tokens[at];
      edits.push({ start, end, text: (at === target ? refusal : '') + text.replace(/[^\n]/g, '') });
    }
    done = gap.end;
  }
  return edits;
}
