// The two ways to say which elements a vector call works on: a count, or a mask with repeats and strides.
import { viewOf, widthOf, type ElementType, type Layout, type Stretch, type View } from '../../../machine/view.ts';
import { checkInteger } from '../../../numeric/arguments.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES, REPEAT_BYTES } from '../cost.ts';
import { LocalTensor } from './local-tensor.ts';
import {
  activeLanes,
  checkRepeats,
  firstLanes,
  repeatsOfCount,
  setsMask,
  takeRepeats,
  usesOwnCount,
  type MaskArguments,
  type Repeats,
} from './mask-register.ts';
import { checkField, fitsField, structOf, UINT16_MAX, UINT8_MAX } from './parameters.ts';
import { remembered } from './remembered.ts';

export type { Mask, MaskOptions } from './mask-register.ts';

/** Strides in 32-byte blocks: from block to block (default 1), and from repeat to repeat (default 8). */
export type UnaryRepeatParams =
  { dstBlkStride?: number; srcBlkStride?: number; dstRepStride?: number; srcRepStride?: number } | readonly number[];

/** Strides in 32-byte blocks: from block to block (default 1), and from repeat to repeat (default 8). */
export type BinaryRepeatParams =
  | {
      dstBlkStride?: number;
      src0BlkStride?: number;
      src1BlkStride?: number;
      dstRepStride?: number;
      src0RepStride?: number;
      src1RepStride?: number;
    }
  | readonly number[];

/** @internal `offsetOf` gives a lane's byte offset in its repeat. */
export function laneLayout(
  lanes: readonly number[],
  width: number,
  stride: number,
  offsetOf: (lane: number) => number,
): Layout {
  const stretches: { -readonly [K in keyof Stretch]: number }[] = [];
  for (const lane of lanes) {
    const last = stretches.at(-1);
    if (last && last.offset + last.count * width === offsetOf(lane)) last.count++;
    else stretches.push({ offset: offsetOf(lane), count: 1 });
  }
  return { period: lanes.length, stride, stretches };
}

/** @internal `placeOf` gives a lane's byte offset in a repeat whose blocks follow each other. */
export function stridedLayout(
  lanes: readonly number[],
  width: number,
  blockStride: number,
  repeatStride: number,
  placeOf: (lane: number) => number = (lane) => lane * width,
): Layout {
  const offsetOf = (lane: number): number =>
    Math.floor(placeOf(lane) / BLOCK_BYTES) * blockStride * BLOCK_BYTES + (placeOf(lane) % BLOCK_BYTES);
  return laneLayout(lanes, width, repeatStride * BLOCK_BYTES, offsetOf);
}

/** Every stride is below this. */
const STRIDES = UINT16_MAX + 1;

/** By lanes, by width, and then by `blockStride · STRIDES + repeatStride`. */
const layoutsOf = remembered((lanes: readonly number[]) =>
  remembered((width: number) =>
    remembered((strides: number) => stridedLayout(lanes, width, Math.floor(strides / STRIDES), strides % STRIDES)),
  ),
);

/** The fields of `params`: each role's block stride, and then each one's repeat stride. */
const strideKeysOf = remembered((roles: readonly string[]) =>
  ['BlkStride', 'RepStride'].flatMap((kind) => roles.map((role) => role + kind)),
);

/** @internal A call has either `count`, or `mask`, `repeatTime` and `params`. */
export interface ExtentArguments extends MaskArguments {
  readonly count?: number;
  readonly params?: object;
  /** The instruction neither writes the mask register nor heeds it. */
  readonly ignoresRegister?: boolean;
  /** The count form's operands have the mask form's default strides, and so need not be contiguous. */
  readonly isStrided?: boolean;
}

/** @internal In counter mode the last repeat may be short. Such an operand is one long period, and has these two parts. */
export interface Operand extends View {
  readonly parts?: readonly [whole: View, tail: View];
}

/** Undefined for a plain count. */
function repeatsOf(call: ExtentArguments, lanes: number): Repeats | undefined {
  const { block, name, mask, count, ignoresRegister } = call;
  if (mask === undefined && usesOwnCount(call)) {
    if (!ignoresRegister) block.restoreMask(name);
    return call.isStrided ? repeatsOfCount(checkInteger(count, `${name}'s count`), lanes) : undefined;
  }
  if (!ignoresRegister) return takeRepeats(call, lanes);
  const active = setsMask(call) ? activeLanes(block, name, mask, lanes) : firstLanes(lanes);
  return { active, repeats: checkRepeats(block, name, call.repeatTime), tail: 0 };
}

/** @internal The operands of one vector call. Making it does to the mask register what the call does. */
export class Extent {
  readonly count: number;
  /** Elements in a full repeat. */
  readonly lanes: number;
  readonly #block: Block;
  readonly #call: string;
  readonly #repeats: Repeats | undefined;
  readonly #roles: readonly string[];
  readonly #strides: Partial<Record<string, unknown>> | undefined;

  /** `roles` are the operands that `params` has strides for. */
  constructor(call: ExtentArguments, widest: number, roles: readonly string[]) {
    this.#block = call.block;
    this.#call = call.name;
    this.#roles = roles;
    this.lanes = REPEAT_BYTES / widest;
    this.#repeats = repeatsOf(call, this.lanes);
    if (!this.#repeats) {
      this.count = checkInteger(call.count, `${call.name}'s count`);
      return;
    }
    const { active, repeats, tail } = this.#repeats;
    this.count = active.length * repeats + tail;
    this.#strides = structOf(call.params ?? [], `${call.name}'s params`, strideKeysOf(roles));
  }

  /** The lane of an operand's element. */
  laneOf(index: number): number {
    const active = this.#repeats?.active;
    return active ? active[index % active.length] : index % this.lanes;
  }

  /** `placeOf` is as for `stridedLayout`. */
  view(tensor: LocalTensor, role: string, dtype: ElementType = tensor.dtype, placeOf?: (lane: number) => number): View {
    if (!this.#repeats) return tensor.view(this.#block, this.#call, role, this.count, undefined, dtype);
    const { active, tail } = this.#repeats;
    if (tail > 0) return this.#viewInParts(tensor, role, dtype, placeOf);
    return tensor.view(this.#block, this.#call, role, this.count, this.#layoutOf(active, dtype, role, placeOf), dtype);
  }

  #viewInParts(tensor: LocalTensor, role: string, dtype: ElementType, placeOf?: (lane: number) => number): View {
    return this.#operand(
      (lanes) => this.#layoutOf(lanes, dtype, role, placeOf),
      (layout) => tensor.view(this.#block, this.#call, role, this.count, layout, dtype),
    );
  }

  /** What `view` or `bits` gave, on a chip that ignores the call's mask. */
  withoutMask(view: View, tensor: LocalTensor, role: string): View {
    if (!this.#repeats) return view;
    const layout = this.#layoutOf(firstLanes(this.lanes), view.dtype, role);
    const reason = 'ignores the mask and works on whole repeats';
    return tensor.widen(view, this.lanes * this.#repeats.repeats, layout, `${this.#call}'s ${role}`, reason);
  }

  /** The bits that `bits` leaves out, for the lanes that the mask switches off. Undefined if there are none. */
  maskedBits(bits: View, tensor: LocalTensor, role: string): View | undefined {
    const idle = firstLanes(this.lanes).filter((lane) => this.#repeats?.active.includes(lane) === false);
    if (idle.length === 0 || this.count === 0) return undefined;
    const [layout, reason] = [this.#layoutOf(idle, 'bit', role), 'writes a bit for every lane'];
    return tensor.widen(bits, idle.length * this.#repeats!.repeats, layout, `${this.#call}'s ${role}`, reason);
  }

  /** One bit for each lane, repeat after repeat. They lie in a tensor, or from the start of a view on. */
  bits(place: LocalTensor | View, role: string, sameEachRepeat: boolean = false): View {
    const viewWith = (layout?: Layout): View =>
      LocalTensor.is(place)
        ? place.view(this.#block, this.#call, role, this.count, layout, 'bit')
        : viewOf(place.memory, place.address, 'bit', this.count, layout);
    if (this.#repeats) {
      const stride = sameEachRepeat ? 0 : this.lanes / 8;
      return this.#operand((lanes) => ({ ...this.#layoutOf(lanes, 'bit', role), stride }), viewWith);
    }
    if (!sameEachRepeat) return viewWith();
    const stretches = Array.from({ length: Math.ceil(this.count / this.lanes) }, (_, repeat) => ({
      offset: 0,
      count: Math.min(this.lanes, this.count - repeat * this.lanes),
    }));
    return viewWith({ period: this.count, stride: 0, stretches });
  }

  #operand(layoutOf: (lanes: readonly number[]) => Layout, viewWith: (layout: Layout) => View): Operand {
    const { active, repeats, tail } = this.#repeats!;
    const whole = layoutOf(active);
    if (tail === 0) return viewWith(whole);
    const last = layoutOf(firstLanes(tail));
    const stretches = Array.from({ length: repeats + 1 }, (_, repeat) =>
      (repeat < repeats ? whole : last).stretches.map(({ offset, count }) => ({
        offset: repeat * whole.stride + offset,
        count,
      })),
    ).flat();
    const view = viewWith({ period: this.count, stride: 0, stretches });
    const { memory, address, dtype } = view;
    const parts = [
      viewOf(memory, address, dtype, this.count - tail, whole),
      viewOf(memory, address + repeats * whole.stride, dtype, tail, last),
    ] as const;
    return { ...view, parts };
  }

  #layoutOf(lanes: readonly number[], dtype: ElementType, role: string, placeOf?: (lane: number) => number): Layout {
    const width = widthOf(dtype);
    if (dtype === 'bit') return laneLayout(lanes, width, this.lanes * width, (lane) => lane * width);
    const at = this.#roles.indexOf(role);
    const keys = strideKeysOf(this.#roles);
    const blockStride = at < 0 ? 1 : this.#stride(keys[at], 1, UINT16_MAX);
    const repeatStride = at < 0 ? 8 : this.#stride(keys[this.#roles.length + at], 8, UINT8_MAX);
    if (placeOf) return stridedLayout(lanes, width, blockStride, repeatStride, placeOf);
    return layoutsOf(lanes)(width)(blockStride * STRIDES + repeatStride);
  }

  #stride(key: string, contiguous: number, most: number): number {
    const stride = this.#strides![key] ?? contiguous;
    return fitsField(stride, most) ? stride : checkField(this.#block, stride, `${this.#call}'s ${key}`, most);
  }
}
