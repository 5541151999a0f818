// AssemblyScript. Matrix products, four columns at a time. Each sum takes its terms in order and its bias last, so a
// result does not depend on how a matrix is cut into tiles.
import { Lanes } from '../operations';
import { canonical, narrow, widen } from './half';

/** Rows whose sums advance together, which hides the latency of each. */
const ROWS: usize = 64;
const SUMS = memory.data(64 * 16, 16);
/** Every half as a float, by its bits. Filled on first use. */
const FLOATS = memory.data(65536 * 4, 16);

/** Zero-extended. */
function bitsAt(array: usize, index: usize, width: usize): i32 {
  if (width === 4) return load<i32>(array + (index << 2));
  return width === 2 ? <i32>load<u16>(array + (index << 1)) : <i32>load<u8>(array + index);
}

/** Columns j to j + 3 of the row that starts at element `row`. Past column `last`, that one is repeated. */
function columns(array: usize, row: usize, j: usize, last: usize, stride: usize, width: usize): v128 {
  return i32x4(
    bitsAt(array, row + j * stride, width),
    bitsAt(array, row + min(j + 1, last) * stride, width),
    bitsAt(array, row + min(j + 2, last) * stride, width),
    bitsAt(array, row + min(j + 3, last) * stride, width),
  );
}

function signed(bytes: v128): v128 {
  return i32x4.shr_s(i32x4.shl(bytes, 24), 24);
}

/** What `toHalf` rounds with. V8 builds a literal vector anew on each pass of a loop, but not a loaded one. */
const ROUNDING = memory.data<i32>([
  0x7f800000,
  113 << 23,
  (13 << 23) | (1 << 22),
  (127 + 112) << 23,
  (127 - 112) << 23,
]);

/** Rounds to the nearest half, in float. A zero loses its sign, which a sum that starts at +0 never sees. */
function toHalf(x: v128, exponentBits: v128, smallestNormal: v128, places: v128, up: v128, down: v128): v128 {
  // Adding 1.5 times a power of two 13 places up pushes the unwanted bits off the end.
  const shifter = i32x4.add(i32x4.max_s(v128.and(x, exponentBits), smallestNormal), places);
  // Scaled up, what is too large for half is too large for float.
  return f32x4.mul(f32x4.mul(f32x4.sub(f32x4.add(x, shifter), shifter), up), down);
}

/** To each sum before `end`, its row's half times `right`. The first row's is at `at`, and the next `step` bytes on. */
function addHalfTerms(end: usize, at: usize, step: usize, right: v128): void {
  const exponentBits = v128.load32_splat(ROUNDING);
  const smallestNormal = v128.load32_splat(ROUNDING, 4);
  const places = v128.load32_splat(ROUNDING, 8);
  const up = v128.load32_splat(ROUNDING, 12);
  const down = v128.load32_splat(ROUNDING, 16);
  for (let sum = SUMS; sum < end; sum += 16, at += step) {
    const left = v128.load32_splat(FLOATS + ((<usize>load<u16>(at)) << 2));
    const product = toHalf(f32x4.mul(left, right), exponentBits, smallestNormal, places, up, down);
    v128.store(sum, toHalf(f32x4.add(v128.load(sum), product), exponentBits, smallestNormal, places, up, down));
  }
}

function tabulateHalves(): void {
  if (load<i32>(FLOATS, 4) !== 0) return;
  for (let bits = 0; bits < 65536; bits += 4) {
    v128.store(FLOATS + (bits << 2), widen(i32x4(bits, bits + 1, bits + 2, bits + 3)));
  }
}

/** Each product and each sum is rounded to the type. */
export function multiplyFloats(
  lanes: Lanes,
  dst: usize,
  a: usize,
  b: usize,
  bias: usize,
  m: usize,
  n: usize,
  k: usize,
  bRow: usize,
  bColumn: usize,
): void {
  const half = lanes === Lanes.Half;
  const width: usize = half ? 2 : 4;
  if (half) tabulateHalves();
  for (let top: usize = 0; top < m; top += ROWS) {
    const end = SUMS + (min(ROWS, m - top) << 4);
    for (let j: usize = 0; j < n; j += 4) {
      for (let sum = SUMS; sum < end; sum += 16) v128.store(sum, f32x4.splat(0));
      for (let p: usize = 0; p < k; p++) {
        const bits = columns(b, p * bRow, j, n - 1, bColumn, width);
        let at = a + (top * k + p) * width;
        if (half) {
          addHalfTerms(end, at, k << 1, widen(bits));
        } else {
          for (let sum = SUMS; sum < end; sum += 16, at += k << 2) {
            v128.store(sum, f32x4.add(v128.load(sum), f32x4.mul(v128.load32_splat(at), bits)));
          }
        }
      }
      const addend = bias ? columns(bias, 0, j, n - 1, 1, width) : f32x4.splat(0);
      for (let sum = SUMS, row = top * n + j; sum < end; sum += 16, row += n) {
        const x = f32x4.add(v128.load(sum), half ? widen(addend) : addend);
        v128.store(sum, half ? narrow(x) : canonical(x));
        for (let lane: usize = 0; lane < min(4, n - j); lane++) {
          const result = load<i32>(sum + (lane << 2));
          if (half) store<u16>(dst + ((row + lane) << 1), <u16>result);
          else store<i32>(dst + ((row + lane) << 2), result);
        }
      }
    }
  }
}

/** int8 with int32 sums, to which the bias is added shifted left. They are shifted right, ties going up, and saturate. */
export function multiplyIntegers(
  biasShift: i32,
  shift: i32,
  dst: usize,
  a: usize,
  b: usize,
  bias: usize,
  m: usize,
  n: usize,
  k: usize,
  bRow: usize,
  bColumn: usize,
): i32 {
  let saturations = 0;
  for (let top: usize = 0; top < m; top += ROWS) {
    const end = SUMS + (min(ROWS, m - top) << 4);
    for (let j: usize = 0; j < n; j += 4) {
      const addend = bias ? i32x4.shl(signed(columns(bias, 0, j, n - 1, 1, 1)), biasShift) : i32x4.splat(0);
      for (let sum = SUMS; sum < end; sum += 16) v128.store(sum, addend);
      for (let p: usize = 0; p < k; p++) {
        const right = signed(columns(b, p * bRow, j, n - 1, bColumn, 1));
        for (let sum = SUMS, at = a + top * k + p; sum < end; sum += 16, at += k) {
          v128.store(sum, i32x4.add(v128.load(sum), i32x4.mul(i32x4.splat(load<i8>(at)), right)));
        }
      }
      for (let sum = SUMS, row = top * n + j; sum < end; sum += 16, row += n) {
        for (let lane: usize = 0; lane < min(4, n - j); lane++) {
          const rounded = (load<i32>(sum + (lane << 2)) + ((1 << shift) >> 1)) >> shift;
          const result = min(max(rounded, -128), 127);
          if (result !== rounded) saturations++;
          store<i8>(dst + row + lane, <i8>result);
        }
      }
    }
  }
  return saturations;
}

/** Where the module's own data ends. */
export function heapBase(): usize {
  return __heap_base;
}
