// The loops for matrix products in fractals, and their memory.
import { roundUp } from '../partition.ts';
import { WASM } from './cube.generated.ts';
import type { Factor } from './operations.ts';

/** The exports of `assembly/cube.ts`. Arrays are byte addresses in `memory`. */
interface CubeLoops {
  readonly memory: WebAssembly.Memory;
  heapBase(): number;
  pick(dst: number, src: number, table: number, count: number, size: number): void;
  toFloats(factor: Factor, dst: number, src: number, count: number): void;
  shorten(array: number, count: number, dropped: number, tiesToEven: boolean): void;
  toBfloats(dst: number, src: number, count: number): void;
  narrowAll(dst: number, src: number, count: number): void;
  pack(dst: number, src: number, rows: number, k: number, group: number, down: number, along: number): void;
  multiply(c: number, a: number, b: number, m: number, n: number, k: number, group: number, isFloat: boolean): void;
}

/** Each area holds 64 KiB of int4 as float64, which is the most that any needs. The odd gap keeps cache sets apart. */
export const AREA_BYTES = 2 ** 20;
const GAP = 1344;

export interface CubeStage {
  readonly loops: CubeLoops;
  readonly bytes: Uint8Array;
  readonly words: Int32Array;
  /** Byte addresses: of an operand as it lies in device memory and as floats, of both packed, and of the sums. */
  readonly raw: number;
  readonly floats: number;
  readonly a: number;
  readonly b: number;
  readonly sums: number;
}

let staged: CubeStage | undefined;

/** Instantiated on first use. */
export function cubeStage(): CubeStage {
  if (staged) return staged;
  const loops = new WebAssembly.Instance(new WebAssembly.Module(WASM)).exports as unknown as CubeLoops;
  const [raw, floats, a, b, sums] = [0, 1, 2, 3, 4].map((i) => roundUp(loops.heapBase(), 64) + i * (AREA_BYTES + GAP));
  const { buffer } = loops.memory;
  return (staged = { loops, bytes: new Uint8Array(buffer), words: new Int32Array(buffer), raw, floats, a, b, sums });
}
