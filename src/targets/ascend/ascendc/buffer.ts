import { onLine } from '../../../machine/site.ts';
import { widthOf } from '../../../machine/view.ts';
import { checkInteger, plural } from '../../../numeric/arguments.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { currentBlock } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import type { LocalPosition } from '../spaces.ts';
import { checkTensorType, type TensorType } from './element.ts';
import type { TPosition } from './enums.ts';
import { checkLocalPosition, LocalTensor, type Region } from './local-tensor.ts';

/** A buffer for temporaries. It has no synchronisation of its own. */
export class TBuf {
  /** @internal */
  readonly position: LocalPosition;
  #region: Region | undefined;

  constructor(position: TPosition = 'VECCALC') {
    this.position = checkLocalPosition(position, "A TBuf's position");
  }

  /** @internal */
  bind([region]: readonly Region[]): void {
    this.#region = region;
  }

  /** The buffer's first `count` elements; by default all. */
  Get(dtype: TensorType, count?: number): LocalTensor {
    return this.#part('Get', dtype, count, 0);
  }

  /** `count` elements from a byte offset, which is a multiple of 32. */
  GetWithOffset(dtype: TensorType, count: number, byteOffset: number): LocalTensor {
    return this.#part('GetWithOffset', dtype, count, checkInteger(byteOffset, "GetWithOffset's offset"));
  }

  #part(call: string, dtype: TensorType, count: number | undefined, offset: number): LocalTensor {
    const block = currentBlock(call);
    const region = this.#region;
    if (region?.block !== block) {
      throw block.core.fault(
        'tpipe-set-up',
        `${call} uses a TBuf with no space. Call pipe.InitBuffer(buffer, bytes) first.`,
      );
    }
    if (count === undefined) return new LocalTensor(dtype, region);
    const bytes = offset + checkInteger(count, `${call}'s count`) * widthOf(checkTensorType(dtype));
    if (bytes > region.end - region.start) {
      throw block.core.fault(
        'out-of-bounds',
        `${call} needs ${bytes} bytes for ${plural(count, `${dtype} element`)}, but the buffer from InitBuffer` +
          `${onLine(region.site)} has ${region.end - region.start}. InitBuffer takes bytes, not elements.`,
      );
    }
    const end = region.start + roundUp(bytes, BLOCK_BYTES);
    return new LocalTensor(dtype, {
      ...region,
      start: region.start + offset,
      end,
      sizedBy: call,
      site: block.core.site,
    });
  }
}
