// The two rows that go with a tile: its bias, and its columns' scales.
import { roundUp } from '../../../numeric/partition.ts';
import { DataCopy } from '../ascendc/copy.ts';
import { GlobalTensor, type AnyTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import type { Block } from '../block.ts';
import { traitsOf } from '../cube/chip.ts';
import { Pipe } from '../pipes.ts';
import { reserveL1, Slot, slotsOf } from './buffers.ts';
import { partsOfL1 } from './constraints.ts';
import { copyRowIn } from './copy-in.ts';
import type { Plan, Tile } from './job.ts';
import { bytesOf, sumTypeOf, type MatmulDType } from './types.ts';

export class Rows {
  readonly table: Slot;
  readonly scales: Slot;
  readonly #bias: Slot;
  readonly #block: Block;

  constructor(block: Block, plan: Plan) {
    const { bias, scales } = partsOfL1(plan);
    const start = reserveL1(block, 'rows', bias + scales);
    this.#block = block;
    this.#bias = new Slot(block, 'L1', plan.types.bias.dtype, start, bias);
    this.scales = new Slot(block, 'L1', 'uint64', start + bias, scales);
    [this.table] = slotsOf(block, 'bias table', sumTypeOf(plan.types.a.dtype), 1);
  }

  /** Brings the tile's part of the bias through L1 into the bias table. */
  loadBias(bias: AnyTensor, { column, n }: Tile): void {
    const [block, inL1, part] = [this.#block, this.#bias, bias.offset(column)];
    const { core, profile } = block;
    if (GlobalTensor.is(part)) {
      inL1.take(block, Pipe.MTE2);
      copyRowIn(block, inL1.tensor, part, n);
      core.wait(Pipe.MTE1, core.signal(Pipe.MTE2), 'the bias');
    }
    this.table.take(block, Pipe.MTE1);
    const blockLen = roundUp(bytesOf(bias.dtype as MatmulDType, n), 64) / traitsOf(profile).burstBytes['bias table'];
    DataCopy(this.table.tensor, GlobalTensor.is(part) ? inL1.tensor : part, { blockCount: 1, blockLen });
    inL1.freed = core.signal(Pipe.MTE1);
  }

  /** The tile's scale words in L1, ready for Fixpipe. */
  stageScales(scales: AnyTensor, { column, n }: Tile): LocalTensor {
    const [block, part] = [this.#block, scales.offset(column)];
    if (!GlobalTensor.is(part)) return part;
    // The copy takes nothing wider than 32 bits.
    const halves = new GlobalTensor('int32');
    halves.SetGlobalBuffer(part);
    this.scales.take(block, Pipe.MTE2);
    copyRowIn(block, this.scales.tensor.ReinterpretCast('int32'), halves, 2 * n);
    block.core.wait(Pipe.FIX, block.core.signal(Pipe.MTE2), 'the scales');
    return this.scales.tensor;
  }
}
