// Answers requests to build, in the page and in Node: from memory, then from a store, and only then from the compiler,
// which is started on demand, takes one request at a time, and stays warm.
import type { BuildRequest, BuildResult, Problem } from '../compiler/request.ts';
import { LIMITS } from '../limits.ts';
import { requestKey } from './key.ts';
import { keysToForget, type Store } from './store.ts';

/** The compiler in a thread of its own. */
export interface CompilerThread {
  build(request: BuildRequest): Promise<BuildResult>;
  /** Ends the thread, whatever it is doing. */
  end(): void;
}

export interface ServiceOptions {
  fingerprint: string;
  modules: Store;
  /** Rejects once `stopped` is aborted, if it has not finished by then. */
  startThread(stopped: AbortSignal): Promise<CompilerThread>;
  /** Hears when the compiler takes up a request, and when it is done with it. */
  onCompiling?(isCompiling: boolean): void;
}

/**
 * Typing replaces a run while its build is under way. That build goes on for this long in all, since the next run often
 * asks for the same one, or needs the headers that it is precompiling. Past that it is likely a bomb, and is ended.
 */
export const UNWANTED_SECONDS = 10;

const TOO_SLOW: Problem = {
  code: 'compiler-limit',
  message:
    `The compiler was stopped at the limit of ${LIMITS.compileSeconds} seconds for one build. ` +
    'Look for a macro, a template or a constant expression that grows without end.',
};

/** About what a message takes, so that remembered problems count against the memory too. */
const PROBLEM_BYTES = LIMITS.messageCharacters;

// A notebook's run replaces the global timer functions, to watch its own timers. Ours are not among them.
const { setInterval, clearInterval } = globalThis;

interface Job {
  /** One for each caller. An aborted one no longer waits. */
  readonly callers: (AbortSignal | undefined)[];
  readonly result: Promise<BuildResult>;
}

export class BuildService {
  readonly #options: ServiceOptions;
  /** By key, with the latest used last. */
  readonly #remembered = new Map<string, BuildResult>();
  readonly #jobs = new Map<string, Job>();
  #queue: Promise<unknown> = Promise.resolve();
  #thread: CompilerThread | undefined;
  #stop: AbortController = new AbortController();

  constructor(options: ServiceOptions) {
    this.#options = options;
  }

  /** Abort `unwanted` when the result no longer matters. The promise may then reject. */
  async build(request: BuildRequest, unwanted?: AbortSignal): Promise<BuildResult> {
    const key = requestKey(this.#options.fingerprint, request);
    const wasm = this.#remembered.has(key) ? undefined : await this.#options.modules.get(key);
    const known = wasm ? { wasm } : this.#remembered.get(key);
    if (known) return this.#remember(key, known);

    unwanted?.throwIfAborted();
    const job = this.#jobs.get(key) ?? this.#enqueue(key, request);
    job.callers.push(unwanted);
    return job.result;
  }

  /** Rejects every build that is not done. A compiler that is idle stays warm. */
  stop(): void {
    this.#stop.abort(new Error('The compiler was stopped.'));
    this.#stop = new AbortController();
    this.#jobs.clear();
  }

  #remember(key: string, result: BuildResult): BuildResult {
    this.#remembered.delete(key);
    this.#remembered.set(key, result);
    const sizes = [...this.#remembered].map(([name, kept]): [string, number] => [
      name,
      'wasm' in kept ? kept.wasm.length : kept.problems.length * PROBLEM_BYTES,
    ]);
    for (const old of keysToForget(sizes, LIMITS.cachedModuleBytes)) this.#remembered.delete(old);
    return result;
  }

  #enqueue(key: string, request: BuildRequest): Job {
    const callers: Job['callers'] = [];
    const isWanted = (): boolean => callers.some((unwanted) => !unwanted?.aborted);
    const stopped = this.#stop.signal;
    const result = this.#queue
      .then(() => this.#carryOut(key, request, isWanted, stopped))
      .finally(() => this.#jobs.get(key) === job && this.#jobs.delete(key));
    const job = { callers, result };
    this.#jobs.set(key, job);
    this.#queue = result.catch(() => {});
    return job;
  }

  async #carryOut(
    key: string,
    request: BuildRequest,
    isWanted: () => boolean,
    stopped: AbortSignal,
  ): Promise<BuildResult> {
    const checkWanted = (): void => {
      stopped.throwIfAborted();
      if (!isWanted()) throw new Error('Nothing waits for this build any more.');
    };
    checkWanted();
    const thread = (this.#thread ??= await this.#options.startThread(stopped));
    checkWanted();

    // A thread that has failed or met a limit is not used again, which also gives its memory back.
    let isSound = false;
    this.#options.onCompiling?.(true);
    try {
      const result = await withinLimits(thread.build(request), isWanted, stopped);
      isSound = 'wasm' in result || result.problems.every(({ code }) => code !== 'compiler-limit');
      if ('wasm' in result) await this.#options.modules.set(key, result.wasm);
      return isSound ? this.#remember(key, result) : result;
    } finally {
      this.#options.onCompiling?.(false);
      if (!isSound) {
        thread.end();
        this.#thread = undefined;
      }
    }
  }
}

/** Time is counted in ticks and not by the clock, so that a laptop's sleep does not use it up. */
function withinLimits(
  build: Promise<BuildResult>,
  isWanted: () => boolean,
  stopped: AbortSignal,
): Promise<BuildResult> {
  let release: () => void;
  return new Promise<BuildResult>((resolve, reject) => {
    let [seconds, lastWanted] = [0, 0];
    const timer = setInterval(() => {
      if (++seconds >= LIMITS.compileSeconds) resolve({ problems: [TOO_SLOW] });
      if (isWanted()) lastWanted = seconds;
      // One tick may fall between a run's end and the next run's request.
      if (seconds >= UNWANTED_SECONDS && seconds - lastWanted > 1) reject(new Error('The build was abandoned.'));
    }, 1000);
    const onStop = (): void => reject(stopped.reason);
    stopped.addEventListener('abort', onStop);
    release = () => {
      clearInterval(timer);
      stopped.removeEventListener('abort', onStop);
    };
    build.then(resolve, reject);
  }).finally(() => release());
}
