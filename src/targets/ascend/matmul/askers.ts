// racecheck for work that a cube core does on request. It serves its vector cores in an order that a device does not fix,
// so a request may count only on what its own vector core knew, and not on all that the cube core has heard by then.
import type { Signal } from '../../../machine/core.ts';
import { hasEnded, joinClocks, joinHeard, type Heard } from '../../../machine/order.ts';
import { VERBS } from '../../../machine/race-report.ts';
import type { Access } from '../../../machine/races.ts';
import { onLine } from '../../../machine/site.ts';
import { bytesOf as contentsOf, viewOf } from '../../../machine/view.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { Block } from '../block.ts';
import { perCore } from '../per-core.ts';
import { Pipe } from '../pipes.ts';
import { bytesOf, type MatmulDType } from './types.ts';

/** Who made a request, and what had ended when it left. */
export interface Asking {
  readonly from: Block;
  readonly call: string;
  readonly sent: Signal;
}

/** Equal runs of elements, `pitch` apart, from element `start` on. */
export interface Runs {
  readonly start: number;
  readonly count: number;
  readonly length: number;
  readonly pitch: number;
}

interface Served {
  /** Undefined where the two vector cores take fixed turns. */
  readonly asking: Asking | undefined;
  /** The cube core's last access to global memory for it. */
  readonly lastEvent: number;
}

interface State {
  readonly served: Served[];
  /** What the cube core knew when it began to serve. */
  readonly own: Heard;
  current?: { readonly asking: Asking; readonly heard: Heard };
}

const stateOf = perCore((block): State => ({ served: [], own: block.core.order.heardBy(Pipe.S) }));

/** Call it before the first request arrives. */
export const beginServing = (block: Block): void => void stateOf(block);

/** Runs a request's work. Without `asking`, it follows all that the cube core has done and heard. */
export function onBehalfOf(block: Block, asking: Asking | undefined, work: () => void): void {
  const state = stateOf(block);
  if (asking) {
    const [heard, { index }] = [[...joinHeard(state.own, asking.sent.heard)], asking.from.core];
    heard[index] = joinClocks(heard[index], asking.sent.clock);
    state.current = { asking, heard };
    // It takes no time, and leaves two cores' writes to `asAsked`, which can tell whether they agree.
    const { core } = block;
    if (state.served.at(-1)?.asking?.from !== asking.from) core.wait(Pipe.FIX, core.signal(Pipe.FIX), asking.call);
  }
  work();
  state.current = undefined;
  const lastEvent = Math.max(...[Pipe.MTE2, Pipe.FIX].map((pipe) => block.core.signal(pipe).clock[pipe]));
  state.served.push({ asking, lastEvent });
}

/** What a reply may pass on of all that the cube core has `heard`: its own work, and nothing of the other vector core's. */
export function toldOf(block: Block, heard: Heard): Heard {
  const { current } = stateOf(block);
  if (!current) return heard;
  const told = [...current.heard];
  told[block.core.index] = heard[block.core.index];
  return told;
}

function askingAt(served: readonly Served[], event: number): Asking | undefined {
  let [low, high] = [0, served.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (served[middle].lastEvent < event) low = middle + 1;
    else high = middle;
  }
  return served[low]?.asking;
}

/** The core behind an access, unless the request that is being served is sure to come after it. */
function rivalOf({ core }: Block, { served, current }: State, { agent, pipe, event }: Access): string | undefined {
  const { heard, asking } = current!;
  if (agent.index !== core.index) return hasEnded(heard, agent.index, pipe, event) ? undefined : agent.label;
  const other = askingAt(served, event);
  if (!other || other.from === asking.from) return undefined;
  const { pipe: sentOn, clock } = other.sent;
  return hasEnded(heard, other.from.core.index, sentOn, clock[sentOn]) ? undefined : `for ${other.from.core.label}`;
}

/** What the cube core itself does not know to have ended is the plain check's to report. */
const isKnownTo = ({ core }: Block, pipe: number, earlier: Access): boolean =>
  earlier.agent.index === core.index
    ? core.order.follows(earlier, { ...earlier, pipe, event: Infinity })
    : hasEnded(core.order.heardBy(pipe), earlier.agent.index, earlier.pipe, earlier.event);

const FIX =
  'A cube core serves its vector cores in no fixed order. Give each its own share, from GetBlockIdx(), or put SyncAll between the two.';

/** Runs `copy`, which makes this access to `tensor`, and reports the races that the order of serving hides. */
export function asAsked(
  block: Block,
  kind: Access['kind'],
  tensor: GlobalTensor,
  { start: first, count, length, pitch }: Runs,
  copy: () => void,
): void {
  const { core } = block;
  const state = stateOf(block);
  if (!state.current || !core.machine.computesValues) return copy();
  const { memory, address } = tensor.view(block, 'Matmul', 0);
  const [width, pipe] = [bytesOf(tensor.element as MatmulDType, 1), kind === 'read' ? Pipe.MTE2 : Pipe.FIX];
  const races = new Map<Access, { rival: string; ranges: [start: number, end: number][] }>();
  const judge = (earlier: Access, from: number, to: number): void => {
    if (earlier.kind === kind && kind !== 'write') return;
    const rival = rivalOf(block, state, earlier);
    if (rival && !races.get(earlier)?.ranges.push([from, to])) races.set(earlier, { rival, ranges: [[from, to]] });
  };
  for (let i = 0, start = address + first * width; i < count; i++, start += pitch * width)
    memory.history.forEach(start, start + Math.ceil(length * width), ({ write, since }, from, to) => {
      if (write) judge(write, from, to);
      if (kind !== 'read' || since.at(-1)?.kind === 'atomic') for (const earlier of since) judge(earlier, from, to);
    });
  const contents = (ranges: [number, number][]): string =>
    ranges.map(([from, to]) => contentsOf(viewOf(memory, from, 'uint8', to - from))).join();
  const before = [...races].map(
    ([earlier, { ranges }]) => earlier.kind === 'write' && kind === 'write' && contents(ranges),
  );
  copy();
  [...races].forEach(([earlier, { rival, ranges }], at) => {
    if (!isKnownTo(block, pipe, earlier)) return;
    const { from, call } = state.current!.asking;
    const isSame = before[at] !== false && before[at] === contents(ranges);
    core.report({ code: isSame ? 'same-value-writes' : 'race-between-cores', otherSite: earlier.site }, () => {
      const place = memory.info.locate(ranges[0][0], ranges.at(-1)![1]);
      const later = `${call}${onLine(core.site)} (for ${from.core.label}) ${VERBS[kind]} ${place}`;
      const first = `${earlier.name}${onLine(earlier.site)} (${rival}) ${VERBS[earlier.kind]}`;
      const note = isSame ? ' With this input both write the same values.' : '';
      const sums = before[at] !== false && !isSame ? ' To add into one place, as split-k does, pass enAtomic.' : '';
      return `${later}, which ${first}, and nothing orders the two.${note} ${FIX}${sums}`;
    });
  });
}
