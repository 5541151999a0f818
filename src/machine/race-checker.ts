// racecheck for one agent: holds each of its accesses against the history of the bytes that it touches.
import { diagnosticOf } from './findings.ts';
import type { Machine } from './machine.ts';
import type { Memory } from './memory.ts';
import { SCALAR_PIPE } from './model.ts';
import type { Order } from './order.ts';
import { raceFinding, raceMessage } from './race-report.ts';
import { forgetResults, racingWith, readersOf, record, sharedWrite, type Access, type History } from './races.ts';
import { statementOf } from './site.ts';
import { bytesOf, endOf, forEachRange, isUnbroken, startOf, viewOf, type View } from './view.ts';

/** Bytes that `access` is about to write, and that other cores wrote with nothing to order them. */
interface Overwrite {
  readonly access: Access;
  /** Oldest first. */
  readonly rivals: Access[];
  /** Who read the bytes before those writes. */
  readonly readers: readonly Access[];
  readonly memory: Memory;
  readonly start: number;
  readonly end: number;
  readonly before: Uint8Array | undefined;
}

/** Undefined where any is uninitialised, since such bytes are equal only in the simulator. */
function knownBytes(memory: Memory, start: number, end: number): Uint8Array | undefined {
  return memory.marks.find(start, end) ? undefined : bytesOf(viewOf(memory, start, 'uint8', end - start));
}

function changedNothing({ memory, start, end, before }: Overwrite): boolean {
  return before !== undefined && !!knownBytes(memory, start, end)?.every((byte, i) => byte === before[i]);
}

export class RaceChecker {
  readonly #machine: Machine;
  readonly #order: Order;
  #overwrites: Overwrite[] = [];
  /** For the `touch` that is under way: its memory, and the accesses that it races with, each with where. */
  #memory: Memory | undefined;
  #races: Map<Access, [start: number, end: number]> | undefined;

  constructor(machine: Machine, order: Order) {
    this.#machine = machine;
    this.#order = order;
  }

  /** Call it before the access happens, and `settle` once a write is done. */
  touch(memory: Memory, start: number, end: number, access: Access): void {
    if (access.kind === 'read' && memory.putsOff(access, start, end)) return;
    this.#memory = memory;
    memory.history.update(start, end, this.#check, access);
    const races = this.#races;
    if (!races) return;
    this.#races = undefined;
    for (const [earlier, [from, to]] of races) this.#report(earlier, access, memory.info.locate(from, to));
  }

  readonly #check = (history: History, access: Access, from: number, to: number): History => {
    const memory = this.#memory!;
    const racing = racingWith(history, access, this.#order);
    if (racing.length > 0) {
      const races = (this.#races ??= new Map());
      for (const earlier of this.#deferRivals(racing, history, access, memory, from, to)) {
        races.set(earlier, [races.get(earlier)?.[0] ?? from, to]);
      }
    }
    return record(history, access, memory.info.shared);
  };

  /** A poll is meant to meet later writes, so it is left out of the history unless it races with an earlier one. */
  poll(memory: Memory, start: number, end: number, read: Access): void {
    let isRacing = false;
    memory.history.forEach(start, end, (history) => (isRacing ||= racingWith(history, read, this.#order).length > 0));
    if (isRacing) this.touch(memory, start, end, read);
  }

  /** `touch` for every byte of an operand. */
  touchAll(view: View, access: Access): void {
    if (view.count > 0 && isUnbroken(view)) this.touch(view.memory, startOf(view), endOf(view), access);
    else this.#touchEach(view, access);
    // Where no other core writes, it changes no finding whether two operands' ranges merge.
    if (!view.memory.info.shared) forgetResults(access);
  }

  #touchEach(view: View, access: Access): void {
    forEachRange(view, (start, end) => this.touch(view.memory, start, end, access));
  }

  pollAll(view: View, read: Access): void {
    forEachRange(view, (start, end) => this.poll(view.memory, start, end, read));
  }

  /** Leaves other cores' writes to `settle`, and returns the accesses that race whatever `access` writes. */
  #deferRivals(
    racing: readonly Access[],
    history: History,
    access: Access,
    memory: Memory,
    start: number,
    end: number,
  ): readonly Access[] {
    const isRival = ({ kind, agent }: Access): boolean =>
      kind === 'write' && access.kind === 'write' && agent !== access.agent;
    const rivals = racing.filter(isRival).sort((a, b) => a.event - b.event);
    if (rivals.length === 0) return racing;
    const [readers, before] = [readersOf(history), knownBytes(memory, start, end)];
    this.#overwrites.push({ access, rivals, readers, memory, start, end, before });
    // A rival covers the reads before it only for those who follow it.
    const uncovered = history.overwritten.filter(
      (reader) => reader.kind !== 'write' && !this.#order.follows(reader, access),
    );
    return [...racing.filter((earlier) => !isRival(earlier)), ...uncovered];
  }

  /** Reports writes that race with other cores' writes. Only now is it known whether they wrote the same bytes. */
  settle(): void {
    if (this.#overwrites.length === 0) return;
    const byRival = new Map<Access, { first: Overwrite; end: number; isSame: boolean }>();
    for (const overwrite of this.#overwrites) {
      const { access, rivals, readers, memory, start, end } = overwrite;
      const isSame = changedNothing(overwrite);
      if (isSame) memory.history.set(start, end, sharedWrite(access, rivals, readers));
      const known = byRival.get(rivals.at(-1)!);
      byRival.set(rivals.at(-1)!, { first: known?.first ?? overwrite, end, isSame: isSame && (known?.isSame ?? true) });
    }
    this.#overwrites = [];
    for (const [rival, { first, end, isSame }] of byRival) {
      this.#report(rival, first.access, first.memory.info.locate(first.start, end), isSame);
    }
  }

  #report(earlier: Access, later: Access, place: string, isSameValue: boolean = false): void {
    const { model, trace, findings, racyLoads } = this.#machine;
    const finding = raceFinding(earlier, later, isSameValue);
    const message = (): string => raceMessage(model, earlier, later, place, isSameValue);
    const load = [earlier, later].find(({ kind, pipe }) => kind === 'read' && pipe === SCALAR_PIPE);
    // A library call that reads its parameters too early is one fault, however many lines write them.
    const parties = load && trace.span[load.event] >= 0 ? [load] : [earlier, later];
    const sides = parties.map(({ name, site, pipe, kind }) => `${name} ${statementOf(site)} ${pipe} ${kind}`);
    findings.add({ ...finding, identity: sides.sort().join() }, message);
    if (load && !racyLoads.has(load.agent.index)) racyLoads.set(load.agent.index, diagnosticOf(finding, message()));
  }
}
