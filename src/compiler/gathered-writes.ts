// LLVM takes the size of a file's buffer from `stat`, which under WASI gives none. So it writes each token by itself, and
// a small kernel's IR takes 100,000 calls. This gathers them, and hands them on before any other call can see the file.
import { wasi as abi, type WASI } from '@bjorn3/browser_wasi_shim';

const BUFFER_BYTES = 65536;
/** Below this are stdin, stdout and stderr, which must be complete even after a crash. */
const FIRST_FILE = 3;

export interface GatheredWrites {
  /** What the program gets in place of `wasiImport`. */
  readonly imports: WASI['wasiImport'];
  /** Call it once the program has ended. */
  flush(): void;
}

export function gatherWrites(wasi: WASI): GatheredWrites {
  const buffer = new Uint8Array(BUFFER_BYTES);
  let [file, length] = [FIRST_FILE, 0];
  let memory = new Uint8Array();

  function flush(): void {
    if (length > 0) wasi.fds[file].fd_write(buffer.subarray(0, length));
    length = 0;
  }

  const afterFlush =
    (call: (...values: unknown[]) => unknown) =>
    (...values: unknown[]): unknown => {
      flush();
      return call(...values);
    };
  const plain = Object.fromEntries(Object.entries(wasi.wasiImport).map(([name, call]) => [name, afterFlush(call)]));

  let words = new DataView(memory.buffer);
  /** `pieces` points to `count` pairs of an address and a size, and `written` to the result. */
  function write(to: number, pieces: number, count: number, written: number): unknown {
    // When the memory grows, the views of it become empty.
    if (memory.length === 0) {
      memory = new Uint8Array(wasi.inst.exports.memory.buffer);
      words = new DataView(memory.buffer);
    }
    const size = count === 1 && to >= FIRST_FILE ? words.getUint32(pieces + 4, true) : Infinity;
    if (size > BUFFER_BYTES) return plain.fd_write(to, pieces, count, written);
    if (to !== file || length + size > BUFFER_BYTES) flush();
    file = to;
    const start = words.getUint32(pieces, true);
    // Most are a few bytes, for which this is quicker than making a view.
    for (let i = 0; i < size; i++) buffer[length++] = memory[start + i];
    words.setUint32(written, size, true);
    return abi.ERRNO_SUCCESS;
  }

  return { imports: { ...plain, fd_write: write }, flush };
}
