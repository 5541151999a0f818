// racecheck's memory of who touched each byte. Whether two accesses are ordered is `order.ts`'s business.

/** Who runs a kernel: an Ascend block or a DSP core. */
export interface Agent {
  /** From 0, one for each agent of the launch. */
  readonly index: number;
  /** The physical core. */
  readonly id: number;
  /** "core 3". */
  readonly label: string;
}

export interface Access {
  readonly kind: 'read' | 'write' | 'atomic';
  /** For an atomic update: which one. Two different ones give a result that depends on their order. */
  readonly operation: string | undefined;
  readonly agent: Agent;
  readonly pipe: number;
  readonly event: number;
  readonly name: string;
  readonly line: number;
  /** What it has turned each history into, the first apart. Neighbouring ranges then share one history, and merge. */
  before?: History;
  after?: History;
  others?: Map<History, History>;
}

export interface History {
  readonly write: Access | undefined;
  /**
   * Reads and atomic updates since the write: the latest of each kind, agent and pipe. Before them come other agents'
   * writes of the same bytes, which the write was not ordered after.
   */
  readonly since: readonly Access[];
  /**
   * The access whose place the last of `since` took. What follows that one follows this too, except for its own
   * instruction: one that works in place goes on to write what it has just read.
   */
  readonly replaced?: Access;
}

export const UNTOUCHED: History = { write: undefined, since: [] };

/** Of each kind. Older ones are dropped: a writer that is ordered after this many later accesses is ordered after them too. */
const KEPT = 32;

/** Visits the earlier accesses that `access` must be ordered after. */
export function forEachConflict(history: History, access: Access, visit: (earlier: Access) => void): void {
  if (history.write) visit(history.write);
  for (const earlier of history.since) {
    if (earlier.kind !== access.kind || earlier.kind === 'write' || earlier.operation !== access.operation)
      visit(earlier);
  }
  const { replaced, since } = history;
  if (replaced && replaced.kind !== access.kind && since.at(-1)!.event === access.event) visit(replaced);
}

/** The history of bytes that `rivals` wrote with the same values as `write`, in no order. Any of them may land last. */
export function sharedWrite(write: Access, rivals: readonly Access[]): History {
  return { write, since: rivals.slice(-KEPT) };
}

export function record(history: History, access: Access): History {
  if (access.kind === 'write') return (access.after ??= { write: access, since: [] });
  if (history.since.at(-1) === access) return history;
  const known = access.before === history ? access.after : access.others?.get(history);
  if (known) return known;
  const previous = history.since.find(
    ({ kind, agent, pipe }) => kind === access.kind && agent === access.agent && pipe === access.pipe,
  );
  const since = history.since.filter((earlier) => earlier !== previous);
  const isAlike = ({ kind }: Access): boolean => kind === access.kind;
  if (since.push(access) > KEPT && since.filter(isAlike).length > KEPT) since.splice(since.findIndex(isAlike), 1);
  const after = {
    write: history.write,
    since,
    replaced: previous?.event === access.event ? history.replaced : previous,
  };
  if (access.before) (access.others ??= new Map()).set(history, after);
  else [access.before, access.after] = [history, after];
  return after;
}

/** Who wrote these bytes last, atomically or not. */
export function lastWrite(history: History): Access | undefined {
  return history.since.findLast((access) => access.kind === 'atomic') ?? history.write;
}
