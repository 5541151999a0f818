// AssemblyScript. WebAssembly has no half type, so halves widen to float, and round back once. That is exact for +, -,
// ×, ÷ and √, because float has more than twice the digits of half, plus two.
//
// Nothing here branches on a value or makes a subnormal float. Real data mixes normal and subnormal halves at random,
// and either would make it several times slower.

// These are addresses. V8 would build a vector constant anew in each pass of a loop, which takes longer than a load.
const HALF_EXPONENT_PADDING = memory.data<u32>([0x7000_7000]);
const SCALED_SMALLEST_NORMAL = memory.data<u32>([225 << 23]);
const HALF_SIGN = memory.data<u32>([0x8000_8000]);
const UPPER_BITS_OF_SCALE = memory.data<u32>([0x0780_0780]);
const FLOAT_EXPONENT = memory.data<u32>([0x7f80_0000]);
const SMALLEST_NORMAL = memory.data<u32>([113 << 23]);
const FLOAT_MAGNITUDE = memory.data<u32>([0x7fff_ffff]);
const DROPPED_PLACES = memory.data<u32>([13 << 23]);
const WEIGHTS = memory.data<u32>([0x0008_0001]);
const EXCESS_EXPONENT = memory.data<u32>([126 << 10]);
const HALF_INFINITY = memory.data<u32>([0x7c00_7c00]);
const HALF_NAN = memory.data<u32>([0x7e00_7e00]);
const FLOAT_NAN = memory.data<u32>([0x7fc0_0000]);

function splat(constant: usize): v128 {
  return v128.load32_splat(constant);
}

export function magnitudeOf(halves: v128): v128 {
  return v128.andnot(halves, splat(HALF_SIGN));
}

/** A mask, for eight halves that have no sign. */
export function areNaN(magnitudes: v128): v128 {
  return i16x8.gt_s(magnitudes, splat(HALF_INFINITY));
}

/** Puts the one bit pattern for NaN in the lanes of a mask. */
export function withNaN(halves: v128, mask: v128): v128 {
  return v128.bitselect(splat(HALF_NAN), halves, mask);
}

/** Four 32-bit lanes from their lower and upper 16 bits, which are the first or the last four lanes of each. */
function joined(lower: v128, upper: v128, isLast: boolean): v128 {
  return isLast
    ? v128.shuffle<u16>(lower, upper, 4, 12, 5, 13, 6, 14, 7, 15)
    : v128.shuffle<u16>(lower, upper, 0, 8, 1, 9, 2, 10, 3, 11);
}

/** The first or the last four of eight halves, as floats. */
export function widenFour(halves: v128, isLast: boolean): v128 {
  // With its exponent's three new bits set, a half's magnitude is 2^112 times too large, and infinity stays infinity.
  const scaled = joined(i16x8.shl(halves, 13), v128.or(i16x8.shr_u(halves, 3), splat(HALF_EXPONENT_PADDING)), isLast);
  // A subnormal has been given a leading 1 and too low an exponent. This mends both, and makes any other half larger.
  const mended = f32x4.sub(f32x4.add(scaled, scaled), splat(SCALED_SMALLEST_NORMAL));
  const signedScale = v128.or(v128.and(halves, splat(HALF_SIGN)), splat(UPPER_BITS_OF_SCALE));
  return f32x4.mul(i32x4.min_s(scaled, mended), joined(i16x8.splat(0), signedScale, isLast));
}

/** The bits of four floats' magnitudes as halves, rounded to nearest even. They are 0x7c00 or more for an overflow. */
function roundedBits(value: v128): v128 {
  const exponent = i32x4.max_s(v128.and(value, splat(FLOAT_EXPONENT)), splat(SMALLEST_NORMAL));
  // Adding a power of two 13 places up leaves the rounded significand in the lower 16 bits of the sum.
  const sum = f32x4.add(v128.and(value, splat(FLOAT_MAGNITUDE)), i32x4.add(exponent, splat(DROPPED_PLACES)));
  // The upper 16 bits have the exponent, and 8 times them is where a half keeps it.
  return i32x4.sub(i32x4.dot_i16x8_s(sum, splat(WEIGHTS)), splat(EXCESS_EXPONENT));
}

/** Eight floats as halves. */
export function narrowEight(first: v128, last: v128): v128 {
  const magnitude = i16x8.min_s(i16x8.narrow_i32x4_s(roundedBits(first), roundedBits(last)), splat(HALF_INFINITY));
  const sign = v128.and(i16x8.narrow_i32x4_s(first, last), splat(HALF_SIGN));
  return withNaN(v128.or(magnitude, sign), i16x8.narrow_i32x4_s(f32x4.ne(first, first), f32x4.ne(last, last)));
}

/** Four halves, each in the low bits of a 32-bit lane, as floats. */
export function widen(half: v128): v128 {
  return widenFour(i16x8.narrow_i32x4_u(half, half), false);
}

/** Four floats as halves, each in the low bits of a 32-bit lane. */
export function narrow(value: v128): v128 {
  return i32x4.extend_low_i16x8_u(narrowEight(value, value));
}

/** `count` halves at `src` to floats at `dst`. */
export function widenAll(dst: usize, src: usize, count: usize): void {
  for (let at: usize = 0; at < count << 1; at += 16) {
    const halves = v128.load(src + at);
    v128.store(dst + (at << 1), widenFour(halves, false));
    v128.store(dst + (at << 1), widenFour(halves, true), 16);
  }
}

/** `count` floats at `src` to halves at `dst`. */
export function narrowAll(dst: usize, src: usize, count: usize): void {
  for (let at: usize = 0; at < count << 1; at += 16) {
    const floats = src + (at << 1);
    v128.store(dst + at, narrowEight(v128.load(floats), v128.load(floats, 16)));
  }
}

/** Four floats with one bit pattern for NaN, as `narrow` gives for halves. */
export function canonical(x: v128): v128 {
  return v128.bitselect(x, splat(FLOAT_NAN), f32x4.eq(x, x));
}
