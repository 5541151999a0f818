// Scalar reads and writes by compiled code. They go through GetValue and SetValue, with those calls' checks and cost,
// and keep the exact bits, which a JavaScript number would lose for a NaN or a large int64.
import type { Region } from '../../../compiler/runtime/address-space.ts';
import { ambient } from '../../../machine/ambient.ts';
import { fault } from '../../../machine/fault.ts';
import { bytesOf, viewOf, type View } from '../../../machine/view.ts';
import { CODECS, concatenate, dataViewOf } from '../../../numeric/codec.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';
import type { AnyTensor } from '../ascendc/global-tensor.ts';
import { LocalTensor, type Region as Buffer } from '../ascendc/local-tensor.ts';
import { Block, currentBlock } from '../block.ts';
import { blockObjects } from './objects.ts';

/** Its first element, unchecked. */
export function firstOf(tensor: AnyTensor): View {
  const block = currentBlock('A tensor');
  const { memory, address } = LocalTensor.is(tensor) ? tensor.viewInPlace(block, '', '', 0) : tensor.view(block, '', 0);
  return viewOf(memory, address, tensor.dtype, 1);
}

/** `load` makes the access. By default it is GetValue. */
export function readElement(tensor: AnyTensor, load = (): number => tensor.GetValue(0)): Uint8Array {
  load();
  return bytesOf(firstOf(tensor));
}

/** `store` makes the access. By default it is SetValue. */
export function writeElement(
  tensor: AnyTensor,
  bytes: Uint8Array,
  store = (value: number): void => tensor.SetValue(0, value),
): void {
  store(CODECS[tensor.dtype].get(dataViewOf(bytes), 0));
  const { memory, address } = firstOf(tensor);
  memory.write(address, bytes.length, bytes, 0);
}

function throughPointer<T>(element: AnyTensor, access: () => T): T {
  const { core } = currentBlock('A pointer');
  core.isAccessRaw = !blockObjects('A pointer').isReferenced(firstOf(element));
  const result = access();
  core.isAccessRaw = false;
  return result;
}

const WORDS: readonly DType[] = ['uint64', 'uint32', 'uint16', 'uint8'];

/** Device memory that kernels reach through plain pointers. */
export abstract class DeviceRegion implements Region {
  abstract readonly bytes: number;
  /** "x", or "UB". */
  abstract readonly name: string;

  /** The elements from a byte offset, which is a multiple of their size. */
  protected abstract tensorAt(block: Block, offset: number, dtype: DType): AnyTensor;

  read(offset: number, length: number, dtype: DType | undefined): Uint8Array {
    return concatenate(
      this.#elements(offset, length, dtype).map((element) => throughPointer(element, () => readElement(element))),
    );
  }

  write(offset: number, bytes: Uint8Array, dtype: DType | undefined): void {
    this.#elements(offset, bytes.length, dtype).forEach((element, i) => {
      const width = BYTES[element.dtype];
      throughPointer(element, () => writeElement(element, bytes.subarray(i * width, (i + 1) * width)));
    });
  }

  /** A run of plain bytes, as in a copy of a struct, goes in the widest words that fit. */
  #elements(offset: number, length: number, given: DType | undefined): AnyTensor[] {
    const block = ambient.core;
    if (!(block instanceof Block)) {
      throw fault(
        'wrong-memory',
        `Host code uses a pointer into ${this.name}, which is device memory. Copy the data with aclrtMemcpy.`,
      );
    }
    const dtype = given ?? WORDS.find((word) => offset % BYTES[word] === 0 && length % BYTES[word] === 0)!;
    const width = BYTES[dtype];
    if (offset % width !== 0) {
      throw block.core.fault(
        'misaligned',
        `A value of ${width} bytes cannot lie at byte ${offset} of ${this.name}. Use a multiple of ${width}.`,
      );
    }
    return Array.from({ length: length / width }, (_, i) => this.tensorAt(block, offset + i * width, dtype));
  }
}

/** One buffer in a core's memory. Each core sees its own at the same addresses. */
export class UbRegion extends DeviceRegion {
  readonly name: string;
  readonly bytes: number;
  readonly #buffer: Pick<Buffer, 'space' | 'start' | 'end' | 'sizedBy' | 'site'>;

  constructor({ space, start, end, sizedBy, site }: Buffer) {
    super();
    this.name = `a buffer in ${space}`;
    this.bytes = end - start;
    this.#buffer = { space, start, end, sizedBy, site };
  }

  tensorAt(block: Block, offset: number, dtype: DType): LocalTensor {
    return new LocalTensor(dtype, { ...this.#buffer, block }, this.#buffer.start + offset);
  }
}
