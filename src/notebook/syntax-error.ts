// From a parser's error to the place of the mistake and a message that helps to mend it.
import jsTokens, { type Token } from 'js-tokens';
import { CompileError } from './failure.ts';
import { CLOSERS, isCloser, OpenBrackets } from './open-brackets.ts';
import type { ParserError } from './strip-types.ts';

interface Mistake {
  message: string;
  line: number;
  column?: number;
}

/** What a Chinese input method types for these keys. Unicode's compatibility forms give the rest, such as `（`. */
const PLAIN_FORMS: Record<string, string> = {
  '。': '.',
  '、': '/',
  '【': '[',
  '】': ']',
  '《': '<',
  '》': '>',
  '‘': "'",
  '’': "'",
  '“': '"',
  '”': '"',
};

const UNTERMINATED_TEMPLATE = 'Unterminated template. It needs a closing backtick.';

function strayCharacter(character: string): string {
  const plain = PLAIN_FORMS[character] ?? character.normalize('NFKC');
  const code = character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
  const fix =
    plain === character
      ? ''
      : ` Outside strings and comments, write the ASCII ${plain === '"' ? `'"'` : `"${plain}"`}.`;
  return `Unexpected character "${character}" (U+${code}).${fix}`;
}

/** What is wrong with a token taken alone. sucrase reads on past these, and fails later for a reason that misleads. */
function flawOf(token: Token): string | undefined {
  if (token.type === 'Invalid' && token.value > '\x7f') return strayCharacter(token.value);
  if (!('closed' in token) || token.closed) return undefined;
  if (token.type === 'StringLiteral')
    return `Unterminated string constant. It needs a closing ${token.value[0]} on the same line.`;
  if (token.type === 'MultiLineComment') return 'Unterminated comment. It needs a closing */.';
  if (token.type === 'RegularExpressionLiteral')
    return 'Unterminated regular expression. If this "/" divides, it needs a value before it.';
  return UNTERMINATED_TEMPLATE;
}

/** Completes the parser's "Unexpected token" with the token, and with the bracket that is the likely cause. */
function unexpected(found: string, expected: string | undefined, { innermost, outdented, due }: OpenBrackets): string {
  const start = `Unexpected token "${found.split('\n')[0].slice(0, 40)}"`;
  if (!innermost && isCloser(found)) return `${start}: no bracket is open here.`;
  const closer = innermost && CLOSERS[innermost.text];
  const endsTooSoon = isCloser(found) ? found !== closer : found === ';' && expected !== undefined;
  const unclosed = outdented ?? (endsTooSoon ? due : undefined);
  const wanted = expected === '","' && closer ? `"," or "${closer}"` : expected;
  const hint = unclosed
    ? ` Is the "${unclosed.text}" on line ${unclosed.line} missing its "${CLOSERS[unclosed.text]}"?`
    : '';
  return `${start}${wanted ? `, expected ${wanted}` : ''}.${hint}`;
}

/** Reads `text` up to `failedAt`, where the parser stopped with `message`. */
function findMistake(text: string, failedAt: number, message: string): Mistake {
  const isUnexpected = /^Unexpected token(?:, expected (.+))?\.$/.exec(message);
  const brackets = new OpenBrackets();
  let [offset, line, lineStart, lastLine] = [0, 1, 0, 0];
  /** Set while the last token is template text that runs over several lines. */
  let longTemplate: Mistake | undefined;

  // js-tokens knows no TypeScript, and would start a regular expression in `a! / b`.
  for (const token of jsTokens(text.replace(/(?<=[\w)\]])!(?= *\/)/g, ' '))) {
    const { type, value } = token;
    const place = { line, column: offset - lineStart + 1 };
    const flaw = flawOf(token);
    if (flaw) return { message: flaw, ...place };

    if (!/WhiteSpace|LineTerminator|Comment/.test(type)) {
      if (line > lastLine) brackets.startLine(value, offset - lineStart);
      if (offset + value.length > failedAt) {
        // A template that lacks its backtick ends where the next one starts, and the parser fails on that one's text.
        if (longTemplate) return longTemplate;
        return { message: isUnexpected ? unexpected(value, isUnexpected[1], brackets) : message, ...place };
      }
      brackets.add(value, line);
      lastLine = line + value.split('\n').length - 1;
    }
    longTemplate =
      type.includes('Template') && /\n.*`$/.test(value) ? { message: UNTERMINATED_TEMPLATE, ...place } : undefined;
    for (const { index } of value.matchAll(/\n/g)) [line, lineStart] = [line + 1, offset + index + 1];
    offset += value.length;
  }

  const unclosed = brackets.innermost && (brackets.outdented ?? brackets.innermost);
  if (!unclosed) return { message: 'The notebook ends in the middle of a statement.', line: lastLine || 1 };
  return {
    message: `The "${unclosed.text}" on this line is never closed: expected "${CLOSERS[unclosed.text]}".`,
    line: unclosed.line,
  };
}

/** `text` is what the parser read. Its columns are the notebook's own only while it still has its types. */
export function syntaxError({ message, pos }: ParserError, text: string, hasColumns: boolean): CompileError {
  if (pos === undefined) return new CompileError(`This code cannot be compiled: ${message}.`, 1);
  // Both parsers end the message with the position.
  const sentence = message.replace(/\s*\(\d+:\d+\)$/, '').replace(/\.?$/, '.');
  const hint = /'yield'/.test(sentence) ? ' A function that uses yield* must be a generator: write `function*`.' : '';
  const mistake = findMistake(text, pos, sentence + hint);
  return new CompileError(mistake.message, mistake.line, hasColumns ? mistake.column : undefined);
}
