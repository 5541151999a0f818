// The standard copy-in, compute, copy-out kernel, written on the same calls as a user's.
import { keepingSite } from '../../../machine/ambient.ts';
import { checkKernel, continuationOf } from '../../../machine/kernel.ts';
import type { Run } from '../../../machine/run.ts';
import { checkInteger, checkOptions } from '../../../numeric/arguments.ts';
import { empty } from '../../../numeric/create.ts';
import { BYTES, checkDType, type DType } from '../../../numeric/dtype.ts';
import { evenShare, roundUp } from '../../../numeric/partition.ts';
import { checkInputTensors, type Tensor } from '../../../numeric/tensor.ts';
import { currentBlock, type Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import type { AscendDevice } from '../devices.ts';
import { ascendCProfile } from '../support.ts';
import { DataCopy } from './copy.ts';
import type { GlobalTensor } from './global-tensor.ts';
import { checkAutoSync, checkBlocks, launchOn, Padded } from './launch.ts';
import { LocalTensor } from './local-tensor.ts';
import { pipeOf, TPipe } from './pipe.ts';
import { TQue } from './queue.ts';
import { GetBlockIdx, GetBlockNum } from './sync.ts';

const DEFAULT_TILE = 4096;

/** The tile length of the blocks that are inside a compute function. */
const COMPUTING = new WeakMap<Block, number>();

interface Tiling {
  readonly size: number;
  /** The fewest elements that are whole blocks in every tensor. */
  readonly unit: number;
  /** Cores share the data in multiples of this many elements. */
  readonly portion: number;
  readonly tileLength: number;
  readonly bufferNum: number;
}

type Compute = (dst: LocalTensor, ...rest: (LocalTensor | number)[]) => unknown;

function computeTile(compute: Compute, tileLength: number, ...args: Parameters<Compute>): void {
  const block = currentBlock('elementwise');
  const layout = pipeOf(block).layoutOf('UB');
  const buffers = layout.count;
  COMPUTING.set(block, tileLength);
  if (continuationOf(keepingSite(() => compute(...args)))) {
    throw block.core.fault(
      'bad-arguments',
      "elementwise's function cannot be a generator. To use SyncAll, write a kernel for launch.",
    );
  }
  COMPUTING.delete(block);
  layout.truncate(block, buffers);
}

function kernel(
  { size, unit, portion, tileLength, bufferNum }: Tiling,
  compute: Compute,
  z: GlobalTensor,
  ...xs: GlobalTensor[]
): void {
  const [start, end] = evenShare(Math.ceil(size / portion), GetBlockIdx(), GetBlockNum()).map((portions) =>
    Math.min(portions * portion, roundUp(size, unit)),
  );
  const pipe = new TPipe();
  const inQueues = xs.map(() => new TQue('VECIN', 1));
  const outQueue = new TQue('VECOUT', 1);
  inQueues.forEach((queue, i) => pipe.InitBuffer(queue, bufferNum, tileLength * BYTES[xs[i].dtype]));
  pipe.InitBuffer(outQueue, bufferNum, tileLength * BYTES[z.dtype]);

  for (let at = start; at < end; at += tileLength) {
    const padded = Math.min(tileLength, end - at);
    inQueues.forEach((queue, i) => {
      const tile = queue.AllocTensor(xs[i].dtype);
      DataCopy(tile, xs[i].offset(at), padded);
      queue.EnQue(tile);
    });

    const tiles = inQueues.map((queue, i) => queue.DeQue(xs[i].dtype));
    const dst = outQueue.AllocTensor(z.dtype);
    computeTile(compute, tileLength, dst, ...tiles, Math.min(padded, size - at));
    outQueue.EnQue(dst);
    inQueues.forEach((queue, i) => queue.FreeTensor(tiles[i]));

    const result = outQueue.DeQue(z.dtype);
    DataCopy(z.offset(at), result, padded);
    outQueue.FreeTensor(result);
  }
}

export type Tiles<A extends unknown[]> = { [K in keyof A]: LocalTensor };

/**
 * The standard copy-in, compute, copy-out kernel around one call, for inputs of any length. `compute` runs once for
 * each tile, and fills the first `count` elements of `dst`.
 *
 * Defaults: a core for each tile until all are in use, two buffers, tiles of 4096 elements, the first input's dtype.
 * Cores share whole tiles, so a tile can be a row. Only where `tileLength` is left out, and there are fewer tiles than
 * `numBlocks`, is the data spread evenly.
 * It pads its device tensors to 32 bytes and trims the result, so it also works on chips without DataCopyPad.
 */
export function elementwise<A extends Tensor[]>(
  options: {
    device: AscendDevice;
    numBlocks?: number;
    tileLength?: number;
    bufferNum?: number;
    dtype?: DType;
    autoSync?: boolean;
  },
  inputs: [...A],
  compute: NoInfer<(dst: LocalTensor, ...rest: [...Tiles<A>, count: number]) => void>,
): Run {
  checkOptions(options, "elementwise's options", [
    'device',
    'numBlocks',
    'tileLength',
    'bufferNum',
    'dtype',
    'autoSync',
  ]);
  const profile = ascendCProfile(options.device);
  const tensors = checkInputTensors(inputs, 'elementwise');
  checkKernel(compute, "elementwise's last argument");
  const { size, shape, dtype } = tensors[0];
  const output = empty(shape, checkDType(options.dtype ?? dtype));

  const unit = BLOCK_BYTES / Math.min(...[output, ...tensors].map((tensor) => BYTES[tensor.dtype]));
  const tileLength = checkInteger(options.tileLength ?? DEFAULT_TILE, 'tileLength', 1);
  if (tileLength % unit !== 0) {
    throw new RangeError(
      `tileLength must be a multiple of ${unit}, so that each tile is whole 32-byte blocks, but it is ${tileLength}. ` +
        `Try ${roundUp(tileLength, unit)}.`,
    );
  }
  const bufferNum = checkInteger(
    options.bufferNum ?? (2 * tensors.length > profile.buffersPerPosition ? 1 : 2),
    'bufferNum',
    1,
  );
  const blocks = checkBlocks(
    options.numBlocks ?? Math.max(1, Math.min(profile.cores.value, Math.ceil(size / tileLength))),
  );
  const portion = options.tileLength === undefined && Math.ceil(size / tileLength) < blocks ? unit : tileLength;
  const padded = [output, ...tensors].map(
    (tensor, i) => new Padded(tensor, roundUp(size, unit), i === 0 ? 'the output' : `input ${i}`),
  );
  const tiling: Tiling = { size, unit, portion, tileLength, bufferNum };
  return launchOn({ profile, blocks, autoSync: checkAutoSync(options.autoSync) }, kernel, [tiling, compute, ...padded]);
}

/** Inside `elementwise`: uninitialised UB for this tile, `count` elements long (default: one tile). */
export function scratch(dtype: DType, count?: number): LocalTensor {
  const block = currentBlock('scratch');
  const tileLength = COMPUTING.get(block);
  if (tileLength === undefined) {
    throw block.core.fault(
      'wrong-context',
      "scratch belongs inside elementwise's function. In a kernel of your own, use a TBuf.",
    );
  }
  const bytes = BYTES[checkDType(dtype)] * checkInteger(count ?? tileLength, "scratch's count");
  const [region] = pipeOf(block).layoutOf('UB').take(block, 'scratch', 'scratch', bytes);
  block.ub.marks.set(region.start, region.end, {
    what: 'the tensor that scratch returned',
    site: block.core.site,
    fix: 'It is new for each tile: write every element that is used.',
  });
  return new LocalTensor(dtype, region);
}
