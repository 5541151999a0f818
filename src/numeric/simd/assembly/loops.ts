// AssemblyScript. Each loop may run on to the next multiple of 8 elements, so the caller leaves room. The destination
// may be a source of the same type.
import { Lanes, Operation } from '../operations';
import { areNaN, canonical, magnitudeOf, narrowAll, narrowEight, widenAll, widenFour, withNaN } from './half';

function apply(operation: Operation, a: v128, b: v128): v128 {
  if (operation === Operation.Mul) return f32x4.mul(a, b);
  if (operation === Operation.Add) return f32x4.add(a, b);
  if (operation === Operation.Sub) return f32x4.sub(a, b);
  if (operation === Operation.Div) return f32x4.div(a, b);
  if (operation === Operation.Min) return f32x4.min(a, b);
  if (operation === Operation.Max) return f32x4.max(a, b);
  if (operation === Operation.Abs) return f32x4.abs(a);
  if (operation === Operation.Sqrt) return f32x4.sqrt(a);
  return a;
}

/** Eight halves as integers that have the same order, and back again. */
function ordered(halves: v128): v128 {
  return v128.xor(halves, i16x8.shr_u(i16x8.shr_s(halves, 15), 1));
}

/** Min, Max and Abs round nothing, so they work on the halves' bits. */
function onHalfBits(operation: Operation, dst: usize, a: usize, b: usize, scalars: v128, count: usize): void {
  for (let at: usize = 0; at < count << 1; at += 16) {
    const x = v128.load(a + at);
    const y = b ? v128.load(b + at) : scalars;
    let result = magnitudeOf(x);
    const isNaN = areNaN(i16x8.max_s(result, magnitudeOf(y)));
    if (operation === Operation.Min) result = ordered(i16x8.min_s(ordered(x), ordered(y)));
    else if (operation === Operation.Max) result = ordered(i16x8.max_s(ordered(x), ordered(y)));
    v128.store(dst + at, withNaN(result, isNaN));
  }
}

/** dst = a ∘ b on halves. Where `b` is 0, `scalar` takes its place, and is a half's value. */
function onHalves(operation: Operation, dst: usize, a: usize, b: usize, scalar: f32, count: usize): void {
  if (operation === Operation.Min || operation === Operation.Max || operation === Operation.Abs) {
    return onHalfBits(operation, dst, a, b, narrowEight(f32x4.splat(scalar), f32x4.splat(scalar)), count);
  }
  for (let at: usize = 0; at < count << 1; at += 16) {
    let first = f32x4.splat(scalar);
    let last = first;
    if (b) {
      const y = v128.load(b + at);
      first = widenFour(y, false);
      last = widenFour(y, true);
    }
    const x = v128.load(a + at);
    first = apply(operation, widenFour(x, false), first);
    last = apply(operation, widenFour(x, true), last);
    v128.store(dst + at, narrowEight(first, last));
  }
}

/** The same on floats. */
function onFloats(operation: Operation, dst: usize, a: usize, b: usize, scalar: f32, count: usize): void {
  for (let at: usize = 0; at < count << 2; at += 16) {
    const y = b ? v128.load(b + at) : f32x4.splat(scalar);
    v128.store(dst + at, canonical(apply(operation, v128.load(a + at), y)));
  }
}

/** dst = a ∘ b. */
export function binary(operation: Operation, lanes: Lanes, dst: usize, a: usize, b: usize, count: usize): void {
  if (lanes === Lanes.Half) onHalves(operation, dst, a, b, 0, count);
  else onFloats(operation, dst, a, b, 0, count);
}

/** dst = a ∘ scalar, or a function of a alone. Only Copy changes the type, and Exp and Ln take only floats. */
export function unary(
  operation: Operation,
  to: Lanes,
  from: Lanes,
  dst: usize,
  a: usize,
  scalar: f32,
  count: usize,
): void {
  if (from === Lanes.Half) {
    if (to === Lanes.Half) return onHalves(operation, dst, a, 0, scalar, count);
    widenAll(dst, a, count);
    a = dst;
  } else if (to === Lanes.Half) return narrowAll(dst, a, count);
  if (operation === Operation.Exp || operation === Operation.Ln) {
    for (let at: usize = 0; at < count << 2; at += 4) {
      const value = <f64>load<f32>(a + at);
      store<f32>(dst + at, <f32>(operation === Operation.Exp ? Math.exp(value) : Math.log(value)));
    }
    a = dst;
  }
  onFloats(operation, dst, a, 0, scalar, count);
}

/** dst = table[a], for any function of one 16-bit value. */
export function lookUp(table: usize, dst: usize, a: usize, count: usize): void {
  for (let at: usize = 0; at < count << 1; at += 4) {
    store<u16>(dst + at, load<u16>(table + ((<usize>load<u16>(a + at)) << 1)));
    store<u16>(dst + at, load<u16>(table + ((<usize>load<u16>(a + at, 2)) << 1)), 2);
  }
}

/** Replaces subnormals by a zero of their sign. */
export function flush(lanes: Lanes, array: usize, count: usize): void {
  const half = lanes === Lanes.Half;
  const exponent = half ? i16x8.splat(0x7c00) : i32x4.splat(0x7f800000);
  const magnitude = half ? i16x8.splat(0x7fff) : i32x4.splat(0x7fffffff);
  for (let at: usize = 0; at < count << (half ? 1 : 2); at += 16) {
    const x = v128.load(array + at);
    const bits = v128.and(x, exponent);
    const tiny = half ? i16x8.eq(bits, i16x8.splat(0)) : i32x4.eq(bits, i32x4.splat(0));
    v128.store(array + at, v128.andnot(x, v128.and(tiny, magnitude)));
  }
}

/** Replaces infinite halves by ±65504, and NaN by 0. */
export function saturate(array: usize, count: usize): void {
  const infinity = i16x8.splat(0x7c00);
  for (let at: usize = 0; at < count << 1; at += 16) {
    const x = v128.load(array + at);
    const magnitude = v128.and(x, i16x8.splat(0x7fff));
    v128.store(array + at, v128.andnot(i16x8.add(x, i16x8.eq(magnitude, infinity)), i16x8.gt_s(magnitude, infinity)));
  }
}

export function log(x: f64): f64 {
  return Math.log(x);
}

/** Where the module's own data ends. */
export function heapBase(): usize {
  return __heap_base;
}
