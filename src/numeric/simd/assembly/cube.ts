// AssemblyScript. Matrix products on operands in fractals: 16 rows of 32 bytes, where a row runs along the summed axis.
// Every product is exact in float64, so one loop serves all the types.
import { Factor } from '../operations';
import { canonical, narrowAll, widenAll } from './half';

export { narrowAll };

export function heapBase(): usize {
  return __heap_base;
}

/** Fills `dst` with `count` pieces of `size` bytes: 32, or at most 8. `table` has each one's offset from `src`. */
export function pick(dst: usize, src: usize, table: usize, count: usize, size: usize): void {
  const end = table + (count << 2);
  if (size === 32) {
    for (; table < end; table += 4, dst += 32) {
      const at = src + load<i32>(table);
      v128.store(dst, v128.load(at));
      v128.store(dst, v128.load(at, 16), 16);
    }
  } else {
    // What is written past a piece is overwritten by the next.
    for (; table < end; table += 4, dst += size) store<u64>(dst, load<u64>(src + load<i32>(table)));
  }
}

/** `count` elements at `src` to floats at `dst`. */
export function toFloats(factor: Factor, dst: usize, src: usize, count: usize): void {
  if (factor === Factor.Half) return widenAll(dst, src, count);
  if (factor === Factor.Float) return memory.copy(dst, src, count << 2);
  for (let i: usize = 0; i < count; i += 4) {
    let floats: v128;
    if (factor === Factor.Bfloat) floats = i32x4.shl(v128.load16x4_u(src + (i << 1)), 16);
    else if (factor === Factor.Int8) {
      floats = f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(v128.load8x8_s(src + i)));
    } else {
      const four = <i32>load<u16>(src + (i >> 1));
      floats = f32x4.convert_i32x4_s(i32x4.shr_s(i32x4(four << 28, four << 24, four << 20, four << 16), 28));
    }
    v128.store(dst + (i << 2), floats);
  }
}

/** Floats without their last `dropped` bits, to nearest. A tie goes to even, or else towards zero. */
function shortened(floats: v128, dropped: i32, tiesToEven: bool): v128 {
  const odd = v128.and(i32x4.shr_u(floats, dropped), i32x4.splat(tiesToEven ? 1 : 0));
  const raised = i32x4.add(i32x4.add(floats, odd), i32x4.splat((1 << (dropped - 1)) - 1));
  return v128.bitselect(
    v128.and(raised, i32x4.splat(-1 << dropped)),
    i32x4.splat(0x7fc00000),
    f32x4.eq(floats, floats),
  );
}

export function shorten(array: usize, count: usize, dropped: i32, tiesToEven: bool): void {
  for (let at = array; at < array + (count << 2); at += 16) {
    v128.store(at, shortened(v128.load(at), dropped, tiesToEven));
  }
}

/** `count` floats at `src` to bfloat16 at `dst`, to nearest even. */
export function toBfloats(dst: usize, src: usize, count: usize): void {
  for (let i: usize = 0; i < count; i += 4) {
    const upper = i32x4.shr_u(shortened(v128.load(src + (i << 2)), 16, true), 16);
    v128.store64_lane(dst + (i << 1), i16x8.narrow_i32x4_u(upper, upper), 0);
  }
}

/**
 * Lays floats out for `multiply`: as float64, in panels of four rows, where the four values at each k lie together.
 * A fractal's row has `group` elements. The next fractal down is `down` elements on, and the next along k `along`.
 */
export function pack(dst: usize, src: usize, rows: usize, k: usize, group: usize, down: usize, along: usize): void {
  const row = group << 2;
  for (let i: usize = 0; i < rows; i += 4) {
    let fractal = src + (((i >> 4) * down) << 2) + (i & 15) * row;
    for (let p: usize = 0; p < k; p += group, fractal += along << 2) {
      const end = fractal + (min(group, k - p) << 2);
      // Two values of k at a time. An odd k's spare one is overwritten by the next panel, or lies past the last.
      for (let at = fractal; at < end; at += 8) {
        const upper = v128.shuffle<f32>(v128.load64_zero(at), v128.load64_zero(at + row), 0, 4, 1, 5);
        const lower = v128.shuffle<f32>(v128.load64_zero(at + 2 * row), v128.load64_zero(at + 3 * row), 0, 4, 1, 5);
        v128.store(dst, f64x2.promote_low_f32x4(upper));
        v128.store(dst, f64x2.promote_low_f32x4(lower), 16);
        v128.store(dst, f64x2.promote_low_f32x4(v128.shuffle<f32>(upper, upper, 2, 3, 2, 3)), 32);
        v128.store(dst, f64x2.promote_low_f32x4(v128.shuffle<f32>(lower, lower, 2, 3, 2, 3)), 48);
        dst += min<usize>(end - at, 8) << 3;
      }
    }
  }
}

/** Two sums as float64. */
function start(at: usize, isFloat: bool): v128 {
  const two = v128.load64_zero(at);
  return isFloat ? f64x2.promote_low_f32x4(two) : f64x2.convert_low_i32x4_s(two);
}

function finish(at: usize, sums: v128, isFloat: bool): void {
  v128.store64_lane(at, isFloat ? f32x4.demote_f64x2_zero(sums) : i32x4.trunc_sat_f64x2_s_zero(sums), 0);
}

function rounded(sums: v128): v128 {
  return f64x2.promote_low_f32x4(f32x4.demote_f64x2_zero(sums));
}

/** Adds the terms from `a` to `end` to a tile of 4×4 sums, whose rows are 64 bytes apart. A group has `bytes` of `a`. */
function addTerms(c: usize, a: usize, end: usize, b: usize, bytes: usize, isFloat: bool): void {
  let s0 = start(c, isFloat);
  let s1 = start(c + 8, isFloat);
  let s2 = start(c + 64, isFloat);
  let s3 = start(c + 72, isFloat);
  let s4 = start(c + 128, isFloat);
  let s5 = start(c + 136, isFloat);
  let s6 = start(c + 192, isFloat);
  let s7 = start(c + 200, isFloat);
  while (true) {
    const stop = min(a + bytes, end);
    do {
      const left = v128.load(b);
      const right = v128.load(b, 16);
      let x = v128.load64_splat(a);
      s0 = f64x2.add(s0, f64x2.mul(x, left));
      s1 = f64x2.add(s1, f64x2.mul(x, right));
      x = v128.load64_splat(a, 8);
      s2 = f64x2.add(s2, f64x2.mul(x, left));
      s3 = f64x2.add(s3, f64x2.mul(x, right));
      x = v128.load64_splat(a, 16);
      s4 = f64x2.add(s4, f64x2.mul(x, left));
      s5 = f64x2.add(s5, f64x2.mul(x, right));
      x = v128.load64_splat(a, 24);
      s6 = f64x2.add(s6, f64x2.mul(x, left));
      s7 = f64x2.add(s7, f64x2.mul(x, right));
      a += 32;
      b += 32;
    } while (a < stop);
    if (a === end) break;
    s0 = rounded(s0);
    s1 = rounded(s1);
    s2 = rounded(s2);
    s3 = rounded(s3);
    s4 = rounded(s4);
    s5 = rounded(s5);
    s6 = rounded(s6);
    s7 = rounded(s7);
  }
  finish(c, s0, isFloat);
  finish(c + 8, s1, isFloat);
  finish(c + 64, s2, isFloat);
  finish(c + 72, s3, isFloat);
  finish(c + 128, s4, isFloat);
  finish(c + 136, s5, isFloat);
  finish(c + 192, s6, isFloat);
  finish(c + 200, s7, isFloat);
}

/**
 * Adds the product of two packed operands to `c`, whose float or int32 sums lie in strips of 16 columns. A float is
 * rounded after each `group` terms, and an int32 saturates at the end.
 */
export function multiply(
  c: usize,
  a: usize,
  b: usize,
  m: usize,
  n: usize,
  k: usize,
  group: usize,
  isFloat: bool,
): void {
  const strip = ((m + 15) & ~15) << 6;
  const panel = k << 5;
  for (let j: usize = 0; j < n; j += 4, b += panel) {
    const column = c + (j >> 4) * strip + ((j & 15) << 2);
    for (let tile = column, at = a; tile < column + (m << 6); tile += 256, at += panel) {
      addTerms(tile, at, at + panel, b, isFloat ? group << 5 : panel, isFloat);
    }
  }
  if (!isFloat) return;
  for (let at = c; at < c + ((n + 15) >> 4) * strip; at += 16) v128.store(at, canonical(v128.load(at)));
}
