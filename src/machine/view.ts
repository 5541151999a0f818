// An instruction's operand: which elements of which memory. Masks and strides are folded into its layout.
import { decode, encode } from '../numeric/codec.ts';
import { BYTES, type DType } from '../numeric/dtype.ts';
import type { Memory } from './memory.ts';
import { RangeMap } from './range-map.ts';

/** 'bit' is one lane of a comparison mask. Two of 'int4' share a byte, with the even one in its low half. */
export type ElementType = DType | 'bit' | 'int4';

/** `count` adjacent elements, `offset` bytes into a period. */
export interface Stretch {
  readonly offset: number;
  readonly count: number;
}

/** A pattern that repeats every `stride` bytes. Its stretches hold `period` elements in all, and may coincide. */
export interface Layout {
  readonly period: number;
  readonly stride: number;
  readonly stretches: readonly Stretch[];
}

export interface View {
  readonly memory: Memory;
  readonly address: number;
  readonly dtype: ElementType;
  /** A whole number of periods, where there is a layout. */
  readonly count: number;
  /** Without one, the elements are adjacent. */
  readonly layout: Layout | undefined;
  /** For shared memory: its copies go past the cache in front of that memory. */
  readonly bypassesCache?: boolean;
}

export function widthOf(dtype: ElementType): number {
  return dtype === 'bit' ? 1 / 8 : dtype === 'int4' ? 1 / 2 : BYTES[dtype];
}

export function viewOf(memory: Memory, address: number, dtype: ElementType, count: number, layout?: Layout): View {
  return { memory, address, dtype, count, layout };
}

/** `count` elements from `first` on. With a layout, both are whole periods. */
export function partOf({ memory, address, dtype, layout }: View, first: number, count: number): View {
  const offset = layout ? (first / layout.period) * layout.stride : first * widthOf(dtype);
  return viewOf(memory, address + offset, dtype, count, layout);
}

/** Rows of `length` elements whose starts are `stride` bytes apart. */
export function rows(length: number, stride: number): Layout {
  return { period: length, stride, stretches: [{ offset: 0, count: length }] };
}

/** `count` things whose starts are `stride` bytes apart. */
export type Axis = readonly [count: number, stride: number];

/** Runs of `length` elements that repeat along each axis in turn, the fastest first. */
export function grid(length: number, ...axes: readonly Axis[]): Layout | undefined {
  let layout: Layout | undefined;
  let repeats = 1;
  for (const [count, stride] of axes) {
    if (count === 1) continue;
    if (!layout) layout = rows(length, stride);
    else if (stride !== repeats * layout.stride) {
      const stretches: Stretch[] = [];
      for (let i = 0; i < repeats; i++) {
        for (const each of layout.stretches) stretches.push({ ...each, offset: i * layout.stride + each.offset });
      }
      layout = { period: repeats * layout.period, stride, stretches };
      repeats = 1;
    }
    repeats *= count;
  }
  return layout;
}

/** Whether each element follows the one before it. */
export function isUnbroken({ layout, dtype, count }: View): boolean {
  if (!layout) return true;
  return layout.stretches.length === 1 && (count === layout.period || layout.stride === layout.period * widthOf(dtype));
}

/** The address of the first element. */
export function startOf({ address, layout }: View): number {
  return layout ? address + layout.stretches[0].offset : address;
}

/** `first` is the index of the range's first element. */
type VisitRange = (start: number, end: number, first: number) => void;

/** Visits each range of adjacent elements, in element order. */
export function forEachRange(view: View, visit: VisitRange): void {
  if (view.count === 0) return;
  if (isUnbroken(view)) visit(startOf(view), endOf(view), 0);
  else forEachInLayout(view, view.layout!, visit);
}

function forEachInLayout({ address, count, dtype }: View, layout: Layout, visit: VisitRange): void {
  const width = widthOf(dtype);
  let start = address + layout.stretches[0].offset;
  let end = start;
  let first = 0;
  for (let base = address, index = 0; index < count; base += layout.stride) {
    for (const stretch of layout.stretches) {
      if (base + stretch.offset !== end) {
        visit(start, end, first);
        start = end = base + stretch.offset;
        first = index;
      }
      end += stretch.count * width;
      index += stretch.count;
    }
  }
  visit(start, end, first);
}

export function addressOf({ address, dtype, layout }: View, index: number): number {
  if (!layout) return address + index * widthOf(dtype);
  let within = index % layout.period;
  let i = 0;
  while (within >= layout.stretches[i].count) within -= layout.stretches[i++].count;
  const base = address + Math.floor(index / layout.period) * layout.stride;
  return base + layout.stretches[i].offset + within * widthOf(dtype);
}

/** The address after the view's last byte. Strides and offsets are never negative. */
export function endOf({ address, dtype, count, layout }: View): number {
  const width = widthOf(dtype);
  if (!layout || count === 0) return address + count * width;
  let reach = 0;
  for (const stretch of layout.stretches) reach = Math.max(reach, stretch.offset + stretch.count * width);
  return address + (count / layout.period - 1) * layout.stride + reach;
}

/** Whether the spans from first to last byte meet. */
export function spansMeet(a: View, b: View): boolean {
  return a.memory === b.memory && a.count > 0 && b.count > 0 && a.address < endOf(b) && b.address < endOf(a);
}

/** Whether any byte is in both. Views that interleave meet, and share none. */
export function shareBytes(a: View, b: View): boolean {
  if (!spansMeet(a, b)) return false;
  const covered = new RangeMap<true | undefined>(undefined);
  forEachRange(a, (from, to) => covered.set(from, to, true));
  let shared = false;
  forEachRange(b, (from, to) => (shared ||= !!covered.find(from, to)));
  return shared;
}

export function gather(view: View, into: Uint8Array, at: number): void {
  const width = widthOf(view.dtype);
  forEachRange(view, (start, end, first) => view.memory.read(start, end - start, into, at + first * width));
}

export function scatter(view: View, from: Uint8Array, at: number): void {
  const width = widthOf(view.dtype);
  forEachRange(view, (start, end, first) => view.memory.write(start, end - start, from, at + first * width));
}

export function bytesOf(view: View): Uint8Array {
  const bytes = new Uint8Array(view.count * widthOf(view.dtype));
  gather(view, bytes, 0);
  return bytes;
}

/** Allocating an array costs more than copying a tile, so tiles all pass through this one. */
const IN_TRANSIT = new Uint8Array(2 ** 16);

/** The views may overlap: all of `src` is read first. */
export function copyBytes(dst: View, src: View): void {
  const length = src.count * widthOf(src.dtype);
  if (dst.memory !== src.memory && !dst.layout && !src.layout && dst.count * widthOf(dst.dtype) === length) {
    return dst.memory.write(dst.address, length, src.memory, src.address);
  }
  const bytes = length <= IN_TRANSIT.length ? IN_TRANSIT : new Uint8Array(length);
  gather(src, bytes, 0);
  scatter(dst, bytes, 0);
}

export function readValues(view: View): Float64Array {
  const { memory, dtype, count } = view;
  if (dtype !== 'bit' && dtype !== 'int4') return decode(bytesOf(view), dtype);
  return new Float64Array(count).map((_, i) => memory.get(addressOf(view, i), dtype));
}

/** Converts each value as C does. */
export function writeValues(view: View, valueAt: (index: number) => number): void {
  const { memory, dtype, count } = view;
  if (dtype !== 'bit' && dtype !== 'int4') return scatter(view, encode(count, dtype, valueAt), 0);
  for (let i = 0; i < count; i++) memory.set(addressOf(view, i), dtype, valueAt(i));
}
