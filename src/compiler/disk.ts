// The files of a WASI program: the compiler's, or a user's. The WASI library's own folders need every file in advance,
// refuse `..`, and copy a whole file on each write. These are fetched when they are opened, and grow by doubling.
import { Fd, File, OpenFile, wasi } from '@bjorn3/browser_wasi_shim';
import { formatBytes, LimitError, LIMITS } from '../limits.ts';
import { normalise } from './paths.ts';

/** What is there before the program starts. A name is relative, or has lost its leading slash. */
export interface Contents {
  find(name: string): Uint8Array | undefined;
  isFolder(name: string): boolean;
  /** How long a file may grow. By default, as long as a tensor. */
  readonly mostBytes?: number;
}

/** A file's `data` is a view of a buffer that may be longer. */
class GrowingFile extends OpenFile {
  readonly #mostBytes: number;
  readonly #beforeWrite: () => void;

  constructor(file: File, mostBytes: number, beforeWrite: () => void) {
    super(file);
    this.#mostBytes = mostBytes;
    this.#beforeWrite = beforeWrite;
  }

  override fd_filestat_set_size(size: bigint): number {
    this.#beforeWrite();
    const length = Number(size);
    const { data } = this.file;
    if (length > this.#mostBytes) {
      throw new LimitError(`A file would have ${length} bytes, and the limit is ${formatBytes(this.#mostBytes)}.`);
    }
    if (length <= data.buffer.byteLength) this.file.data = new Uint8Array(data.buffer, 0, length).fill(0, data.length);
    else (this.file.data = new Uint8Array(new ArrayBuffer(Math.max(length, 2 * data.length)), 0, length)).set(data);
    return wasi.ERRNO_SUCCESS;
  }

  override fd_pwrite(data: Uint8Array, offset: bigint): { ret: number; nwritten: number } {
    const end = offset + BigInt(data.length);
    this.fd_filestat_set_size(end > this.file.size ? end : this.file.size);
    return super.fd_pwrite(data, offset);
  }

  override fd_write(data: Uint8Array): { ret: number; nwritten: number } {
    const result = this.fd_pwrite(data, this.file_pos);
    this.file_pos += BigInt(data.length);
    return result;
  }
}

export class MemoryDisk extends Fd {
  readonly #contents: Contents;
  readonly #onMissing: ((name: string) => void) | undefined;
  /** Undefined once it is removed. */
  readonly #files = new Map<string, File | undefined>();
  /** The files whose bytes are their own. The others still borrow theirs from `contents`. */
  readonly #changed = new Set<File>();
  readonly #folders = new Map<string, bigint>();

  constructor(contents: Contents, onMissing?: (name: string) => void) {
    super();
    this.#contents = contents;
    this.#onMissing = onMissing;
  }

  /** The files that the program made or changed. */
  written(): Map<string, Uint8Array> {
    const changed = [...this.#files].filter(([, file]) => file && this.#changed.has(file));
    return new Map(changed.map(([name, file]) => [name, file!.data.slice()]));
  }

  override fd_prestat_get(): { ret: number; prestat: wasi.Prestat } {
    return { ret: wasi.ERRNO_SUCCESS, prestat: wasi.Prestat.dir('/') };
  }

  override fd_fdstat_get(): { ret: number; fdstat: wasi.Fdstat } {
    return { ret: wasi.ERRNO_SUCCESS, fdstat: new wasi.Fdstat(wasi.FILETYPE_DIRECTORY, 0) };
  }

  override path_filestat_get(_: number, path: string): { ret: number; filestat: wasi.Filestat | null } {
    const name = normalise(path);
    const filestat = this.#file(name)?.stat() ?? this.#folder(name);
    return filestat ? { ret: wasi.ERRNO_SUCCESS, filestat } : { ret: this.#notFound(name), filestat: null };
  }

  override path_open(
    _lookup: number,
    path: string,
    openFlags: number,
    _rights: bigint,
    _inherited: bigint,
    fdFlags: number,
  ): { ret: number; fd_obj: Fd | null } {
    const name = normalise(path);
    const refusal = (ret: number): { ret: number; fd_obj: null } => ({ ret, fd_obj: null });
    if (openFlags & wasi.OFLAGS_DIRECTORY) return refusal(wasi.ERRNO_NOTSUP);
    const known = this.#file(name);
    if (known && openFlags & wasi.OFLAGS_EXCL) return refusal(wasi.ERRNO_EXIST);
    if (!known && !(openFlags & wasi.OFLAGS_CREAT)) return refusal(this.#notFound(name));
    const file = known ?? new File([]);
    this.#files.set(name, file);
    const opened = new GrowingFile(file, this.#contents.mostBytes ?? LIMITS.tensorBytes, () => this.#own(file));
    if (!known || openFlags & wasi.OFLAGS_TRUNC) opened.fd_filestat_set_size(0n);
    if (fdFlags & wasi.FDFLAGS_APPEND) opened.fd_seek(0n, wasi.WHENCE_END);
    return { ret: wasi.ERRNO_SUCCESS, fd_obj: opened };
  }

  override path_create_directory(path: string): number {
    const name = normalise(path);
    if (this.#folder(name)) return wasi.ERRNO_EXIST;
    this.#folders.set(name, File.issue_ino());
    return wasi.ERRNO_SUCCESS;
  }

  override path_unlink(path: string): { ret: number; inode_obj: File | null } {
    const name = normalise(path);
    const file = this.#file(name) ?? null;
    this.#files.set(name, undefined);
    return { ret: file ? wasi.ERRNO_SUCCESS : wasi.ERRNO_NOENT, inode_obj: file };
  }

  override path_unlink_file(path: string): number {
    return this.path_unlink(path).ret;
  }

  /** The second half of a rename. */
  override path_link(path: string, file: File): number {
    this.#own(file);
    this.#files.set(normalise(path), file);
    return wasi.ERRNO_SUCCESS;
  }

  /** There are no symbolic links. */
  override path_readlink(): { ret: number; data: null } {
    return { ret: wasi.ERRNO_INVAL, data: null };
  }

  #file(name: string): File | undefined {
    if (!this.#files.has(name)) {
      const data = this.#contents.find(name);
      this.#files.set(name, data && Object.assign(new File([]), { data }));
    }
    return this.#files.get(name);
  }

  #folder(name: string): wasi.Filestat | undefined {
    if (!this.#folders.has(name) && (name === '' || this.#contents.isFolder(name))) {
      this.#folders.set(name, File.issue_ino());
    }
    const inode = this.#folders.get(name);
    return inode === undefined ? undefined : new wasi.Filestat(inode, wasi.FILETYPE_DIRECTORY, 0n);
  }

  #own(file: File): void {
    if (!this.#changed.has(file)) file.data = file.data.slice();
    this.#changed.add(file);
  }

  #notFound(name: string): number {
    this.#onMissing?.(name);
    return wasi.ERRNO_NOENT;
  }
}
