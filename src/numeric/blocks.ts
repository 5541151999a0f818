// Whole tensors to and from float64, a block at a time. The results are those of `codec.ts`, which converts one value
// with each call; here each common type has a loop of its own.
import { CODECS, dataViewOf, decode, shortValues } from './codec.ts';
import { BYTES, FLOAT_FORMATS, type DType } from './dtype.ts';

/** Elements in a block. Several blocks fit the processor's cache together. */
export const BLOCK = 2048;

/** Two words for each value: the low half of its fraction, then its sign, 11 bits of exponent and the other 20. */
export function wordsOf(values: Float64Array): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
}

/** A tensor's elements. */
interface Stored {
  readonly dtype: DType;
  readonly bytes: Uint8Array;
}

/** Puts `count` elements, from `first` on, at the start of `into`. */
export function readBlock(
  into: Float64Array,
  { dtype, bytes }: Stored,
  first: number,
  count: number = into.length,
): void {
  const width = BYTES[dtype];
  const start = bytes.byteOffset + first * width;
  if (start % width === 0 && (dtype === 'float64' || dtype === 'float32')) {
    into.set(new (dtype === 'float64' ? Float64Array : Float32Array)(bytes.buffer as ArrayBuffer, start, count));
  } else if (start % width === 0 && width === 2 && bytes.length > 2 * BLOCK && count > 1) {
    lookUp(into, shortValues(dtype), new Uint16Array(bytes.buffer, start, count));
  } else {
    into.set(decode(bytes.subarray(first * width, (first + count) * width), dtype));
  }
}

function lookUp(into: Float64Array, table: Float64Array, patterns: Uint16Array): void {
  for (let i = 0; i < patterns.length; i++) into[i] = table[patterns[i]];
}

/** Rounds on the bits of each float64. Subnormals, overflows, infinities and NaN are left to the codec. */
function writeShortFloats(into: Uint8Array, values: Float64Array, dtype: 'float16' | 'bfloat16'): void {
  const { fractionBits, minExponent } = FLOAT_FORMATS[dtype];
  const [patterns, view] = [new Uint16Array(into.buffer, into.byteOffset, values.length), dataViewOf(into)];
  const words = wordsOf(values);
  const dropped = 20 - fractionBits;
  const underHalf = (1 << (dropped - 1)) - 1;
  const smallest = (1023 + minExponent) << 20;
  const tooLarge = (1025 - minExponent) << 20;
  for (let i = 0; i < patterns.length; i++) {
    const high = words[2 * i + 1];
    const magnitude = high & 0x7fffffff;
    if (magnitude < smallest || magnitude >= tooLarge) {
      CODECS[dtype].set(view, 2 * i, values[i]);
      continue;
    }
    // The low word matters only in that it breaks a tie. A carry out of the fraction raises the exponent, as it should.
    const bits = (magnitude - smallest + (1 << 20)) | Number(words[2 * i] !== 0);
    patterns[i] = ((high >>> 31) << 15) | ((bits + underHalf + ((bits >> dropped) & 1)) >> dropped);
  }
}

function writeBlock(into: Uint8Array, values: Float64Array, dtype: DType): void {
  if (dtype === 'float16' || dtype === 'bfloat16') return writeShortFloats(into, values, dtype);
  const [{ set }, width, view] = [CODECS[dtype], BYTES[dtype], dataViewOf(into)];
  const Native = dtype === 'float64' ? Float64Array : dtype === 'float32' ? Float32Array : undefined;
  if (Native) new Native(into.buffer as ArrayBuffer, into.byteOffset, values.length).set(values);
  // The codec gives every NaN one pattern.
  for (let i = 0; i < values.length; i++) if (!Native || Number.isNaN(values[i])) set(view, i * width, values[i]);
}

/** Sets every value of `block`, which holds the elements from `first` on. */
export type Fill = (block: Float64Array, first: number) => void;

/** Fills with `f` of each element. A 16-bit type has only so many values, so for a larger tensor those are looked up. */
export function mapping(from: Stored, f: (value: number) => number): Fill {
  const { dtype, bytes } = from;
  if (BYTES[dtype] === 2 && bytes.length > 2 * 2 ** 16 && bytes.byteOffset % 2 === 0) {
    const results = shortValues(dtype).map((value) => f(value));
    const patterns = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
    return (block, first) => lookUp(block, results, patterns.subarray(first, first + block.length));
  }
  return (block, first) => {
    readBlock(block, from, first);
    for (let i = 0; i < block.length; i++) block[i] = f(block[i]);
  };
}

/** Fills with `f` of each pair of elements. */
export function pairing(a: Stored, b: Stored, f: (a: number, b: number) => number): Fill {
  const others = new Float64Array(BLOCK);
  return (block, first) => {
    readBlock(block, a, first);
    readBlock(others, b, first, block.length);
    for (let i = 0; i < block.length; i++) block[i] = f(block[i], others[i]);
  };
}

/** The bytes of `count` values, converted as C does. `fill` gets the blocks in order, and only the last is short. */
export function encodeBlocks(count: number, dtype: DType, fill: Fill): Uint8Array {
  const bytes = new Uint8Array(count * BYTES[dtype]);
  let block = new Float64Array(Math.min(BLOCK, count));
  for (let first = 0; first < count; first += BLOCK) {
    if (count - first < block.length) block = block.subarray(0, count - first);
    fill(block, first);
    writeBlock(bytes.subarray(first * BYTES[dtype]), block, dtype);
  }
  return bytes;
}
