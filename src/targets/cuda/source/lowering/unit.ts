// Lowers every function of one unit, once LLVM has inlined what it can.
import { HEADERS } from '../../../../compiler/commands.ts';
import type { DeviceUnit } from '../../../../compiler/dialect.ts';
import { CallGraph } from '../../../../compiler/ir/call-graph.ts';
import { DebugInfo } from '../../../../compiler/ir/debug-info.ts';
import { exitsOf, type Node } from '../../../../compiler/ir/flow.ts';
import { stringsOf, type IrModule } from '../../../../compiler/ir/syntax.ts';
import { typed, Types } from '../../../../compiler/ir/types.ts';
import { lineKey } from '../../../../machine/source-line.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { DYNAMIC_SHARED, type Details, type KernelDetails } from '../details.ts';
import type { UnitContext } from './context.ts';
import { makeCoroutine } from './finish.ts';
import { FunctionLowering } from './function.ts';
import { targetsOf } from './kernels.ts';
import { redefine } from './retarget.ts';
import { entryOf, isGlue, isMath } from './symbols.ts';
import { variableIn } from './variables.ts';

export type Modes = Pick<UnitContext, 'isFastMath' | 'flushes'>;

/** `unrollCounts` is by the file and line of each loop whose pragma has a count. */
type Options = Modes & { readonly unrollCounts: ReadonlyMap<string, number> };

/** What the lowered code shows of a kernel. */
export type Behaviour = Omit<KernelDetails, 'unit' | 'symbol' | 'slotBytes' | 'pointerSlots' | 'maxThreads'> & {
  readonly waits: boolean;
};

function contextOf(
  module: IrModule,
  unit: DeviceUnit,
  details: Details,
  { unrollCounts, ...modes }: Options,
): UnitContext {
  const debug = new DebugInfo(module.metadata);
  const sites = new Map<string | undefined, number>([[undefined, 0]]);
  const siteAt = (location: string | undefined): number => {
    if (!sites.has(location))
      sites.set(location, unit.siteOf(debug.placeOf(location)) || siteAt(debug.callerOf(location)));
    return sites.get(location)!;
  };
  const constants = module.lines.flatMap((line) => {
    const [, name, value] = /^(@(?!ks\.)\S+) = (?:\w+ )*?constant (.*)/.exec(line) ?? [];
    return name ? [[name, typed(value).type] as const] : [];
  });
  return {
    ...modes,
    details,
    types: new Types(module),
    strings: stringsOf(module),
    constants: new Map(constants),
    siteOf: ({ location }: Node) => siteAt(location),
    isUsers: ({ location }) => unit.siteOf(debug.placeOf(location)) > 0,
    isOurs: ({ location }) => debug.placeOf(location).file.startsWith(HEADERS),
    unrollCountOf: (loop) => unrollCounts.get(lineKey(debug.placeOf(exitsOf(loop)[0]?.location))),
    isDeviceFunction: (name) => name.endsWith('.device') || (module.functions.has(name) && !isMath(name)),
    declare(name, line) {
      if (!module.lines.some((known) => known.startsWith('declare ') && known.includes(` ${name}(`)))
        module.lines.push(line);
    },
  };
}

/** Gives the behaviour of each of these kernels. */
export function lowerUnit(
  module: IrModule,
  unit: DeviceUnit,
  kernels: readonly number[],
  details: Details,
  options: Options,
): Behaviour[] {
  const context = contextOf(module, unit, details, options);
  const graph = new CallGraph(module);
  const entries = kernels.map(entryOf);
  const lowered = new Map<string, FunctionLowering>();
  for (const target of module.functions.values()) {
    const { name } = target;
    if (isGlue(name)) continue;
    redefine(
      target,
      target.header.startsWith('define internal ') ? 'internal' : 'hidden',
      'nounwind null_pointer_is_valid "no-builtins"',
    );
    if (isMath(name)) continue;
    const lowering = new FunctionLowering(target, context, entries.includes(name));
    lowered.set(name, lowering);
    if (lowering.waits) makeCoroutine(target, lowering.flow);
    else target.body = lowering.flow.body();
  }
  details.usesClock ||= graph.usesOf('@__ks_clock').length > 0;

  return entries.map((entry) => {
    const kernel = lowered.get(entry)!;
    const reached = [...graph.reachedFrom([entry])];
    const shared = reached
      .flatMap((name) => variableIn(name) ?? [])
      .filter((number) => number !== DYNAMIC_SHARED && details.variables[number].space === 'shared');
    const callsOthers =
      reached.some((name) => name !== entry && context.isDeviceFunction(name)) ||
      kernel.flow.nodes.some(({ op, rest }) => op === 'call' && /^\S+ %\S+\(/.test(rest));
    const { targets, hasOtherTargets } = targetsOf(kernel);
    return {
      waits: kernel.waits,
      shared,
      sharedBytes: shared.reduce((sum, number) => sum + roundUp(details.variables[number].bytes, 4), 0),
      targets,
      hasOtherTargets: hasOtherTargets || callsOthers,
      signals: kernel.polls || callsOthers || kernel.accesses.some(({ kind }) => kind === 'atomic'),
    };
  });
}
