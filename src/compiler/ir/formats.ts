// On a 64-bit machine every integer argument of printf takes 8 bytes, so `%d` prints the low half of an int64_t and
// `%zu` any size. In WebAssembly a wrong width would shift all later arguments. So each gets the width of its conversion.
import { valueOf, type Call } from './syntax.ts';

/** By function, which argument is the format. */
const FORMAT_AT: Record<string, number> = { '@printf': 0, '@fprintf': 1, '@sprintf': 1, '@snprintf': 2 };

const CONVERSION = /%[-+ #0']*(\*?)\d*(?:\.(\*?)\d*)?(ll|j|hh|[hlztL])?([a-zA-Z%])/g;

interface Wanted {
  readonly type?: 'i32' | 'i64';
  readonly isSigned?: boolean;
}

function wantedBy(format: string): Wanted[] {
  return [...format.matchAll(CONVERSION)].flatMap(([, width, precision, length, letter]): Wanted[] => {
    if (letter === '%') return [];
    const stars = [width, precision].filter(Boolean).map((): Wanted => ({ type: 'i32' }));
    const type = length === 'll' || length === 'j' ? 'i64' : 'i32';
    return [...stars, /[diouxXcp]/.test(letter) ? { type, isSigned: /[di]/.test(letter) } : {}];
  });
}

/** `define` emits an instruction, and gives the name of its result. */
export function matchFormat(call: Call, strings: ReadonlyMap<string, string>, define: (text: string) => string): Call {
  const at = FORMAT_AT[call.callee];
  const format = at === undefined ? undefined : strings.get(valueOf(call.args[at])!);
  if (format === undefined) return call;
  const wanted = wantedBy(format);
  const args = call.args.map((argument, i) => {
    const { type, isSigned } = wanted[i - at - 1] ?? {};
    const [given, value] = [argument.split(' ')[0], valueOf(argument)];
    if (!type || !value || given === type || (given !== 'i32' && given !== 'i64')) return argument;
    return `${type} ${define(`${type === 'i32' ? 'trunc' : isSigned ? 'sext' : 'zext'} ${given} ${value} to ${type}`)}`;
  });
  return { ...call, args };
}
