// Values to and from their little-endian bytes. NaNs are written as one canonical pattern, since engines differ.
import { BYTES, type DType } from './dtype.ts';
import { powerOfTwo, ROUND, toBigInt } from './rounding.ts';

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

function halfValue(bits: number): number {
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  let magnitude = exponent === 0 ? fraction * 2 ** -24 : (fraction + 1024) * powerOfTwo(exponent - 25);
  if (exponent === 0x1f) magnitude = fraction === 0 ? Infinity : NaN;
  return bits & 0x8000 ? -magnitude : magnitude;
}

function halfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const rounded = ROUND.float16(value);
  single[0] = rounded;
  const sign = (singleBits[0] >>> 16) & 0x8000;
  const magnitude = Math.abs(rounded);
  if (magnitude === Infinity) return sign | 0x7c00;
  if (magnitude < 2 ** -14) return sign | (magnitude * 2 ** 24);
  return sign | (((singleBits[0] & 0x7fffffff) >>> 13) - (112 << 10));
}

function bfloatValue(bits: number): number {
  singleBits[0] = bits << 16;
  return single[0];
}

function bfloatBits(value: number): number {
  if (Number.isNaN(value)) return 0x7fc0;
  single[0] = ROUND.bfloat16(value);
  return singleBits[0] >>> 16;
}

export interface Codec {
  get(view: DataView, byteOffset: number): number;
  /** Converts as C does. */
  set(view: DataView, byteOffset: number, value: number): void;
}

export const CODECS: Readonly<Record<DType, Codec>> = {
  float16: { get: (v, at) => halfValue(v.getUint16(at, true)), set: (v, at, x) => v.setUint16(at, halfBits(x), true) },
  bfloat16: {
    get: (v, at) => bfloatValue(v.getUint16(at, true)),
    set: (v, at, x) => v.setUint16(at, bfloatBits(x), true),
  },
  float32: {
    get: (v, at) => v.getFloat32(at, true),
    set: (v, at, x) => (Number.isNaN(x) ? v.setUint32(at, 0x7fc00000, true) : v.setFloat32(at, x, true)),
  },
  float64: {
    get: (v, at) => v.getFloat64(at, true),
    set: (v, at, x) => (Number.isNaN(x) ? v.setBigUint64(at, 0x7ff8n << 48n, true) : v.setFloat64(at, x, true)),
  },
  int8: { get: (v, at) => v.getInt8(at), set: (v, at, x) => v.setInt8(at, x) },
  uint8: { get: (v, at) => v.getUint8(at), set: (v, at, x) => v.setUint8(at, x) },
  int16: { get: (v, at) => v.getInt16(at, true), set: (v, at, x) => v.setInt16(at, x, true) },
  uint16: { get: (v, at) => v.getUint16(at, true), set: (v, at, x) => v.setUint16(at, x, true) },
  int32: { get: (v, at) => v.getInt32(at, true), set: (v, at, x) => v.setInt32(at, x, true) },
  uint32: { get: (v, at) => v.getUint32(at, true), set: (v, at, x) => v.setUint32(at, x, true) },
  int64: { get: (v, at) => Number(v.getBigInt64(at, true)), set: (v, at, x) => v.setBigInt64(at, toBigInt(x), true) },
  uint64: {
    get: (v, at) => Number(v.getBigUint64(at, true)),
    set: (v, at, x) => v.setBigUint64(at, toBigInt(x), true),
  },
};

export function dataViewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function decode(bytes: Uint8Array, dtype: DType): Float64Array {
  const width = BYTES[dtype];
  const { get } = CODECS[dtype];
  const view = dataViewOf(bytes);
  const values = new Float64Array(bytes.length / width);
  for (let i = 0; i < values.length; i++) values[i] = get(view, i * width);
  return values;
}

const SHORT_VALUES = new Map<DType, Float64Array>();

/** The value of each bit pattern of a 16-bit type. */
export function shortValues(dtype: DType): Float64Array {
  let values = SHORT_VALUES.get(dtype);
  if (!values) {
    const patterns = new Uint16Array(2 ** 16);
    for (let bits = 0; bits < patterns.length; bits++) patterns[bits] = bits;
    SHORT_VALUES.set(dtype, (values = decode(new Uint8Array(patterns.buffer), dtype)));
  }
  return values;
}

export function encode(count: number, dtype: DType, valueAt: (index: number) => number): Uint8Array {
  const width = BYTES[dtype];
  const { set } = CODECS[dtype];
  const bytes = new Uint8Array(count * width);
  const view = dataViewOf(bytes);
  for (let i = 0; i < count; i++) set(view, i * width, valueAt(i));
  return bytes;
}

const cell = new DataView(new ArrayBuffer(8));

/** The value of type `to` that has the bits of `value` in type `from`. Both types have one width. */
export function reinterpret(value: number, from: DType, to: DType): number {
  CODECS[from].set(cell, 0, value);
  return CODECS[to].get(cell, 0);
}

/** An element of a 64-bit integer tensor, whole. Undefined for other types. */
export function wideInteger({ dtype, bytes }: { dtype: DType; bytes: Uint8Array }, index: number): bigint | undefined {
  if (dtype === 'int64') return dataViewOf(bytes).getBigInt64(8 * index, true);
  return dtype === 'uint64' ? dataViewOf(bytes).getBigUint64(8 * index, true) : undefined;
}

export function concatenate(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}
