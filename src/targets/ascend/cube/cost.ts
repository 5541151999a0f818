// Issuing the cube core's instructions with their costs, on operands that are already checked.
import type { Operands, Row } from '../../../machine/instruction.ts';
import { issuePipelined } from '../../../machine/pipelining.ts';
import { widthOf } from '../../../machine/view.ts';
import type { Block } from '../block.ts';
import type { Space } from '../spaces.ts';
import { FRACTALS_IN_FLIGHT } from './mmad-order.ts';

/** The manual gives both for A2 and the 950 alike: LoadDataWithTranspose into L0B, and Fixpipe out of L0C. */
const TRANSPOSED_BYTES_PER_CYCLE = 128;
const SUMS_PER_CYCLE = 64;

export interface Product {
  readonly m: number;
  readonly n: number;
  readonly k: number;
  /** Of one element of A or B. */
  readonly bits: number;
  /** Float operands without HF32. */
  readonly isFullFloat: boolean;
}

export function issueMmad({ core, profile }: Block, row: Row, operands: Operands, product: Product): void {
  const { m, n, k, bits, isFullFloat } = product;
  const { mmadHead, floatSlowdown } = profile.cube!;
  const sums = Math.ceil(m / 16) * Math.ceil(n / 16);
  const fractals = sums * Math.ceil((k * bits) / 256);
  const cycles = mmadHead.value.issue + fractals * (isFullFloat ? floatSlowdown.value : 1);
  const event = issuePipelined(core, row, operands, cycles, m * n * k, mmadHead.value.latency);
  // The checks take a large Mmad to follow the one before, as if behind a barrier. That is no reason to wait for it.
  if (sums >= FRACTALS_IN_FLIGHT) core.machine.trace.isFenced[event] = 0;
}

/** A move that stays inside the core: a load of L0, a fill, a copy to a small buffer, or Fixpipe into L1. */
export function issueInside({ core, profile }: Block, row: Row, operands: Operands, to: Space): void {
  const { loadHead, bytesPerCycle } = profile.cube!;
  const { count, dtype } = operands.dst;
  const bytes = count * widthOf(dtype);
  const transposes = to === 'L0B' && row.name === 'LoadDataWithTranspose';
  const moving = bytes / (transposes ? TRANSPOSED_BYTES_PER_CYCLE : bytesPerCycle.value[to]);
  const draining = operands.sources.length > 0 && to === 'L1' ? count / SUMS_PER_CYCLE : 0;
  const cycles = loadHead.value.issue + Math.max(moving, draining);
  issuePipelined(core, row, operands, cycles, bytes, loadHead.value.latency);
}
