// What the softmax family and the norms share. They work in float, on as much at a time as their temporary space holds.
import { mark } from '../../../../machine/marks.ts';
import { partOf, viewOf, widthOf, type Layout, type View } from '../../../../machine/view.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { issuerOf, type Issue } from '../../ascendc/library.ts';
import { registerSpace, temporarySpace, tooLittleSpace, type Caller } from '../../ascendc/temporary-space.ts';
import type { LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart, checkOverlap } from '../../ascendc/overlap.ts';
import type { Block } from '../../block.ts';
import type { RoundMode } from '../../conversion.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { convert } from '../../vector.ts';
import { runSteps, type Barriers } from '../library-steps.ts';

const FLOAT = BYTES.float32;

/** Saved programs give these calls less space than the vendor's code needs. So they report that, and keep their results. */
const GO_ON_WITHOUT_SPACE = ['SoftMax', 'LayerNorm'];

/** Where an operand holds `count` of the call's items from `first` on. `size` is the bytes of one of its elements. */
export type Placement = (first: number, count: number, size: number) => Place;
export type Place = readonly [offset: number, count: number, layout?: Layout];

/** One element for each item. */
export const EACH: Placement = (first, count, size) => [first * size, count];

/** The same elements for all items. */
export const shared =
  (count: number): Placement =>
  () => [0, count];

/** By role. One without a tensor is left out. */
export type Operands = Readonly<Record<string, readonly [LocalTensor | undefined, Placement]>>;

/** The temporary space that a call needs, in floats. */
export interface SpaceNeeded {
  readonly fixed?: number;
  readonly perItem: number;
  /** A chunk is a multiple of this many items. */
  readonly unit?: number;
}

export interface Plan extends Barriers {
  /** What the call is cut along: its rows, or for some calls its columns. */
  readonly items: number;
  /** The items in a chunk, where a tiling says so. */
  readonly split?: number;
  readonly space: SpaceNeeded;
  readonly outputs: Operands;
  readonly inputs: Operands;
  /** For an output, the inputs that it may be. */
  readonly inPlace?: Readonly<Record<string, readonly string[]>>;
  /** From float to half. By default to nearest even. */
  readonly rounding?: RoundMode;
}

function viewsOf({ block, name }: Caller, operands: Operands, items: number): [string, View][] {
  return Object.entries(operands).flatMap(([role, [tensor, placement]]): [string, View][] => {
    if (!tensor) return [];
    const [, count, layout] = placement(0, items, BYTES[tensor.dtype]);
    return [[role, tensor.view(block, name, role, count, layout)]];
  });
}

function checkOverlaps({ block, name }: Caller, plan: Plan, outputs: [string, View][], inputs: [string, View][]): void {
  outputs.forEach(([role, view], at) => {
    const mayBe = ([input]: [string, View]): boolean => !!plan.inPlace?.[role]?.includes(input);
    const shifted = inputs.filter((input) => mayBe(input) && input[1].address !== view.address);
    for (const [, source] of shifted) checkOverlap(block, name, view, [source]);
    checkApart(block, name, [role, view], [...outputs.slice(0, at), ...inputs.filter((input) => !mayBe(input))]);
  });
}

/** The space to work in. Where that is too small and the call goes on, the stand-in for registers takes its place. */
function spaceFor(caller: Caller, given: View, least: number, tiled: number): View {
  const { block, name, sharedTmpBuffer: tmp } = caller;
  const { core, profile } = block;
  const standIn = (): View => registerSpace(caller, least);
  // The chips that work in registers need less than A2's steps do, and often nothing.
  if (profile.libraryInRegisters) return given.count < least ? standIn() : given;
  if (given.count < least) {
    const error = tooLittleSpace(caller, given, least);
    if (!GO_ON_WITHOUT_SPACE.includes(name)) throw error;
    core.report({ code: 'too-little-temporary-space' }, () => error.message);
    return standIn();
  }
  // Our count can pass the vendor's by the rounding of one block.
  if (tiled - given.count >= BLOCK_BYTES) {
    core.report({ code: 'too-little-temporary-space' }, () => {
      const has = tmp ? `its sharedTmpBuffer has ${given.count}` : `the kernel leaves ${given.count} of UB free`;
      const fix = 'Give the tiling function the size that the call gets.';
      return `${name}'s tiling takes ${tiled} bytes of temporary space at a time, and ${has}. A device can write past that. ${fix}`;
    });
  }
  return given;
}

/** A call under way. */
export class Work {
  readonly block: Block;
  readonly v: Issue;
  /** The chunk in hand. */
  first: number = 0;
  count: number;
  readonly #name: string;
  readonly #plan: Plan;
  readonly #views: Map<string, View>;
  readonly #space: View;
  readonly #chunk: number;
  /** Bytes of the space that are taken now, and the most that ever were. */
  #taken: number = 0;
  #used: number = 0;

  private constructor(caller: Caller, plan: Plan) {
    const { block, name } = caller;
    [this.block, this.v, this.#name, this.#plan, this.count] = [block, issuerOf(block), name, plan, plan.items];
    const [outputs, inputs] = [plan.outputs, plan.inputs].map((operands) => viewsOf(caller, operands, plan.items));
    checkOverlaps(caller, plan, outputs, inputs);
    this.#views = new Map([...outputs, ...inputs]);

    const { fixed = 0, perItem, unit = 1 } = plan.space;
    const bytesFor = (items: number): number => FLOAT * (fixed + items * perItem);
    const given = temporarySpace(caller, Object.fromEntries(this.#views));
    const split = Math.min(plan.items, plan.split ?? 0);
    this.#space = spaceFor(caller, given, bytesFor(unit), bytesFor(split));
    const fits = perItem ? unit * Math.floor((this.#space.count / FLOAT - fixed) / perItem / unit) : Infinity;
    this.#chunk = Math.min(plan.items, fits, split || Infinity);
  }

  /** Checks the operands and the space, and runs `body` as one library call. */
  static run(caller: Caller, plan: Plan, body: (work: Work) => void): void {
    const { block, name } = caller;
    if (plan.items === 0 || !block.runs('vector', name)) return;
    const work = new Work(caller, plan);
    runSteps(caller, plan, () => {
      body(work);
      return [partOf(work.#space, 0, work.#used)];
    });
  }

  /** Each chunk takes its temporaries anew. */
  eachChunk(steps: () => void): void {
    const [taken, { items }] = [this.#taken, this.#plan];
    for (this.first = 0; this.first < items; this.first += this.#chunk) {
      this.count = Math.min(this.#chunk, items - this.first);
      steps();
      this.#taken = taken;
    }
    [this.first, this.count] = [0, items];
  }

  /** Adjacent floats of the temporary space. */
  take(count: number): View {
    const { memory, address, count: bytes } = this.#space;
    const view = viewOf(memory, address + this.#taken, 'float32', count);
    this.#used = Math.max(this.#used, (this.#taken += count * FLOAT));
    if (this.#used > bytes)
      throw new Error(`${this.#name} works past its temporary space, which is Kernelscope's fault.`);
    return view;
  }

  has(role: string): boolean {
    return this.#views.has(role);
  }

  /** An operand's share of the chunk. */
  part(role: string): View {
    const { memory, address, dtype } = this.#views.get(role)!;
    const [, placement] = this.#plan.outputs[role] ?? this.#plan.inputs[role];
    const [offset, count, layout] = placement(this.first, this.count, widthOf(dtype));
    return viewOf(memory, address + offset, dtype, count, layout);
  }

  /** Where a step can write an output: in itself if it is float, or else in `room`, which by default is newly taken. */
  target(role: string, room?: View): View {
    const part = this.part(role);
    if (part.dtype === 'float32') return part;
    return room ? viewOf(room.memory, room.address, 'float32', part.count) : this.take(part.count);
  }

  /** An input in float. Half is cast into `room`. */
  load(role: string, room?: View): View {
    const [part, wide] = [this.part(role), this.target(role, room)];
    if (part.dtype !== 'float32') convert(this.block, wide, part);
    return wide;
  }

  /** Writes an output, unless the steps have already. */
  store(role: string, values: View): void {
    const part = this.part(role);
    if (part.memory === values.memory && part.address === values.address) return;
    convert(this.block, part, values, part.dtype === 'float32' ? undefined : this.#plan.rounding);
  }

  /** For an input that the vendor's code works in. */
  spoil(role: string): void {
    const what = `the ${role} that ${this.#name} used as temporary space`;
    mark(this.part(role), { what, site: this.block.core.site, fix: 'Copy it before the call, if you need it again.' });
  }
}

/** For the calls that make one pass. */
export function runChunks(caller: Caller, plan: Plan, steps: (work: Work) => void): void {
  Work.run(caller, plan, (work) => work.eachChunk(() => steps(work)));
}
