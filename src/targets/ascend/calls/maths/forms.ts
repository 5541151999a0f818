// The arguments that the maths library's calls take.
import type { LocalTensor } from '../../ascendc/local-tensor.ts';

export interface MathsModes {
  /**
   * Sin, Cos, Lgamma and Digamma then work in a float `src`, which holds no data afterwards, and need less temporary
   * space. The other calls ignore it.
   */
  isReuseSource?: boolean;
}

/** Without a count, it works on all of `src`. Without `sharedTmpBuffer` (uint8), it works in the UB that is left free. */
export interface UnaryCall {
  (dst: LocalTensor, src: LocalTensor, sharedTmpBuffer: LocalTensor, count?: number, modes?: MathsModes): void;
  (dst: LocalTensor, src: LocalTensor, count?: number, modes?: MathsModes): void;
}

/** Without `sharedTmpBuffer` (uint8), it works in the UB that is left free. */
export interface CountedCall {
  (dst: LocalTensor, src: LocalTensor, sharedTmpBuffer: LocalTensor, count: number, modes?: MathsModes): void;
  (dst: LocalTensor, src: LocalTensor, count: number, modes?: MathsModes): void;
}

/** Without a count, it works on all of `src0`. Without `sharedTmpBuffer` (uint8), it works in the UB that is left free. */
export interface BinaryCall {
  (
    dst: LocalTensor,
    src0: LocalTensor,
    src1: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    count?: number,
    modes?: MathsModes,
  ): void;
  (dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, count?: number, modes?: MathsModes): void;
}

/** Without a count, it works on all of `src`. It needs no temporary space. */
export interface LogarithmCall {
  (dst: LocalTensor, src: LocalTensor, count?: number, modes?: MathsModes): void;
}

/** It does not touch `sharedTmpBuffer`. */
export interface ClampCall {
  (
    dst: LocalTensor,
    src: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    scalar: number,
    count: number,
    modes?: MathsModes,
  ): void;
  (dst: LocalTensor, src: LocalTensor, scalar: number, count: number, modes?: MathsModes): void;
}

/** Without a count, it works on all of its first tensor. Without `sharedTmpBuffer`, it works in the UB that is left free. */
export interface PowerCall extends BinaryCall {
  (
    dst: LocalTensor,
    src0: LocalTensor,
    src1: number,
    sharedTmpBuffer: LocalTensor,
    count?: number,
    modes?: MathsModes,
  ): void;
  (dst: LocalTensor, src0: LocalTensor, src1: number, count?: number, modes?: MathsModes): void;
  (
    dst: LocalTensor,
    src0: number,
    src1: LocalTensor,
    sharedTmpBuffer: LocalTensor,
    count?: number,
    modes?: MathsModes,
  ): void;
  (dst: LocalTensor, src0: number, src1: LocalTensor, count?: number, modes?: MathsModes): void;
}
