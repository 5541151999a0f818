// The notebook worker. It runs inside the sandbox, once.
import { expose, transfer } from 'comlink';
import { normalise } from '../src/compiler/paths.ts';
import { type Execution, execute, type Files } from '../src/notebook/execute.ts';
import { MODULES } from '../src/notebook/modules.ts';
import { eventTransferables, type RunEvent } from '../src/notebook/output.ts';
import type { WorkerApi } from '../src/ui/sandbox/protocol.ts';
import { buildThrough } from './build.ts';
import { bytesOf, describeFile, loadFormats, readTensor, writeTensor } from './files.ts';
import { guardGlobals, ownPort, removeStorage, strayErrors } from './guards.ts';
import { warmUp } from './warm-up.ts';

// The page leaves the formats out for a notebook that names no call that needs them.
const formats = loadFormats().catch(() => {});
let execution: Promise<Execution>;
let isWanted = false;

const api: WorkerApi = {
  async prepare(needs) {
    for (const need of needs) await MODULES.get(need)?.();
    await warmUp(needs, () => isWanted);
  },

  async run({ source, controls, files }, events) {
    const byName = new Map(files.map((file) => [normalise(file.name), file]));
    const attached: Files = {
      get: (name) => (byName.has(name) ? bytesOf(byName.get(name)!) : undefined),
      has: (name) => byName.has(name),
      keys: () => byName.keys(),
    };
    isWanted = true;
    await formats;
    guardGlobals();
    removeStorage();
    const port = ownPort(events);
    const emit = (event: RunEvent): void => port.postMessage(event, eventTransferables(event));
    execution = execute({ source, controls, files: attached, build: buildThrough(port), stray: strayErrors() }, emit);
    await execution;
  },

  detail: async (id, request) => (await execution).detail(id, request),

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
