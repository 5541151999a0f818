// Runs Clang and its linker. LLVM is one WASI program, whose first argument names the tool.
import { ConsoleStdout, File, OpenFile, WASI } from '@bjorn3/browser_wasi_shim';
import { MemoryDisk } from './disk.ts';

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

/** A bomb can print without end, and only the first messages are shown. */
const MOST_CHARACTERS = 1_000_000;

/** 'a' and 'a/b' for 'a/b/c.h'. */
const foldersAbove = (name: string): string[] => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));

export async function runTool(
  { llvm, system }: Assets,
  args: readonly string[],
  files: ReadonlyMap<string, Uint8Array>,
  mostBytes?: number,
): Promise<Outcome> {
  const all = new Map([...files].map(([name, bytes]) => [name.replace(/^\//, ''), bytes]));
  for (const [name, bytes] of system) all.set(`${SYSTEM.slice(1)}/${name}`, bytes);
  const folders = new Set([...all.keys()].flatMap(foldersAbove));
  const disk = new MemoryDisk({ find: (name) => all.get(name), isFolder: (name) => folders.has(name), mostBytes });
  let messages = '';
  const decoder = new TextDecoder();
  const output = new ConsoleStdout((bytes) => {
    if (messages.length < MOST_CHARACTERS) messages += decoder.decode(bytes, { stream: true });
  });
  const wasi = new WASI(['llvm', ...args], [], [new OpenFile(new File([])), output, output, disk], { debug: false });
  const instance = await WebAssembly.instantiate(llvm, { wasi_snapshot_preview1: wasi.wasiImport });
  try {
    const ok = wasi.start(instance as Parameters<WASI['start']>[0]) === 0;
    return { ok, messages, written: disk.written() };
  } catch (crash) {
    return { ok: false, messages, crash, written: new Map() };
  }
}
