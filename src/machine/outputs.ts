// After a launch: the outputs' values, who wrote which part, and which elements are still uninitialised.
import { plural } from '../numeric/arguments.ts';
import { BYTES } from '../numeric/dtype.ts';
import { elementRange } from '../numeric/format.ts';
import { Tensor } from '../numeric/tensor.ts';
import { ambient } from './ambient.ts';
import type { Findings } from './findings.ts';
import type { Origin } from './marks.ts';
import type { Memory } from './memory.ts';
import { who } from './race-report.ts';
import { lastWrite, type Access } from './races.ts';
import type { Share } from './run.ts';
import { onLine, positionOf, statementOf } from './site.ts';
import { bytesOf, endOf, viewOf, type View } from './view.ts';

/** A tensor argument in device memory. */
export interface Argument {
  /** "argument 3". */
  readonly name: string;
  readonly tensor: Tensor;
  /** Each holds a copy. */
  readonly memories: readonly Memory[];
  readonly address: number;
  /** A program's later launches may fill in the rest, so it is checked only when the host reads it. */
  readonly outlivesLaunch?: boolean;
}

export interface Output {
  readonly tensor: Tensor;
  readonly view: View;
  readonly shares: Share[];
}

function sharesOf(view: View, width: number): Share[] {
  const shares: Share[] = [];
  view.memory.history.forEach(view.address, endOf(view), (history, from, to) => {
    const core = lastWrite(history)?.agent.id;
    if (core === undefined) return;
    const start = Math.floor((from - view.address) / width);
    const end = Math.ceil((to - view.address) / width);
    const last = shares.at(-1);
    if (last?.core === core && last.end >= start) shares[shares.length - 1] = { start: last.start, end, core };
    else shares.push({ start, end, core });
  });
  return shares;
}

interface Gap {
  readonly origin: Origin;
  readonly writer: Access | undefined;
  /** The first range, in bytes. */
  readonly start: number;
  end: number;
  bytes: number;
}

function gapsOf({ memory, address }: View, end: number): Gap[] {
  const gaps = new Map<string, Gap>();
  memory.marks.forEach(address, end, (origin, markStart, markEnd) => {
    if (!origin) return;
    memory.history.forEach(markStart, markEnd, (history, from, to) => {
      const writer = lastWrite(history);
      const key = writer ? `${statementOf(writer.site)} ${origin.what} ${statementOf(origin.site)}` : '';
      const gap = gaps.get(key) ?? { origin, writer, start: from, end: from, bytes: 0 };
      if (gap.end === from) gap.end = to;
      gap.bytes += to - from;
      gaps.set(key, gap);
    });
  });
  return [...gaps.values()];
}

/** The last write before a gap, and the first after it, inside the tensor. */
function storesAround({ tensor, address }: Argument, { history }: Memory, { start, end }: Gap): (Access | undefined)[] {
  let before: Access | undefined, after: Access | undefined;
  history.forEach(address, start, (part) => (before = lastWrite(part) ?? before));
  history.forEach(end, address + tensor.byteLength, (part) => (after ??= lastWrite(part)));
  return [before, after];
}

function reportUnwritten(stores: (Access | undefined)[], which: string, subject: string, findings: Findings): void {
  const sides = stores.flatMap((store, side) => (store ? `${side ? 'after' : 'before'} is ${who(store)}` : []));
  const nearest = sides.length > 0 ? ` The nearest store ${sides.join(', and ')}.` : '';
  // A launch of compiled source lies in another file than the fault, so there the finding goes to the store.
  const site = stores.find((store) => store && positionOf(store.site).file)?.site ?? ambient.site;
  findings.add({ code: 'unwritten-output', site, subject }, () => {
    return `The kernel never writes ${which}.${nearest} Check each core's share and the length of the last copy.`;
  });
}

/** Reports the uninitialised elements in `view`, which is the argument or a part of it. */
export function checkInitialised(argument: Argument, view: View, findings: Findings): void {
  const { name, tensor, address } = argument;
  const width = BYTES[tensor.dtype];
  gapsOf(view, endOf(view)).forEach((gap, i) => {
    const { origin, writer, start, end, bytes } = gap;
    const range = elementRange(Math.floor((start - address) / width), Math.ceil((end - address) / width));
    const count = `${Math.ceil(bytes / width)} of the ${plural(tensor.size, 'element')} of ${name}`;
    const which = `${count} (${end - start < bytes ? 'first ' : ''}${range})`;
    const subject = `${name} ${i}`;
    if (!writer) return reportUnwritten(storesAround(argument, view.memory, gap), which, subject, findings);
    findings.add(
      { code: 'uninitialised-output', site: writer.site, otherSite: origin.site, core: writer.agent.id, subject },
      () =>
        `${who(writer)} leaves uninitialised data in ${which}. It comes from ${origin.what}${onLine(origin.site)}. ${origin.fix}`,
    );
  });
}

/** The arguments that were `empty` or were written, in order. */
export function collectOutputs(args: readonly Argument[], findings: Findings): Output[] {
  return args.flatMap((argument) => {
    const { tensor, memories, address } = argument;
    if (tensor.role === 'workspace') return [];
    const copies = memories.map((memory) => {
      const view = viewOf(memory, address, tensor.dtype, tensor.size);
      return { view, shares: sharesOf(view, BYTES[tensor.dtype]) };
    });
    const { view, shares } = copies.find((copy) => copy.shares.length > 0) ?? copies[0];
    if (tensor.role === 'data' && shares.length === 0) return [];
    if (!argument.outlivesLaunch) checkInitialised(argument, view, findings);
    return [{ tensor: new Tensor(tensor.dtype, tensor.shape, bytesOf(view)), view, shares }];
  });
}
