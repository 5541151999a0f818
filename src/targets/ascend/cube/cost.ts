// Issuing the cube core's instructions with their costs, on operands that are already checked.
import type { Operands, Row } from '../../../machine/instruction.ts';
import { widthOf } from '../../../machine/view.ts';
import type { Block } from '../block.ts';
import type { Space } from '../spaces.ts';

export interface Product {
  readonly m: number;
  readonly n: number;
  readonly k: number;
  /** Of one element of A or B. */
  readonly bits: number;
  /** Float operands without HF32. */
  readonly isFullFloat: boolean;
}

export function issueMmad({ core }: Block, row: Row, operands: Operands, product: Product): void {
  const { m, n, k, bits, isFullFloat } = product;
  const fractals = Math.ceil(m / 16) * Math.ceil(n / 16) * Math.ceil((k * bits) / 256);
  core.issue(row, operands, 10 + fractals * (isFullFloat ? 2 : 1), m * n * k);
}

/** A move that stays inside the core: a load of L0, a fill, a copy to a small buffer, or Fixpipe into L1. */
export function issueInside({ core }: Block, row: Row, operands: Operands, to: Space): void {
  const bytes = operands.dst.count * widthOf(operands.dst.dtype);
  core.issue(row, operands, 2 + bytes / (to === 'L0A' ? 256 : 128), bytes);
}
