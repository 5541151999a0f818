// The loops for row-major matrix products, and their memory.
import { WASM } from './matrix.generated.ts';
import type { Lanes } from './operations.ts';
import { stageIn, type Stage } from './stage.ts';

/** dst[m×n] = a[m×k] · b + bias, where b's element (p, j) is at `p · bRow + j · bColumn`. No bias is address 0. */
type Product = [
  dst: number,
  a: number,
  b: number,
  bias: number,
  m: number,
  n: number,
  k: number,
  bRow: number,
  bColumn: number,
];

/** The exports of `assembly/matrix.ts`. Arrays are byte addresses in `memory`. */
interface MatrixLoops {
  readonly memory: WebAssembly.Memory;
  multiplyFloats(lanes: Lanes, ...product: Product): void;
  /** Returns how many results saturated. */
  multiplyIntegers(biasShift: number, shift: number, ...product: Product): number;
  heapBase(this: void): number;
}

export interface MatrixStage extends Stage {
  readonly loops: MatrixLoops;
}

let staged: MatrixStage | undefined;

/** Instantiated on first use. */
export function matrixStage(): MatrixStage {
  if (staged) return staged;
  const loops = new WebAssembly.Instance(new WebAssembly.Module(WASM)).exports as unknown as MatrixLoops;
  return (staged = { ...stageIn(loops), loops });
}
