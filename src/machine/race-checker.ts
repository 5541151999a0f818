// racecheck for one agent: holds each of its accesses against the history of the bytes that it touches.
import type { Diagnostic } from './diagnostic.ts';
import type { Machine } from './machine.ts';
import type { Memory } from './memory.ts';
import { SCALAR_PIPE } from './model.ts';
import type { Order } from './order.ts';
import { describeRace } from './race-report.ts';
import { forEachConflict, record, sharedWrite, type Access } from './races.ts';
import { bytesOf, viewOf } from './view.ts';

/** Bytes that `access` is about to write, and that other cores wrote with nothing to order them. */
interface Overwrite {
  readonly access: Access;
  /** Oldest first. */
  readonly rivals: Access[];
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

  constructor(machine: Machine, order: Order) {
    this.#machine = machine;
    this.#order = order;
  }

  /** Call it before the access happens, and `settle` once a write is done. */
  touch(memory: Memory, start: number, end: number, access: Access): void {
    let races: Map<Access, [start: number, end: number]> | undefined;
    memory.history.update(start, end, (history, from, to) => {
      let rivals: Access[] | undefined;
      forEachConflict(history, access, (earlier) => {
        if (this.#order.follows(earlier, access)) return;
        const bothWrite = earlier.kind === 'write' && access.kind === 'write';
        if (bothWrite && earlier.agent !== access.agent) (rivals ??= []).push(earlier);
        else (races ??= new Map()).set(earlier, [races.get(earlier)?.[0] ?? from, to]);
      });
      if (rivals) {
        rivals.sort((a, b) => a.event - b.event);
        this.#overwrites.push({ access, rivals, memory, start: from, end: to, before: knownBytes(memory, from, to) });
      }
      return record(history, access);
    });
    races?.forEach(([from, to], earlier) => this.#report(earlier, access, memory.info.locate(from, to)));
  }

  /** Reports writes that race with other cores' writes. Only now is it known whether they wrote the same bytes. */
  settle(): void {
    if (this.#overwrites.length === 0) return;
    const byRival = new Map<Access, { first: Overwrite; end: number; isSame: boolean }>();
    for (const overwrite of this.#overwrites) {
      const { access, rivals, memory, start, end } = overwrite;
      const isSame = changedNothing(overwrite);
      if (isSame) memory.history.set(start, end, sharedWrite(access, rivals));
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
    const describe = (): Diagnostic => describeRace(model, earlier, later, place, isSameValue);
    const load = [earlier, later].find(({ kind, pipe }) => kind === 'read' && pipe === SCALAR_PIPE);
    // A library call that reads its parameters too early is one fault, however many lines write them.
    const parties = load && trace.span[load.event] >= 0 ? [load] : [earlier, later];
    const sides = parties.map(({ name, line, pipe, kind }) => `${name} ${line} ${pipe} ${kind}`);
    findings.add(`racecheck ${sides.sort().join()} ${earlier.agent === later.agent} ${isSameValue}`, describe);
    if (load && !racyLoads.has(load.agent.index)) racyLoads.set(load.agent.index, describe());
  }
}
