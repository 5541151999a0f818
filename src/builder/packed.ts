// The compiler as it is shipped in dist/. `vite/compiler-pack.ts` writes it.
import { parseTar } from 'nanotar';
import type { Assets } from '../compiler/toolchain.ts';

/** Below dist/: the parts of the compiler, and the modules of the gallery's notebooks. */
export const PARTS_FOLDER = 'compiler';
export const GALLERY_FOLDER = 'compiled';

export const HASH_DIGITS = 16;

export interface Part {
  /** It holds the first `HASH_DIGITS` hexadecimal digits of the content's SHA-256. */
  readonly name: string;
  readonly bytes: number;
}

/** Each list is one gzip stream, cut into pieces. `llvm` is a WebAssembly module, and `system` a tar file. */
export type Packed<Piece> = Readonly<Record<keyof Assets, readonly Piece[]>>;

export async function unpack<Piece>(
  { llvm, system }: Packed<Piece>,
  gunzip: (pieces: readonly Piece[]) => Promise<Uint8Array<ArrayBuffer>>,
): Promise<Assets> {
  const [module, files] = await Promise.all([
    gunzip(llvm).then((bytes) => WebAssembly.compile(bytes)),
    gunzip(system).then((bytes) => parseTar(bytes)),
  ]);
  return { llvm: module, system: new Map(files.map(({ name, data }) => [name, data ?? new Uint8Array()])) };
}
