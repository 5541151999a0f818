// racecheck's memory of who touched each byte. Whether two accesses are ordered is `order.ts`'s business.
//
// An access is forgotten only when one that is kept covers it: whatever would race with the first then races with the
// second too. There are three such cases.
// - A write covers everything before it for those who follow it. The rest are reported against the write, and where
//   that is only a warning, against the reads in `overwritten` too.
// - A read or atomic covers the same agent's earlier one on the same pipe, since signals cover a pipe's earlier work.
// - An access that no other agent can ever be ordered after covers all that are like it.
import type { Site } from './site.ts';

/** Who runs a kernel: an Ascend block or a DSP core. */
export interface Agent {
  /** From 0, one for each agent of the launch. */
  readonly index: number;
  /** The physical core. */
  readonly id: number;
  /** "core 3". */
  readonly label: string;
}

/** An agent as its accesses remember it. */
export interface Accessor extends Agent {
  /** Once its kernel has ended, the event of its last signal to other cores, or -1. Until then, Infinity. */
  lastSignal: number;
}

export interface Access {
  readonly kind: 'read' | 'write' | 'atomic';
  /** For an atomic update: which one. Two different ones give a result that depends on their order. */
  readonly operation: string | undefined;
  readonly agent: Accessor;
  readonly pipe: number;
  readonly event: number;
  readonly name: string;
  readonly site: Site;
  /**
   * Set for a scalar access through a raw pointer, which no compiler synchronises. It has, by pipe, the last event that
   * scalar code had waited for.
   */
  readonly raw: readonly number[] | undefined;
  /**
   * The histories that this access has made, by what it made them from. Ranges that had one history before the access
   * so have one after it, and neighbours stay merged. Most accesses meet a single history, which needs no Map.
   */
  firstSource: object | undefined;
  firstResult: History | undefined;
  otherResults: Map<object, History> | undefined;
}

export interface History {
  readonly write: Access | undefined;
  /**
   * Reads and atomic updates since the write, oldest first. Before them come other agents' writes of the same values,
   * which the write was not ordered after.
   */
  readonly since: readonly Access[];
  /**
   * The access whose place the last of `since` took. An instruction that works in place reads and then writes in one
   * event, so its write would pass against its own read. It is held against this one instead.
   */
  readonly replaced: Access | undefined;
  /**
   * In memory that cores share, the reads and atomics before the write. Another core's write of the same values is
   * only a warning against the write, but it is an error against these.
   */
  readonly overwritten: readonly Access[];
}

const NONE: readonly Access[] = [];

export const UNTOUCHED: History = { write: undefined, since: NONE, replaced: undefined, overwritten: NONE };

/** One would be enough to find every race. More let a report name each of the lines that take part. */
const UNREACHABLE_KEPT = 32;

/** Whether its agent has ended with no signal after it, so that every later access of others is unordered with it. */
const isUnreachable = ({ event, agent }: Access): boolean => event > agent.lastSignal;

const isAlike = (one: Access, other: Access): boolean => one.kind === other.kind && one.operation === other.operation;

/** Drops the oldest of the unreachable accesses that are like `access`, where there are too many. */
function trim(accesses: Access[], access: Access): Access[] {
  let unreachable = 0;
  for (let at = accesses.length - 1; at >= 0 && accesses.length > UNREACHABLE_KEPT; at--) {
    const earlier = accesses[at];
    if (isAlike(earlier, access) && isUnreachable(earlier) && ++unreachable >= UNREACHABLE_KEPT) accesses.splice(at, 1);
  }
  return accesses;
}

/** The earlier accesses that `access` must be ordered after, and is not. */
export function racingWith(
  { write, since, replaced }: History,
  access: Access,
  order: { follows(earlier: Access, later: Access): boolean },
): readonly Access[] {
  let racing: Access[] | undefined;
  if (write && !order.follows(write, access)) racing = [write];
  for (const earlier of since) {
    const conflicts = earlier.kind === 'write' || !isAlike(earlier, access);
    if (conflicts && !order.follows(earlier, access)) (racing ??= []).push(earlier);
  }
  const isInPlace = replaced && !isAlike(replaced, access) && since.at(-1)!.event === access.event;
  if (isInPlace && !order.follows(replaced, access)) (racing ??= []).push(replaced);
  return racing ?? NONE;
}

/** The reads and atomics that a write on top of this history overwrites. */
export function readersOf({ since, overwritten }: History): readonly Access[] {
  return since.length > 0 && since.at(-1)!.kind !== 'write' ? since : overwritten;
}

/** The history of bytes that `rivals` wrote with the same values as `write`, in no order. Any of them may land last. */
export function sharedWrite(write: Access, rivals: readonly Access[], overwritten: readonly Access[]): History {
  return { write, since: trim([...rivals], write), replaced: undefined, overwritten };
}

const recall = (access: Access, source: object): History | undefined =>
  access.firstSource === source ? access.firstResult : access.otherResults?.get(source);

function remember(access: Access, source: object, result: History): History {
  if (access.firstSource) (access.otherResults ??= new Map()).set(source, result);
  else {
    access.firstSource = source;
    access.firstResult = result;
  }
  return result;
}

/** For an access that will touch no more bytes. Otherwise it would keep alive each earlier access to them, in a chain. */
export function forgetResults(access: Access): void {
  access.firstSource = access.firstResult = access.otherResults = undefined;
}

const takesPlaceOf = (access: Access, earlier: Access): boolean =>
  earlier.agent === access.agent && earlier.pipe === access.pipe && isAlike(earlier, access);

/** `accesses` without `dropped`, and then `last`. */
function succeededBy(accesses: readonly Access[], dropped: Access | undefined, last: Access): Access[] {
  const kept = accesses.filter((access) => access !== dropped);
  kept.push(last);
  return kept;
}

function afterReading(history: History, access: Access): History {
  const earlier = history.since;
  let at = 0;
  while (at < earlier.length && !takesPlaceOf(access, earlier[at])) at++;
  const previous = at < earlier.length ? earlier[at] : undefined;
  const isAlone = earlier.length === (previous ? 1 : 0);
  const since = isAlone ? [access] : succeededBy(earlier, previous, access);
  const replaced = previous?.event === access.event ? history.replaced : previous;
  return { write: history.write, since: trim(since, access), replaced, overwritten: NONE };
}

/** The history after `access`. `isShared` says whether other cores can reach these bytes. */
export function record(history: History, access: Access, isShared: boolean): History {
  if (access.kind === 'write') {
    const overwritten = isShared ? readersOf(history) : NONE;
    return (
      recall(access, overwritten) ??
      remember(access, overwritten, { write: access, since: NONE, replaced: undefined, overwritten })
    );
  }
  if (history.since.at(-1) === access) return history;
  return recall(access, history) ?? remember(access, history, afterReading(history, access));
}

const isAtomic = ({ kind }: Access): boolean => kind === 'atomic';

/** Who wrote these bytes last, atomically or not. */
export function lastWrite(history: History): Access | undefined {
  return history.since.findLast(isAtomic) ?? history.write;
}
