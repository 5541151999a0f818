// TypeScript to JavaScript with the same line numbers. sucrase is made for valid code and has no option for better
// errors, so this reads its parser's state, and package.json fixes its version.
import { transform } from 'sucrase';
import State from 'sucrase/dist/esm/parser/tokenizer/state.js';
import { TokenType } from 'sucrase/dist/esm/parser/tokenizer/types.js';
import { state } from 'sucrase/dist/esm/parser/traverser/base.js';

export interface ParserError {
  message: string;
  /** An offset into the text. It is absent if the parser itself gave out. */
  pos?: number;
}

/** One way to read the code from the offset `start`, which failed at `pos`. */
interface FailedReading extends Required<ParserError> {
  start: number;
}

/** Where sucrase wants a name it takes any token, as the `)` of `f(x.)`, and reads on. This finds the first such. */
function falseName(source: string, firstToken: number): number | undefined {
  return state.tokens
    .slice(firstToken)
    .find(({ type, start }) => type === TokenType.name && /[^a-z_$'"\\\x80-\uffff]/i.test(source[start] ?? ''))?.start;
}

/**
 * sucrase tries one reading of ambiguous code and, if that fails, goes back and tries the next. It throws the error of
 * the last reading, so a typo in an arrow function's body comes out as an unexpected `=>`. The reading that got furthest
 * is the one that the author meant, and this throws its ParserError instead.
 */
export function stripTypes(source: string): string {
  const failures: FailedReading[] = [];
  function note({ message, pos = 0 }: ParserError, start: number, firstToken: number): void {
    const earlier = falseName(source, firstToken);
    // sucrase also takes a token for a name on its way out of an error, and that one is not the cause.
    if (earlier === undefined || earlier >= pos) return void failures.push({ message, pos, start });
    // Whatever was tried after the false name is beside the point.
    while (failures.length > 0 && failures.at(-1)!.start >= earlier) failures.pop();
    failures.push({ message: 'Unexpected token, expected a name', pos: earlier, start });
  }

  const { restoreFromSnapshot } = State.prototype;
  State.prototype.restoreFromSnapshot = function (snapshot): void {
    if (this.error) note(this.error, snapshot.start, snapshot.tokensLength);
    restoreFromSnapshot.call(this, snapshot);
  };
  try {
    // Unused imports are kept, so that a forbidden one is refused whether or not it is used yet.
    return transform(source, { transforms: ['typescript'], disableESTransforms: true, keepUnusedImports: true }).code;
  } catch (error) {
    if (!state.error) throw error;
    note(state.error, 0, 0);
    throw failures.reduce((furthest, failure) => (failure.pos >= furthest.pos ? failure : furthest));
  } finally {
    State.prototype.restoreFromSnapshot = restoreFromSnapshot;
  }
}
