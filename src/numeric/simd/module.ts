import { WASM } from './loops.generated.ts';
import type { Lanes, Operation } from './operations.ts';

/** The exports of `assembly/loops.ts`. Arrays are byte addresses in `memory`. */
export interface Loops {
  readonly memory: WebAssembly.Memory;
  binary(operation: Operation, lanes: Lanes, dst: number, a: number, b: number, count: number): void;
  unary(operation: Operation, to: Lanes, from: Lanes, dst: number, a: number, scalar: number, count: number): void;
  lookUp(table: number, dst: number, a: number, count: number): void;
  flush(lanes: Lanes, array: number, count: number): void;
  saturate(array: number, count: number): void;
  log(this: void, x: number): number;
  heapBase(this: void): number;
}

let instance: Loops | undefined;

/** Instantiated on first use, and synchronously, since the worker's bundle cannot await at its top level. */
export function loops(): Loops {
  return (instance ??= new WebAssembly.Instance(new WebAssembly.Module(WASM)).exports as unknown as Loops);
}
