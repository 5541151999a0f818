// How a library call issues its steps, and how an element-wise one takes them through the data in chunks.
import { partOf, spansMeet, viewOf, type View } from '../../../machine/view.ts';
import { checkChoice, checkInteger } from '../../../numeric/arguments.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { type Block } from '../block.ts';
import type { RoundMode } from '../conversion.ts';
import type { VectorName } from '../instructions.ts';
import { convert, vector } from '../vector.ts';
import type { LocalTensor } from './local-tensor.ts';
import { checkApart, checkOverlap } from './overlap.ts';
import type { Call } from './table/resolve.ts';
import { CHUNK_UNIT, chunkOf, discard, registerSpace, temporarySpace } from './temporary-space.ts';

/** Issues one instruction: `v('Muls', dst, src, 0.5)`. */
export type Issue = (name: VectorName, dst: View, ...args: (View | number)[]) => void;

export const issuerOf =
  (block: Block): Issue =>
  (name, dst, ...args) =>
    vector(block, name, dst, ...args);

/** A template flag, which is false unless it is given. */
export const checkFlag = (value: unknown, what: string): boolean => checkChoice(value ?? false, what, [true, false]);

/** An element-wise library call. */
export interface Recipe {
  /** Temporary arrays that `steps` needs. */
  readonly slices: number;
  /** Half input is cast to float, and the result is cast back. */
  readonly inFloat: boolean;
  /** The result of that has a slice of its own, and is not worked out over the first input. */
  readonly resultApart?: boolean;
  /** How it is cast back. By default, to nearest even. */
  readonly narrowing?: RoundMode;
  /** Further slices that the vendor's code makes room for, and does not touch. */
  readonly spareSlices?: number;
  /** Bytes before the first slice. */
  readonly reservedBytes?: number;
  readonly chunkUnit?: number;
  /** Runs once, with slices as long as a full chunk, and gives what it has written. */
  prepare?(space: View, slices: readonly View[]): View[];
  /** By default, the type that it works in. */
  readonly sliceType?: DType;
  readonly inRegisters?: boolean;
  /** Where half is cast to float, or the call may work in place, `dst` may be the first input. */
  steps(v: Issue, dst: View, inputs: readonly View[], slices: readonly View[]): void;
  readonly dstIsScratch?: boolean;
  /** The vendor's code has no PipeBarrier after the last step. */
  readonly lacksLastBarrier?: boolean;
}

export interface LibraryCall extends Call {
  readonly dst: LocalTensor;
  readonly sharedTmpBuffer?: LocalTensor;
  /** By default, all of the first input. */
  readonly count?: number;
  /** Some calls' name for the count. */
  readonly dataSize?: number;
}

export const countOf = (call: LibraryCall, inputs: Record<string, LocalTensor>): number =>
  checkInteger(call.count ?? call.dataSize ?? Object.values(inputs)[0].GetSize(), `${call.name}'s count`);

export function runRecipe(call: LibraryCall, recipe: Recipe, inputs: Record<string, LocalTensor>): void {
  const { block, name, constraints, dst } = call;
  const { dtype } = dst;
  const count = countOf(call, inputs);
  const to = dst.view(block, name, 'dst', count);
  const views: Record<string, View> = { dst: to };
  const sources = Object.keys(inputs).map((role) => (views[role] = inputs[role].view(block, name, role, count)));
  if (recipe.dstIsScratch && sources.some((source) => spansMeet(to, source))) {
    throw block.core.fault(
      'overlapping-operands',
      `${name} cannot run in place: it works in dst before its last read of src. Give dst a buffer of its own.`,
    );
  }
  if (constraints.inPlace) checkOverlap(block, name, to, sources);
  else checkApart(block, name, ['dst', to], Object.entries(views).slice(1));

  const { slices: own, resultApart, spareSlices = 0, reservedBytes = 0, chunkUnit = CHUNK_UNIT } = recipe;
  const widens = recipe.inFloat && dtype !== 'float32';
  const { sliceType = widens ? 'float32' : dtype } = recipe;
  const sliceCount = own + (widens ? sources.length + Number(!!resultApart) : 0);
  const elementBytes = (sliceCount + spareSlices) * BYTES[sliceType];
  const inUb = temporarySpace(call, views);
  const forOneChunk = reservedBytes + roundUp(count || 1, chunkUnit) * elementBytes;
  const space = recipe.inRegisters ? registerSpace(call, forOneChunk) : inUb;
  const chunk = elementBytes === 0 ? count : chunkOf(call, space, elementBytes, reservedBytes, chunkUnit);
  const slicesOf = (length: number): View[] => {
    const slices: View[] = [];
    for (let i = 0; i < sliceCount; i++) {
      slices.push(
        viewOf(space.memory, space.address + reservedBytes + i * chunk * BYTES[sliceType], sliceType, length),
      );
    }
    return slices;
  };

  // A forbidden overlap has been reported. Working aside, the call still gives the result that was meant.
  const isForbidden = !constraints.inPlace && sources.some((source) => spansMeet(to, source));
  const asideAt = recipe.inRegisters ? forOneChunk : 0;
  const aside = isForbidden && viewOf(block.core.memory('registers', name), asideAt, dtype, count);

  const v = issuerOf(block);
  const used = slicesOf(Math.min(chunk, count));
  const body = (): void => {
    if (recipe.prepare) used.push(...recipe.prepare(space, slicesOf(chunk)));
    for (let at = 0; at < count; at += chunk) {
      const length = Math.min(chunk, count - at);
      const result = partOf(to, at, length);
      const parts = sources.map((view) => partOf(view, at, length));
      const slices = slicesOf(length);
      const inputs = widens ? slices.slice(own, own + parts.length) : parts;
      const worked = widens ? slices.at(resultApart ? -1 : own)! : aside ? partOf(aside, 0, length) : result;
      if (widens) inputs.forEach((slice, i) => convert(block, slice, parts[i]));
      recipe.steps(v, worked, inputs, slices.slice(0, own));
      if (worked !== result) convert(block, result, worked, widens ? recipe.narrowing : undefined);
    }
  };
  block.call(name, body, recipe.lacksLastBarrier);
  for (const view of used) discard(block, name, view);
}
