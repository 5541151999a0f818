// Signal and wait: the one way in which cores synchronise. A core sends a flag from one of its pipes and goes on. Once
// enough cores have sent it, it is delivered, and each of its receivers may then pass one wait for it.
import { plural } from '../numeric/arguments.ts';
import type { Core, Signal } from './core.ts';
import { SCALAR_PIPE } from './model.ts';
import { hasEnded, joinClocks, joinHeard, meetHeard, NOTHING_HEARD, type Heard } from './order.ts';
import { onLine, type Site } from './site.ts';

export interface Flag {
  /** The call that sends it, as messages name it. */
  readonly name: string;
  /** What its receivers wait for. */
  readonly id: number | string;
  /** Tells apart the sets of cores that use one id for separate exchanges. */
  readonly group?: number | string;
  /** How many different cores must send it. */
  readonly count: number;
  /** By agent index. By default, the cores that sent it. With 'any', it goes to the one that first waits for it. */
  readonly receivers?: readonly number[] | 'any';
  /** Its receivers only count its deliveries, so a wait may be ended by a later one that overtakes the oldest. */
  readonly isCounted?: boolean;
  /** Narrows what a delivery tells its receivers, where a device does not fix the order that the senders' work had here. */
  tells?(heard: Heard): Heard;
  /** One sentence for a hang in which too few have sent it. */
  readonly fix?: string;
  /** What carries it, where a device has a choice: "the hardware". Senders that choose differently never meet there. */
  readonly medium?: string;
}

/** What a kernel's generator yields to hold up `pipe` until the flag with this id has been delivered to its core. */
export class Wait {
  readonly name: string;
  readonly id: Flag['id'];
  readonly pipe: number;
  readonly site: Site;
  /** One sentence for a hang in which no core has sent it. */
  readonly fix: string | undefined;
  /** Once it has ended: its event, and what ended it. */
  ended: { readonly event: number; readonly delivery: Delivery } | undefined;

  constructor(name: string, id: Flag['id'], pipe: number, site: Site, fix?: string) {
    this.fix = fix;
    this.name = name;
    this.id = id;
    this.pipe = pipe;
    this.site = site;
  }
}

/** A flag that some cores have sent, and that waits for the others. */
export interface Gathering {
  readonly flag: Flag;
  /** Where the first core sent it. */
  readonly site: Site;
  /** Index into the trace's deliveries. */
  readonly delivery: number;
  readonly senders: Map<Core, Signal>;
}

export interface Delivery {
  /** Index into the trace's deliveries. */
  readonly index: number;
  /** The senders' work before their signals, and all that they had heard of. */
  readonly heard: Heard;
  readonly flag?: Flag;
  /** The event of each sender's signal. */
  readonly signals: readonly number[];
  /** Where the first core sent it. */
  readonly site: Site;
  /** Whether that core's scalar code knows by now that every sender has sent it. */
  isKnownTo(core: Core): boolean;
}

function pool(senders: Gathering['senders']): Heard {
  const distinct = new Set([...senders.values()].map(({ heard }) => heard));
  const pooled = [...[...distinct].reduce(joinHeard, NOTHING_HEARD)];
  for (const [{ index }, { clock }] of senders) pooled[index] = joinClocks(pooled[index], clock);
  return pooled;
}

function checkAgrees({ flag: first, site, senders }: Gathering, core: Core, flag: Flag): void {
  const [firstSender] = senders.keys();
  if (first.medium !== flag.medium) {
    core.report({ code: 'unsure-barrier', otherSite: site }, () => {
      const differ = `${flag.name} uses ${flag.medium} on ${core.label}, but ${first.medium} on ${firstSender.label}`;
      return `${differ}${onLine(site)}. On a device they would wait for each other for ever. Give every core the same.`;
    });
  }
  if (first.count === flag.count) return;
  throw core.fault(
    'barrier-counts-differ',
    `${flag.name} waits for ${plural(flag.count, 'core')} on ${core.label}, but for ${first.count} on ` +
      `${firstSender.label}${onLine(site)}. Give every core the same count.`,
  );
}

/** Where more cores send a flag than it counts, only their order says which belong together. */
function checkComesAfter({ flag, site, senders }: Gathering, core: Core, { heard }: Signal): void {
  if (flag.count === 1 || senders.has(core)) return;
  const isHeard = ([{ index }, { pipe, clock }]: [Core, Signal]): boolean => hasEnded(heard, index, pipe, clock[pipe]);
  const [rival] = [...senders].find((sender) => !isHeard(sender)) ?? [];
  if (!rival) return;
  core.report({ code: 'unsure-barrier', otherSite: site }, () => {
    const early = `${core.label} could arrive before ${rival.label} does${onLine(site)}, and take its place`;
    return `${flag.name} waits for ${plural(flag.count, 'core')}, but more reach it: ${early}. Count them all, or give each group its own id.`;
  });
}

/** Stands for whichever agent waits first. */
export const ANY_AGENT = -1;

const receiversOf = ({ flag, senders }: Gathering): readonly number[] =>
  flag.receivers === 'any' ? [ANY_AGENT] : (flag.receivers ?? [...senders.keys()].map(({ index }) => index));

function deliveryOf({ delivery, senders, site }: Omit<Gathering, 'flag'>, flag?: Flag): Delivery {
  const isKnownTo = ({ order, index }: Core): boolean =>
    [...senders].every(([sender, { pipe, clock }]) =>
      sender.index === index
        ? order.knows(SCALAR_PIPE, pipe, clock[pipe])
        : hasEnded(order.heardBy(SCALAR_PIPE), sender.index, pipe, clock[pipe]),
    );
  const signals = [...senders.values()].map(({ pipe, clock }) => clock[pipe]);
  const heard = pool(senders);
  return { index: delivery, heard: flag?.tells?.(heard) ?? heard, flag, signals, site, isKnownTo };
}

/** How many later deliveries are looked at for one that may overtake the oldest. */
const MOST_RIVALS = 16;

/** The flags of one launch. */
export class Flags {
  /** By id and group, oldest first. A core that sends twice takes part in two. */
  readonly #gatherings = new Map<string, Gathering[]>();
  /** By id and group: the latest that was delivered. */
  readonly #completed = new Map<string, Gathering>();
  /** By agent and id: deliveries that no wait has taken, oldest first. */
  readonly #delivered = new Map<string, Delivery[]>();
  #notified: number[] = [];

  /** Sends a flag once the earlier work of `pipe` has ended. It does not wait. Waits end `cycles` after the last send. */
  send(core: Core, pipe: number, flag: Flag, cycles: number): void {
    const key = `${flag.id} ${flag.group}`;
    const open = this.#gatherings.get(key) ?? this.#gatherings.set(key, []).get(key)!;
    let gathering = open.find(({ senders }) => !senders.has(core));
    if (!gathering) {
      const delivery = core.machine.trace.deliveries.push({ count: flag.count, cycles }) - 1;
      open.push((gathering = { flag, site: core.site, delivery, senders: new Map() }));
    }
    checkAgrees(gathering, core, flag);
    const signal = core.signalOthers(pipe, flag.name, gathering.delivery);
    const previous = this.#completed.get(key);
    if (previous) checkComesAfter(previous, core, signal);
    gathering.senders.set(core, signal);
    if (gathering.senders.size < flag.count) return;
    this.#completed.set(key, gathering);
    this.#deliver(open.shift()!);
  }

  /** A flag for nobody in particular, which any number of cores may later be given. */
  announce(core: Core, pipe: number, name: string): Delivery {
    const delivery = core.machine.trace.deliveries.push({ count: 1, cycles: 0 }) - 1;
    const senders = new Map([[core, core.signalOthers(pipe, name, delivery)]]);
    return deliveryOf({ site: core.site, delivery, senders });
  }

  /** Uses up a delivery to this agent, if there is one. */
  take(agent: number, id: Flag['id']): Delivery | undefined {
    const pending = this.#delivered.get(`${agent} ${id}`) ?? [];
    const oldest = pending.shift() ?? this.#delivered.get(`${ANY_AGENT} ${id}`)?.shift();
    if (!oldest?.flag?.isCounted || pending.length === 0) return oldest;
    // This wait is sure only of what all of them stand for. The next is sure of the first two together.
    const heard = pending.slice(0, MOST_RIVALS).reduce((sure, rival) => meetHeard(sure, rival.heard), oldest.heard);
    pending[0] = { ...pending[0], heard: joinHeard(oldest.heard, pending[0].heard) };
    return { ...oldest, heard };
  }

  /** The deliveries to this agent that no wait has taken, oldest first. */
  pending(agent: number, id: Flag['id']): readonly Delivery[] {
    return this.#delivered.get(`${agent} ${id}`) ?? [];
  }

  /** The agents that have been given a delivery since the last call. */
  takeNotified(): number[] {
    const notified = this.#notified;
    this.#notified = [];
    return notified;
  }

  /** The flag that this agent would get next under `id`, if any core has sent it. */
  gatheringFor(agent: number, id: Flag['id']): Gathering | undefined {
    const all = [...this.#gatherings.values()].flat();
    return all.find((gathering) => gathering.flag.id === id && receiversOf(gathering).includes(agent));
  }

  #deliver(gathering: Gathering): void {
    const delivery = deliveryOf(gathering, gathering.flag);
    for (const agent of receiversOf(gathering)) {
      const key = `${agent} ${gathering.flag.id}`;
      if (!this.#delivered.get(key)?.push(delivery)) this.#delivered.set(key, [delivery]);
      this.#notified.push(agent);
    }
  }
}
