// Answers the requests to build that come out of the sandbox. Nothing in them is trusted.
import { checkRequest } from '../../builder/check-request.ts';
import type { BuildResult } from '../../compiler/request.ts';
import { LimitError, LIMITS } from '../../limits.ts';
import { PageCompiler } from './compiler.tsx';

/** The run that asks. */
export interface Client {
  /** Aborted when its worker ends. */
  readonly ended: AbortSignal;
  readonly isGuest: boolean;
  /** Hears when the run begins to wait for the compiler, and when it no longer does. */
  onWait(isWaiting: boolean): void;
}

let compiler: PageCompiler | undefined;
/** For each run, how many builds it has asked for, and how many of them are not answered yet. */
const counts = new WeakMap<AbortSignal, { asked: number; open: number }>();

export async function buildFor({ ended, isGuest, onWait }: Client, sent: unknown): Promise<BuildResult> {
  const count = counts.get(ended) ?? { asked: 0, open: 0 };
  counts.set(ended, count);
  if (++count.asked > LIMITS.builds)
    throw new LimitError(
      `A run compiles at most ${LIMITS.builds} times. Compile once, and launch the kernel many times.`,
    );
  const request = checkRequest(sent);
  if (count.open++ === 0) onWait(true);
  try {
    return await (compiler ??= new PageCompiler(isGuest)).build(request, ended);
  } finally {
    if (--count.open === 0) onWait(false);
  }
}

export function stopCompiler(): void {
  compiler?.stop();
}
