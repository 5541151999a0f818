// From a call's arguments to its steps: the template flags, the check of the domain, and the forms that calls share.
import type { View } from '../../../../machine/view.ts';
import { checkOptions } from '../../../../numeric/arguments.ts';
import { checkFlag, countOf, runRecipe, type LibraryCall, type Recipe } from '../../ascendc/library.ts';
import { discard } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { notModelled } from '../../support.ts';
import { watchDomain, type Domain } from './domain.ts';
import type { CountedCall, MathsModes, UnaryCall } from './forms.ts';
import { stepsOf, type Steps } from './steps.ts';
import { MATHS_CALLS } from './table.ts';

export const resolve = resolverOf(MATHS_CALLS);

/** How the A2's library works out one call for one type. */
export interface Method extends Omit<Recipe, 'steps' | 'inFloat'> {
  /** By default, half is cast to float. */
  readonly inFloat?: boolean;
  /** With `isReuseSource`, a float source takes the place of the last slice. */
  readonly mayReuseSource?: boolean;
  readonly domain?: Domain;
  steps(v: Steps, dst: View, inputs: readonly View[], slices: readonly View[]): void;
}

export interface MathsCall extends LibraryCall {
  readonly modes?: object;
}

/** Whether the call may overwrite its source. C++ gives a `config` as its algorithm's number, where 0 is the usual one. */
function readModes({ block, name, modes = {} }: MathsCall): boolean {
  const { config, ...rest } = modes as { config?: unknown };
  if (config) throw block.core.fault('not-modelled', notModelled(`${name}'s template flag config`));
  const { isReuseSource } = checkOptions(rest as MathsModes, `${name}'s modes`, ['isReuseSource']);
  return checkFlag(isReuseSource, `${name}'s isReuseSource`);
}

export function runMethod(call: MathsCall, method: Method, inputs: Record<string, LocalTensor>): void {
  const { block, name, dst } = call;
  const isReuseSource = readModes(call);
  if (!block.runs('vector', name)) return;
  // The 950 and the Kirins have steps of their own, in registers. They get the A2's, with no temporary space.
  const inRegisters = block.profile.libraryInRegisters;
  const reuses = isReuseSource && !!method.mayReuseSource && dst.dtype === 'float32' && !inRegisters;
  const count = countOf(call, inputs);
  const [to, source] = Object.entries({ dst, ...inputs }).map(([role, each]) => each.view(block, name, role, count));
  const { domain } = method;
  const checkDomain = domain && block.core.machine.computesValues ? watchDomain(call, domain, to, source) : undefined;
  const v = stepsOf(block);
  const steps: Recipe['steps'] = (_, result, parts, slices) =>
    method.steps(v, result, parts, reuses ? [...slices, parts[0]] : slices);
  runRecipe(call, { inFloat: true, ...method, inRegisters, slices: method.slices - Number(reuses), steps }, inputs);
  checkDomain?.();
  if (reuses) discard(block, name, source);
}

type Calls = typeof MATHS_CALLS;
type NamesLike<Model extends keyof Calls> = {
  [Name in keyof Calls]: Calls[Name]['overloads'] extends Calls[Model]['overloads'] ? Name : never;
}[keyof Calls];

/** A call with one source. */
export function unary(
  name: NamesLike<'Sin' | 'Floor'> | 'Log' | 'Log10',
  methodOf: (isHalf: boolean, call: MathsCall) => Method,
): UnaryCall & CountedCall {
  return (...args: unknown[]) => {
    const call = resolve(name, args);
    runMethod(call, methodOf(call.dst.dtype === 'float16', call), { src: call.src });
  };
}
