// From what the linker prints to problems on the user's lines.
import type { Pass } from './ir/pass.ts';
import type { Problem } from './request.ts';

/** 'a::f' for `_ZN1a1fEi`. It leaves out the parameters, and gives a C name as it is. */
function readable(symbol: string): string {
  const parts: string[] = [];
  const [head, nested] = /^_Z(N?)[KL]?/.exec(symbol) ?? [symbol];
  for (let rest = symbol.slice(head.length); /^\d/.test(rest) && (nested || parts.length === 0);) {
    const [digits] = /^\d+/.exec(rest)!;
    const end = digits.length + Number(digits);
    parts.push(rest.slice(digits.length, end));
    rest = rest.slice(end);
  }
  return parts.join('::') || symbol;
}

/** What `main` is called, with parameters and without. */
const MAINS = ['__main_argc_argv', 'main', '__main_void', '__original_main'];

/** The linker does not miss it, and the program would abort. */
export const hasMain = (pass: Pass): boolean => MAINS.some((symbol) => pass.placeOfSymbol(symbol));

export function linkProblems(printed: string, pass: Pass): Problem[] {
  const found = printed.matchAll(/(undefined symbol|duplicate symbol|function signature mismatch): (\S+)/g);
  return [...new Map([...found].map(([, fault, symbol]) => [symbol, fault]))].map(([symbol, fault]) => {
    const name = MAINS.includes(symbol) ? 'main' : readable(symbol);
    const message = {
      'undefined symbol': `'${name}' is declared, but none of the files defines it. Add the file that does.`,
      'duplicate symbol': `'${name}' is defined in more than one file. Leave one out, or make it inline or static.`,
    }[fault];
    return {
      code: 'compile-error',
      message: message ?? `'${name}' is declared with one set of parameters and defined with another. Make them agree.`,
      ...pass.placeOfSymbol(symbol),
    };
  });
}
