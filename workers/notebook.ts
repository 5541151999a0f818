// The notebook worker. It runs inside the sandbox. Only a run that has left nothing behind may be followed by another.
import { expose, transfer } from 'comlink';
import { normalise } from '../src/compiler/paths.ts';
import { type Execution, execute, type Files } from '../src/notebook/execute.ts';
import { MODULES } from '../src/notebook/modules.ts';
import { eventTransferables, type RunEvent } from '../src/notebook/output.ts';
import { watchModule } from '../src/notebook/unknown-names/watch.ts';
import type { WorkerApi } from '../src/ui/sandbox/protocol.ts';
import { buildThrough } from './build.ts';
import { bytesOf, describeFile, loadFormats, readTensor, writeTensor } from './files.ts';
import { guardGlobals, ownPort, removeStorage, strayErrors } from './guards.ts';
import { canSurvey, survey } from './survey.ts';
import { warmUp } from './warm-up.ts';

// The page leaves the formats out for a notebook that names no call that needs them.
const formats = loadFormats().catch(() => {});
/** By run: the latest, and the one before it, whose displays are on the page until they are replaced. */
const executions = new Map<number, Promise<Execution>>();
let surveyed: Promise<() => boolean> | undefined;

guardGlobals();
removeStorage();

/** Surveys what a notebook can reach. Some of it lies behind a getter, or only behind syntax. */
async function surveyWorker(): Promise<() => boolean> {
  const loads = await Promise.allSettled([...MODULES].map(async ([name, load]) => watchModule(name, await load())));
  const downloaded = loads.flatMap((load) => (load.status === 'fulfilled' ? [load.value] : []));
  return survey([globalThis, performance, crypto, navigator, function* () {}, [].values(), ...downloaded]);
}

/** Posts a run's events. Its end says whether it has left nothing behind, if it has a control that could run it again. */
function sendingTo(port: MessagePort, isUntouched?: () => boolean): (event: RunEvent) => void {
  let [hasControl, hasTimer] = [false, false];
  return (event) => {
    hasControl ||= event.type === 'control';
    hasTimer ||= event.type === 'diagnostic' && event.diagnostic.code === 'unfinished-timer';
    if (event.type !== 'end') port.postMessage(event, eventTransferables(event));
    else port.postMessage({ ...event, leftNothing: event.ok && hasControl && !hasTimer && isUntouched?.() });
  };
}

const api: WorkerApi = {
  async prepare(needs) {
    for (const need of needs) await MODULES.get(need)?.();
    await (surveyed ??= surveyWorker());
    await warmUp(needs, () => executions.size > 0);
  },

  async run(id, { source, controls, files }, events) {
    const byName = new Map(files.map((file) => [normalise(file.name), file]));
    const attached: Files = {
      get: (name) => (byName.has(name) ? bytesOf(byName.get(name)!) : undefined),
      has: (name) => byName.has(name),
      keys: () => byName.keys(),
    };
    const port = ownPort(events);
    const start = async (): Promise<Execution> => {
      await formats;
      // A survey takes a twentieth of a second, which the page's first run should not wait for.
      if (Object.keys(controls).length > 0) surveyed ??= surveyWorker();
      const emit = sendingTo(port, canSurvey(source) ? await surveyed : undefined);
      return execute({ source, controls, files: attached, build: buildThrough(port), stray: strayErrors() }, emit);
    };
    for (const older of [...executions.keys()].slice(0, -1)) executions.delete(older);
    await executions.set(id, start()).get(id);
  },

  detail: async (id, displayId, request) => (await executions.get(id)!).detail(displayId, request),

  async describeFile(file) {
    await formats;
    return describeFile(file.name, bytesOf(file));
  },

  async convertFile(file, name, options) {
    await formats;
    const bytes = writeTensor(name, readTensor(file.name, bytesOf(file), options));
    return transfer(bytes, [bytes.buffer as ArrayBuffer]);
  },
};

addEventListener('message', ({ ports }) => expose(api, ownPort(ports[0])), { once: true });
