// Flags between cores. Each core has a counter for each id, which a completed set raises and a wait lowers.
import { Wait, type Flag } from '../../../machine/flags.ts';
import { waiting } from '../../../machine/kernel.ts';
import { onLine, type Site } from '../../../machine/site.ts';
import { checkChoice, checkInteger, checkOptions } from '../../../numeric/arguments.ts';
import type { Block } from '../block.ts';
import { perLaunch } from '../per-launch.ts';
import { Pipe, PIPE_NAMES, type PipeName } from '../pipes.ts';
import { notModelled } from '../support.ts';
import { countersOf, IDS, keyOf } from './flag-counters.ts';
import { CROSS_CORE_CALLS } from './table/cross-core.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(CROSS_CORE_CALLS);

const UNSET = 'Give each wait its own CrossCoreSetFlag with that id. In mode 2, the other kind of core sets it.';

interface IdUse {
  /** The library that takes the id, or undefined for the kernel's own calls. */
  readonly owner: string | undefined;
  readonly site: Site;
}

/** By id: the first use by the kernel, and the first by a library. */
const usesOf = perLaunch(() => new Map<number, IdUse[]>());

function noteUse(block: Block, id: number, owner?: string): void {
  const { core } = block;
  const byId = usesOf(block);
  const uses = byId.get(id) ?? byId.set(id, []).get(id)!;
  if (uses.some((use) => !use.owner === !owner) || uses.push({ owner, site: core.site }) < 2) return;
  const [own, library] = owner ? uses : uses.toReversed();
  core.report({ code: 'flag-id-clash', site: own.site, otherSite: library.site, subject: id }, () => {
    const clash = `Flag id ${id} is also used by ${library.owner}${onLine(library.site)}`;
    return `${clash}. If both are ever pending at once, one's wait takes the other's set. Use another id.`;
  });
}

/** @internal For a library call that uses these ids on a device, and waits in some other way here. */
export function reserveFlagIds(block: Block, ids: readonly number[], owner: string): void {
  for (const id of ids) noteUse(block, id, owner);
}

/** @internal For a call that needs the flags' hardware. */
export function checkHasFlags({ core, seating }: Block, call: string): void {
  if (seating.type.hasFlags) return;
  core.report({ code: 'flags-off', identity: '' }, () => {
    const mixed = seating.type.cube ? '(1,0)' : '(0,1)';
    const fix = `Use kernelType: 'mix${mixed}', which is __mix__${mixed} in C++.`;
    return `${call} needs the scheduler between cores, which a ${seating.typeName} kernel leaves off. It may hang. ${fix}`;
  });
}

/** The id as the hardware takes it. */
function flagId(block: Block, call: string, given: number): number {
  const id = checkInteger(given, `${call}'s id`) % IDS;
  if (id !== given) {
    block.core.report(
      { code: 'bad-flag-id' },
      () => `${call}'s id is ${given}. Ids are 0 to 15, and a device cuts it to ${id}.`,
    );
  }
  checkHasFlags(block, call);
  noteUse(block, id);
  return id;
}

/** Who must set the flag, and whose counters it then raises. */
function partiesOf({ core, seating, seat }: Block, mode: number): Pick<Flag, 'group' | 'count' | 'receivers' | 'fix'> {
  const { unit, group } = seat;
  const { type, typeName, groups } = seating;
  if (mode === 0)
    return { group: `0 ${unit}`, count: groups * type[unit], fix: `In mode 0, every ${unit} core must set the flag.` };
  if (mode === 4 && seating.type.cube)
    throw core.fault('not-modelled', notModelled("CrossCoreSetFlag's mode 4, of the 950,"));
  if (mode !== 1 && mode !== 2) throw core.fault('invalid-value', `CrossCoreSetFlag's mode is ${mode}. Use 0, 1 or 2.`);
  if (!type.cube || !type.vector) {
    const message = `CrossCoreSetFlag's mode ${mode} works inside a group of cores, and a ${typeName} kernel has none`;
    throw core.fault('unsupported-mode', `${message}. Use mode 0, or kernelType: 'mix(1,2)'.`);
  }
  if (mode === 1 && unit === 'cube') {
    throw core.fault(
      'unsupported-mode',
      "CrossCoreSetFlag's mode 1 joins a group's vector cores. On a cube core, use mode 0 or 2.",
    );
  }
  return {
    group: `${mode} ${unit} ${group}`,
    count: type[unit],
    receivers: seating.agentsOf(mode === 2 && unit === 'vector' ? 'cube' : 'vector', group),
    fix: `In mode ${mode}, both vector cores of a group must set the flag.`,
  };
}

/**
 * Sets a flag for other cores once the earlier work of `pipe` has ended. It does not wait.
 *
 * Mode 0 joins all the cores of this kind, and mode 1 a group's two vector cores. Mode 2 goes from a cube core to each of
 * its vector cores, or from both of them together to their cube core. Ids are 0 to 15.
 */
export function CrossCoreSetFlag(...args: [mode: 0 | 1 | 2, pipe: `PIPE_${string}`, id: number]): void {
  const { block, name, mode, pipe, id: given } = resolve('CrossCoreSetFlag', args);
  const { core, profile } = block;
  const from = Pipe[pipe.slice('PIPE_'.length) as PipeName];
  if (!block.hasPipe(from)) {
    const usual = block.seat.unit === 'cube' ? 'PIPE_FIX' : 'PIPE_MTE3';
    const fix = `Name the pipe whose work the other cores need: after a write to global memory, ${usual}.`;
    throw core.fault('invalid-value', `${name} on ${core.label} cannot be set from ${pipe}. ${fix}`);
  }
  const id = flagId(block, name, given);
  const flag = { name: `${name}(${id})`, id: keyOf(id), isCounted: true, ...partiesOf(block, mode) };
  countersOf(block).beforeSet(block, id, flag);
  core.machine.flags.send(core, from, flag, profile.cube!.flagCycles.value);
}

/** The A2 ignores the pipe that a wait names, and holds up them all. */
function heldPipe(block: Block, options: object): number {
  const { pipe = 'PIPE_S' } = checkOptions<{ pipe?: unknown }>(options, "CrossCoreWaitFlag's options", ['pipe']);
  const names = PIPE_NAMES.map((name) => `PIPE_${name}`);
  const index = names.indexOf(checkChoice(pipe, "CrossCoreWaitFlag's pipe", [...names, 'PIPE_ALL']));
  return block.profile.family === '950' && block.hasPipe(index) ? index : Pipe.S;
}

/**
 * Holds up all later work until this core's flag has been set, and uses up one set. Write `yield* CrossCoreWaitFlag(id)`.
 * On the 950, `{ pipe }` holds up that pipe alone.
 */
export function CrossCoreWaitFlag(
  ...args: [id: number, options?: { pipe?: `PIPE_${string}` }]
): Generator<unknown, void> {
  const { block, name, id: given, options = {} } = resolve('CrossCoreWaitFlag', args);
  const { core } = block;
  const id = flagId(block, name, given);
  const wait = new Wait(`${name}(${id})`, keyOf(id), heldPipe(block, options), core.site, UNSET);
  countersOf(block).beforeWait(block, id, wait);
  return waiting(name, function* () {
    yield wait;
  });
}
