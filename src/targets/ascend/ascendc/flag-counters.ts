// The checks on the counters behind the flags between cores: one that overflows, is left raised, or mixes two modes.
import type { Flag, Wait } from '../../../machine/flags.ts';
import type { Machine } from '../../../machine/machine.ts';
import type { Schedule } from '../../../machine/scheduler.ts';
import { onLine } from '../../../machine/site.ts';
import { plural } from '../../../numeric/arguments.ts';
import type { Block } from '../block.ts';
import type { Seating } from '../kernel-type.ts';
import { perLaunch } from '../per-launch.ts';

export const IDS = 16;
const MOST_PENDING = 15;
const OVERFLOW = `A counter holds ${MOST_PENDING}, and one more aborts the kernel. Wait for each set, and let the setter wait for a reply.`;

export const keyOf = (id: number): string => `cross-core ${id}`;

/** A flag's group starts with its mode. */
const modeOf = (flag: Flag): string => String(flag.group)[0];

class Counters {
  readonly #machine: Machine;
  readonly #seating: Seating;
  /** By id: the modes in which it has been set. */
  readonly #modes = Array.from({ length: IDS }, () => new Set<string>());
  /** By agent and id: the waits, in order. */
  readonly #waits = new Map<number, Wait[]>();
  /** The counters that are known to overflow. */
  readonly #overflowed = new Set<number>();

  constructor(machine: Machine, seating: Seating) {
    this.#machine = machine;
    this.#seating = seating;
    machine.atEnd.push((times) => {
      for (let agent = 0; agent < seating.agents; agent++)
        for (let id = 0; id < IDS; id++) this.#checkAtEnd(agent, id, times);
    });
  }

  beforeSet({ core }: Block, id: number, flag: Flag): void {
    if (this.#modes[id].add(modeOf(flag)).size === 1) return;
    const { flags } = this.#machine;
    for (const agent of typeof flag.receivers === 'object' ? flag.receivers : [core.index]) {
      const isOtherMode = (each?: { flag?: Flag }): boolean => !!each && modeOf(each.flag!) !== modeOf(flag);
      const other = [...flags.pending(agent, flag.id), flags.gatheringFor(agent, flag.id)].find(isOtherMode);
      if (other) this.#reportModes(core, id, flag, other.flag!, other.site);
    }
  }

  /** That one core has run ahead here proves nothing. The counter overflows for certain if the waiter knows of the sets. */
  beforeWait({ core }: Block, id: number, wait: Wait): void {
    const { flags } = this.#machine;
    const counter = core.index * IDS + id;
    if (!this.#waits.get(counter)?.push(wait)) this.#waits.set(counter, [wait]);
    const pending = flags.pending(core.index, wait.id);
    const excess = pending.at(MOST_PENDING);
    if (!excess?.isKnownTo(core)) return;
    this.#overflowed.add(counter);
    core.report({ code: 'flag-overflow', site: excess.site, otherSite: core.site, subject: id }, () => {
      return `Flag ${id} is set ${MOST_PENDING + 1} times before ${core.label} waits for the first${onLine(core.site)}. ${OVERFLOW}`;
    });
  }

  #reportModes(core: Block['core'], id: number, flag: Flag, other: Flag, otherSite: Wait['site']): void {
    core.report({ code: 'flag-id-clash', otherSite, subject: id }, () => {
      const both = `Flag ${id} is set in mode ${modeOf(flag)} while its set in mode ${modeOf(other)}${onLine(otherSite)} may still be pending`;
      return `${both}. They raise one counter, so either can end the other's wait. Give each its own id.`;
    });
  }

  #checkAtEnd(agent: number, id: number, { end }: Schedule): void {
    const { flags, findings } = this.#machine;
    const [label, where] = [this.#seating.labelOf(agent), { core: agent % this.#seating.cores, subject: id }];
    const left = flags.pending(agent, keyOf(id));
    if (left.length > 0) {
      const raised = `CrossCoreSetFlag raises flag ${id} on ${label} ${plural(left.length, 'time')} more than it is waited for`;
      const [code, fix] =
        left.length > MOST_PENDING
          ? (['flag-overflow', OVERFLOW] as const)
          : (['cross-flag-left-set', `Give each set its CrossCoreWaitFlag(${id}).`] as const);
      findings.add({ code, site: left[0].site, ...where }, () => `${raised}. ${fix}`);
    }
    if (this.#overflowed.has(agent * IDS + id)) return;
    const ended = (this.#waits.get(agent * IDS + id) ?? []).map((wait) => wait.ended!);
    const early = ended
      .slice(MOST_PENDING)
      .find(({ delivery }, i) => delivery.signals.every((signal) => end[signal] < end[ended[i].event]));
    if (!early) return;
    findings.add({ code: 'flag-may-overflow', site: early.delivery.site, ...where }, () => {
      return `By the modelled times, the sets of flag ${id} get ${MOST_PENDING + 1} ahead of the waits on ${label}. ${OVERFLOW}`;
    });
  }
}

export const countersOf: (block: Block) => Counters = perLaunch(
  ({ core, seating }) => new Counters(core.machine, seating),
);
