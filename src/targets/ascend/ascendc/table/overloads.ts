// Finds the overload that a call's arguments mean, or says why there is none.
import { describe, listOf, plural } from '../../../../numeric/arguments.ts';
import type { Block } from '../../block.ts';
import { notModelled } from '../../support.ts';
import { checkLocal, notATensor } from '../local-tensor.ts';
import type { Entry, Overload, ParameterList } from './entry.ts';

/** How many of the leading parameters the arguments match. */
function matched(list: ParameterList, args: readonly unknown[]): number {
  let at = 0;
  while (at < list.length && list[at][1].matches(args[at])) at++;
  return at;
}

const beginsWith = (args: readonly unknown[], list: ParameterList): boolean => matched(list, args) === list.length;

/** "Add(dst, src0, src1, count)". */
function signatureOf(call: string, { list }: Overload): string {
  const names = list.map(([name, { isOptional }]) => (isOptional ? `[${name}]` : name));
  return `${call}(${names.join(', ')})`;
}

export const formsOf = (call: string, { overloads }: Entry): string =>
  `Write ${listOf([...new Set(overloads.map((each) => signatureOf(call, each)))])}.`;

const noForm = (call: string, entry: Entry, given: number): string =>
  `${call} has no form for these ${plural(given, 'argument')}. ${formsOf(call, entry)}`;

const ranAs = (call: string, overload: Overload): string => `It ran as ${signatureOf(call, overload)}.`;

/** Each entry's forms that are not modelled, as lists. */
const UNMODELLED = new Map<Entry, [title: string, leading: ParameterList][]>();

/** What the arguments ask for that the vendor has and the simulator lacks, as the subject of a sentence. */
function unmodelledUse(call: string, entry: Entry, args: readonly unknown[], last: unknown): string | undefined {
  if (!entry.unmodelled && !entry.unmodelledFlags) return undefined;
  if (!UNMODELLED.has(entry)) {
    UNMODELLED.set(
      entry,
      Object.entries(entry.unmodelled ?? {}).map(([title, leading]) => [title, Object.entries(leading)]),
    );
  }
  for (const [title, leading] of UNMODELLED.get(entry)!) if (beginsWith(args, leading)) return `${call} ${title}`;
  const flag = typeof last === 'object' && last && entry.unmodelledFlags?.find((name) => Object.hasOwn(last, name));
  return flag ? `${call}'s template flag ${flag}` : undefined;
}

function refuseArgument(block: Block, call: string, [name, parameter]: ParameterList[number], value: unknown): never {
  if (parameter.type === 'LocalTensor') checkLocal(block, value, call, name);
  parameter.refuse?.(value, `${call}'s ${name}`);
  const found = parameter.type.endsWith('Tensor')
    ? notATensor(value, 'A host tensor reaches the kernel as an argument of launch.')
    : `${describe(value)}.`;
  const wanted = parameter.type === 'boolean' ? 'true or false' : `of type ${parameter.type}`;
  throw block.core.fault('bad-arguments', `${call}'s ${name} must be ${wanted}, but it is ${found}`);
}

/** The error is about the overload that the arguments follow furthest. */
function refuse(block: Block, call: string, entry: Entry, args: readonly unknown[], given: number): never {
  const lists = entry.overloads.map(({ list }) => list);
  const furthest = Math.max(...lists.map((list) => matched(list, args)));
  // An argument that is written and comes out as undefined, such as a name that the module lacks, is not left out.
  const takesThatMany = (list: ParameterList): boolean =>
    given <= list.length && list.slice(args.length).every(([, { isOptional }]) => isOptional);
  const meant = lists.find((list) => matched(list, args) === furthest && takesThatMany(list));
  if (meant) refuseArgument(block, call, meant[furthest], args[furthest]);
  throw block.core.fault('bad-arguments', noForm(call, entry, given));
}

/** For arguments that are no plain use of an overload: the one that runs with a finding, or else the error. */
function nearestOverload(block: Block, call: string, entry: Entry, args: readonly unknown[], given: number): Overload {
  const lacked = unmodelledUse(call, entry, args, args[given - 1]);
  const tolerated = entry.toleratedForms?.find(({ list }) => given <= list.length && beginsWith(args, list));
  if (tolerated && !lacked) {
    block.core.report({ code: 'bad-arguments' }, () => `${noForm(call, entry, given)} ${ranAs(call, tolerated)}`);
    return tolerated;
  }

  const shorter = [...entry.overloads, ...(entry.toleratedForms ?? [])].find(
    ({ list }) => given > list.length && beginsWith(args, list),
  );
  if (!lacked && !shorter) refuse(block, call, entry, args, given);
  const taken = shorter?.list.length ?? 0;
  const code = lacked ? 'not-modelled' : 'bad-arguments';
  const cause = lacked ? notModelled(lacked) : `${call} is given ${plural(given - taken, 'argument')} too many.`;
  const { toleratesExtra } = entry;
  if (shorter && (toleratesExtra === 'falsy' ? !args[taken] : toleratesExtra)) {
    block.core.report({ code }, () => `${cause} ${ranAs(call, shorter)}`);
    return shorter;
  }
  throw block.core.fault(code, lacked ? cause : `${cause} ${formsOf(call, entry)}`);
}

export function overloadFor(block: Block, call: string, entry: Entry, args: readonly unknown[]): Overload {
  let given = args.length;
  while (given > 0 && args[given - 1] === undefined) given--;
  const last = args.at(given - 1);
  for (const each of entry.overloads) {
    if (given > each.list.length || !beginsWith(args, each.list)) continue;
    // Only a struct can pass for one of our parameters, and yet ask for a form or a flag that is not modelled.
    if (typeof last !== 'object' || !unmodelledUse(call, entry, args, last)) return each;
  }
  return nearestOverload(block, call, entry, args, given);
}
