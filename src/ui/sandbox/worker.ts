import { type Remote, transfer, wrap } from 'comlink';
import * as v from 'valibot';
import type { BuildResult } from '../../compiler/request.ts';
import { LIMITS } from '../../limits.ts';
import { type RunEvent, runEventSchema } from '../../notebook/output.ts';
import { answered } from '../../notebook/unknown-names/answered.ts';
import type { Notebook } from '../state/notebook.ts';
import { messageOf } from '../state/notices.ts';
import type { SandboxFrame } from './frame.ts';
import type { WorkerApi } from './protocol.ts';

/** The worker keeps to the limits itself. These hold when a notebook has tampered with it. */
const MOST_EVENTS: Partial<Record<RunEvent['type'], number>> = {
  cells: 1,
  display: LIMITS.displays,
  log: LIMITS.consoleLines + 1,
  diagnostic: LIMITS.diagnostics + 2,
  control: LIMITS.controls,
  saved: LIMITS.savedFiles,
  'missing-file': LIMITS.diagnostics,
  error: 1,
};

const TAMPERED = 'The notebook sent the page something that is no result. Has it changed a built-in object?';

/** Answers a request that nobody has checked yet. `ended` is aborted when the worker that sent it ends. */
type Build = (request: unknown, ended: AbortSignal) => Promise<BuildResult>;

/** One worker in the sandbox. It runs one notebook, perhaps several times, and nothing that it sends is trusted. */
export class SandboxWorker {
  readonly #remote: Remote<WorkerApi>;
  readonly #ports: Set<MessagePort>;
  readonly #terminate: () => void;
  /** Comlink's calls never settle once their worker is gone, so each one leaves its rejection here. */
  readonly #waiting = new Set<(reason: Error) => void>();
  readonly #life = new AbortController();

  constructor(frame: SandboxFrame, code: Blob) {
    const { port1, port2 } = new MessageChannel();
    this.#ports = new Set([port1]);
    this.#remote = wrap<WorkerApi>(port1);
    this.#terminate = frame.startWorker(code, port2, (reason) => this.end(reason));
  }

  get ended(): boolean {
    return this.#life.signal.aborted;
  }

  /** Rejects whatever is waiting. Chromium lets a terminated worker post for two seconds more, so the ports close too. */
  end(reason: string = 'This result is from a run that has ended. Run the notebook again.'): void {
    this.#life.abort(new Error(reason));
    this.#terminate();
    for (const port of this.#ports) this.#close(port);
    for (const reject of this.#waiting) reject(this.#life.signal.reason);
  }

  /** Makes a call, and gives its answer if that fits `schema`. */
  async ask<Schema extends v.GenericSchema>(
    schema: Schema,
    call: (remote: Remote<WorkerApi>) => Promise<unknown>,
  ): Promise<v.InferOutput<Schema>> {
    const answer = v.safeParse(schema, await this.#whileAlive(() => call(this.#remote)));
    if (!answer.success) throw new Error(TAMPERED);
    return answer.output;
  }

  /** Resolves after the `end` event, and rejects if the worker ends first. */
  run(id: number, notebook: Notebook, onEvent: (event: RunEvent) => void, build: Build): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    this.#ports.add(port1);
    const counts = new Map<string, number>();
    const isWithinLimit = ({ type }: RunEvent): boolean =>
      counts.set(type, (counts.get(type) ?? 0) + 1).get(type)! <= (MOST_EVENTS[type] ?? Infinity);

    return this.#whileAlive(
      () =>
        new Promise((resolve, reject) => {
          const deliver = (event: RunEvent): void => {
            if (this.ended) return;
            onEvent(event);
            if (event.type === 'end') resolve();
          };
          // Wording an error may take a download, and what follows the error waits for it.
          let waiting: Promise<void> | undefined;

          port1.onmessageerror = () => this.end(TAMPERED);
          port1.onmessage = ({ data, ports: [reply] }) => {
            if (reply) {
              const answer = build(data, this.#life.signal).catch(messageOf);
              return void answer.then((result) => (reply.postMessage(result), reply.close()));
            }
            const parsed = v.safeParse(runEventSchema, data, { abortEarly: true });
            if (!parsed.success || !isWithinLimit(parsed.output)) {
              console.warn(
                'Refused from the notebook:',
                parsed.issues ? v.summarize(parsed.issues) : 'too many events',
              );
              return this.end(TAMPERED);
            }
            const event = parsed.output;
            if (event.type === 'end') this.#close(port1);
            if (event.type === 'error') waiting = answered(event).then(deliver, reject);
            else if (waiting) waiting = waiting.then(() => deliver(event));
            else deliver(event);
          };
          this.#remote.run(id, notebook, transfer(port2, [port2])).catch(reject);
        }),
    );
  }

  #close(port: MessagePort): void {
    port.onmessage = null;
    port.close();
    this.#ports.delete(port);
  }

  #whileAlive<Value>(start: () => Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      this.#life.signal.throwIfAborted();
      this.#waiting.add(reject);
      start()
        .then(resolve, reject)
        .finally(() => this.#waiting.delete(reject));
    });
  }
}
