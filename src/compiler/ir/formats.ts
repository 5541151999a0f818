// On a 64-bit machine every integer argument of printf takes 8 bytes, so a conversion of the wrong width harms no other.
// In WebAssembly it would shift all later arguments. So the format first goes to the runtime, with the arguments' widths.
import { argumentsWanted, UNKNOWN_WIDTHS, type Wanted } from '../printf.ts';
import { valueOf, type Call } from './syntax.ts';

/** By function, which argument is the format. */
const FORMAT_AT: Record<string, number> = {
  printf: 0,
  fprintf: 1,
  dprintf: 1,
  sprintf: 1,
  snprintf: 2,
  scanf: 0,
  fscanf: 1,
  sscanf: 1,
};

/** Emits an instruction, and gives the name of its result. */
type Define = (text: string) => string;

function converted(argument: string, wanted: Wanted | undefined, define: Define): string {
  const [from, to] = wanted?.isWide ? ['i32', 'i64'] : ['i64', 'i32'];
  const value = valueOf(argument);
  if (!wanted || !value || !argument.startsWith(`${from} `)) return argument;
  return `${to} ${define(`${!wanted.isWide ? 'trunc' : wanted.isSigned ? 'sext' : 'zext'} ${from} ${value} to ${to}`)}`;
}

/** `strings` are the module's constants. */
export function matchFormat(call: Call, strings: ReadonlyMap<string, string>, define: Define): Call {
  const { head, callee, args } = call;
  const [, takesList, name] = /^@(v?)(\w+)$/.exec(callee) ?? [];
  const isLibrary = Object.hasOwn(FORMAT_AT, name);
  const fixedTypes = /\(([^()]*), \.\.\.\) /.exec(head)?.[1];
  if (!isLibrary && !fixedTypes) return call;
  const at = isLibrary ? FORMAT_AT[name] : fixedTypes!.split(',').length - 1;
  const wanted = argumentsWanted(strings.get(valueOf(args[at])!) ?? '');
  // A logging function of the user's hands its arguments on as a va_list, so there they must fit the format.
  const values = args
    .slice(at + 1)
    .map((value, i) => (isLibrary && !wanted[i]?.isFixed ? value : converted(value, wanted[i], define)));
  if (!isLibrary) return { ...call, args: [...args.slice(0, at + 1), ...values] };

  const wide = values.reduce((bits, value, i) => bits | (value.startsWith('i64 ') ? 1 << i : 0), 0);
  const widths = takesList || name.endsWith('scanf') || values.length > 31 ? UNKNOWN_WIDTHS : wide;
  const matched = define(`call ptr @__ks_format(${args[at]}, i32 ${widths})`);
  return { ...call, args: [...args.slice(0, at), `ptr ${matched}`, ...values] };
}
