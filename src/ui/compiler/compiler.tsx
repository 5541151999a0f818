// The page's compiler, and what the reader is told while a run waits for it.
import fingerprint from 'virtual:compiler-fingerprint';
import { BuildService, type CompilerThread } from '../../builder/service.ts';
import { NO_STORE, type Store } from '../../builder/store.ts';
import type { BuildRequest, BuildResult } from '../../compiler/request.ts';
import { LIMITS } from '../../limits.ts';
import { browserStore } from './browser-store.ts';
import { COMPILER_BYTES, downloadCompiler } from './download.ts';
import { ConsentPanel, DownloadPanel } from './Panels.tsx';
import { shippedModule } from './shipped.ts';
import { useCompilerStatus } from './status.ts';
import { startThread } from './thread.ts';

type Status = ReturnType<typeof useCompilerStatus.getState>;

/** The bar moves in steps of this, so that each chunk from the network is not a render. */
const PROGRESS_BYTES = 200_000;

export class PageCompiler {
  readonly #isGuest: boolean;
  readonly #service: BuildService;
  #hasConsent: boolean;
  /** What the compiler is doing. It is shown only while a run waits, since work may outlive the run that asked for it. */
  #status: Status = {};
  readonly #waiting = new Set<{ unwanted: AbortSignal }>();

  /** A guest uses no storage, and asks before it downloads the compiler. */
  constructor(isGuest: boolean) {
    this.#isGuest = isGuest;
    this.#hasConsent = !isGuest;
    const kept = this.#store('modules', LIMITS.cachedModuleBytes);
    this.#service = new BuildService({
      fingerprint,
      modules: { ...kept, get: async (key) => (await kept.get(key)) ?? shippedModule(key) },
      startThread: (stopped) => this.#start(stopped).finally(() => this.#show({})),
      onCompiling: (isCompiling) => this.#show(isCompiling ? { label: 'Compiling…' } : {}),
    });
  }

  async build(request: BuildRequest, unwanted: AbortSignal): Promise<BuildResult> {
    const caller = { unwanted };
    const refresh = (): void => this.#show(this.#status);
    this.#waiting.add(caller);
    unwanted.addEventListener('abort', refresh);
    refresh();
    try {
      return await this.#service.build(request, unwanted);
    } finally {
      this.#waiting.delete(caller);
      unwanted.removeEventListener('abort', refresh);
      refresh();
    }
  }

  stop(): void {
    this.#service.stop();
  }

  #store(name: string, mostBytes: number): Store {
    return this.#isGuest ? NO_STORE : browserStore(name, mostBytes);
  }

  #show(status: Status): void {
    this.#status = status;
    const isAwaited = [...this.#waiting].some(({ unwanted }) => !unwanted.aborted);
    useCompilerStatus.setState(isAwaited ? status : {}, true);
  }

  async #askConsent(stopped: AbortSignal): Promise<void> {
    if (this.#hasConsent) return;
    await new Promise<void>((agree, reject) => {
      stopped.throwIfAborted();
      stopped.addEventListener('abort', () => reject(stopped.reason));
      this.#show({
        label: 'Waiting for your answer',
        panel: <ConsentPanel bytes={COMPILER_BYTES} onAgree={() => agree()} />,
      });
    });
    this.#hasConsent = true;
  }

  async #start(stopped: AbortSignal): Promise<CompilerThread> {
    let shown = -Infinity;
    const parts = await downloadCompiler({
      // There is room for one compiler, so an update's parts push the older ones out.
      store: this.#store('compiler', COMPILER_BYTES),
      stopped,
      mayDownload: () => this.#askConsent(stopped),
      onProgress: (done) => {
        if (done - shown < PROGRESS_BYTES) return;
        shown = done;
        const panel = <DownloadPanel done={done} total={COMPILER_BYTES} isKept={!this.#isGuest} />;
        this.#show({ label: 'Downloading the compiler…', panel });
      },
    });
    this.#show({ label: 'Starting the compiler…' });
    return startThread(parts, !this.#isGuest, stopped);
  }
}
