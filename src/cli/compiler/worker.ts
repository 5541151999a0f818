// The compiler's thread in Node. An error ends it, and reaches `service.ts` as the thread's own.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { parentPort, workerData } from 'node:worker_threads';
import { gunzip } from 'node:zlib';
import fingerprint from 'virtual:compiler-fingerprint';
import parts from 'virtual:compiler-parts';
import { createBuilder } from '../../builder/index.ts';
import { type Part, PARTS_FOLDER, unpack } from '../../builder/packed.ts';
import type { BuildRequest } from '../../compiler/request.ts';
import { reasonOf } from '../disk.ts';
import { diskStores } from './disk-store.ts';

// This file is built into lib/compiler-worker.js.
const folder = join(fileURLToPath(import.meta.url), '../../dist', PARTS_FOLDER);

async function read(pieces: readonly Part[]): Promise<Uint8Array<ArrayBuffer>> {
  try {
    const packed = Buffer.concat(pieces.map(({ name }) => readFileSync(join(folder, name))));
    // A gzip stream ends with its size. One chunk that holds it all saves a copy of the whole compiler.
    const bytes = await promisify(gunzip)(packed, { chunkSize: packed.readUInt32LE(packed.length - 4) + 1 });
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  } catch (error) {
    const message = `Cannot read the compiler in ${folder}: ${reasonOf(error)}. Install or build the package again.`;
    throw new Error(message, { cause: error });
  }
}

const build = createBuilder(await unpack(parts, read), diskStores(workerData as string, fingerprint).headers);
parentPort!.on('message', async (request: BuildRequest) => parentPort!.postMessage(await build(request)));
parentPort!.postMessage('ready');
