// Runs Clang and its linker. LLVM is one WASI program, whose first argument names the tool.
import { ConsoleStdout, File, OpenFile, WASI } from '@bjorn3/browser_wasi_shim';
import { MemoryDisk } from './disk.ts';
import { gatherWrites } from './gathered-writes.ts';

/** What `@yowasp/clang` ships. */
export interface Assets {
  readonly llvm: WebAssembly.Module;
  /** Its headers and libraries, by names such as 'include/c++/v1/vector' and 'lib/wasm32-wasip1/libc.a'. */
  readonly system: ReadonlyMap<string, Uint8Array>;
}

/** Where the tools find `Assets.system`. */
export const SYSTEM = '/kernelscope/system';

export interface Outcome {
  readonly ok: boolean;
  /** What the tool printed. */
  readonly messages: string;
  /** What it threw, if it ran out of memory or stack. */
  readonly crash?: unknown;
  readonly written: ReadonlyMap<string, Uint8Array>;
}

interface Tree {
  readonly files: ReadonlyMap<string, Uint8Array>;
  readonly folders: ReadonlySet<string>;
}

/** A bomb can print without end, and only the first messages are shown. */
const MOST_CHARACTERS = 1_000_000;

/** 'a' and 'a/b' for 'a/b/c.h'. */
const foldersAbove = (name: string): string[] => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));

/** Files as a disk names them, with their folders. */
function treeOf(files: ReadonlyMap<string, Uint8Array>, root = ''): Tree {
  const named = new Map([...files].map(([name, bytes]) => [`${root}${name}`.replace(/^\//, ''), bytes]));
  return { files: named, folders: new Set([...named.keys()].flatMap(foldersAbove)) };
}

/** The system has thousands of files, and every run of a tool has the same ones. */
const SYSTEM_TREES = new WeakMap<Assets['system'], Tree>();

export async function runTool(
  { llvm, system }: Assets,
  args: readonly string[],
  files: ReadonlyMap<string, Uint8Array>,
  mostBytes?: number,
): Promise<Outcome> {
  if (!SYSTEM_TREES.has(system)) SYSTEM_TREES.set(system, treeOf(system, `${SYSTEM}/`));
  const [shipped, given] = [SYSTEM_TREES.get(system)!, treeOf(files)];
  const disk = new MemoryDisk({
    find: (name) => shipped.files.get(name) ?? given.files.get(name),
    isFolder: (name) => shipped.folders.has(name) || given.folders.has(name),
    mostBytes,
  });
  let messages = '';
  const decoder = new TextDecoder();
  const output = new ConsoleStdout((bytes) => {
    if (messages.length < MOST_CHARACTERS) messages += decoder.decode(bytes, { stream: true });
  });
  const wasi = new WASI(['llvm', ...args], [], [new OpenFile(new File([])), output, output, disk], { debug: false });
  const { imports, flush } = gatherWrites(wasi);
  const instance = await WebAssembly.instantiate(llvm, { wasi_snapshot_preview1: imports });
  try {
    const ok = wasi.start(instance as Parameters<WASI['start']>[0]) === 0;
    flush();
    return { ok, messages, written: disk.written() };
  } catch (crash) {
    return { ok: false, messages, crash, written: new Map() };
  }
}
