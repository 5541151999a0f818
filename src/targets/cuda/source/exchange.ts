// Hands out the results of meetings. A thread is known by its first word in the module's memory.
import type { CompiledMeeting } from './meetings.ts';
import { Thread } from './state.ts';
import { WARP } from '../devices.ts';

/** What a shuffle reads from a lane that took no part. It is NaN as a half, a bfloat16, a float and a double. */
const GARBAGE = 0x7fff7fff;

const lows = new Int32Array(WARP);
const highs = new Int32Array(WARP);
const taints = new Int32Array(WARP);

/** `warp` is lane 0's thread. `taintOf` numbers a read of an absent lane. */
export function shuffle(
  words: Int32Array,
  warp: number,
  lanes: number,
  taintOf: (lane: number, source: number) => number,
): void {
  for (let lane = 0, thread = warp; lane < WARP; lane++, thread += Thread.WORDS) {
    lows[lane] = words[thread + Thread.value];
    highs[lane] = words[thread + Thread.value + 1];
    taints[lane] = words[thread + Thread.taint];
  }
  for (let lane = 0, thread = warp; lane < WARP; lane++, thread += Thread.WORDS) {
    if (!(lanes & (1 << lane))) continue;
    const source = words[thread + Thread.sourceLane] & (WARP - 1);
    const isPresent = (lanes & (1 << source)) !== 0;
    words[thread + Thread.value] = isPresent ? lows[source] : GARBAGE;
    words[thread + Thread.value + 1] = isPresent ? highs[source] : GARBAGE;
    words[thread + Thread.taint] = isPresent ? taints[source] : taintOf(lane, source);
  }
}

/** `first` is the block's first thread, and `indices` are in the block. The result is tainted if any of their values is. */
export function combine(words: Int32Array, first: number, indices: readonly number[], meeting: CompiledMeeting): void {
  const threads = indices.map((index) => first + index * Thread.WORDS);
  const field = (at: number): number[] => threads.map((thread) => words[thread + at]);
  const offers = {
    lanes: indices.map((index) => index % WARP),
    lows: field(Thread.value),
    highs: field(Thread.value + 1),
  };
  const taint = Math.max(...field(Thread.taint));
  const common = meeting.combine?.(offers);
  threads.forEach((thread, nth) => {
    words[thread + Thread.value] = common ?? meeting.answer!(offers, nth);
    words[thread + Thread.value + 1] = 0;
    words[thread + Thread.taint] = taint;
  });
}
