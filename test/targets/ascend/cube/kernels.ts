// Small kernels for the cube's tests.
import { empty, tensor, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';

export const up = (value, unit) => Math.ceil(value / unit) * unit;
export const BITS = { float16: 16, bfloat16: 16, float32: 32, int8: 8, int4: 4 };
export const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
export const valuesOf = (matrix) => Array.from({ length: matrix.size }, (_, i) => matrix.reader()(i));
export const matrixOf = (rows, columns, dtype, valueAt) =>
  tensor(
    Array.from({ length: rows }, (_, r) => Array.from({ length: columns }, (_, c) => valueAt(r, c))),
    dtype,
  );

export const settle = () => C.PipeBarrier(C.PIPE_ALL);
export const onCube = (device, kernel, ...args) =>
  C.launch({ device, numBlocks: 1, kernelType: 'cube' }, kernel, ...args);

/** `bytes` of a memory, from `address`. */
export const local = (type, position, address = 0, bytes = 65536) =>
  new C.LocalTensor(type, position, address, (8 * bytes) / (BITS[type] ?? Number(/\d+/.exec(type))));

/** What stops the launch. */
export function faultOf(body) {
  try {
    body();
  } catch (error) {
    return error.diagnostic ?? error;
  }
  throw new Error('The launch did not stop.');
}

export function toStrips(l1, source, rows, columns, stripRows = up(rows, 16)) {
  const width = { dValue: columns, srcDValue: columns };
  C.DataCopy(l1, source, { ndNum: 1, nValue: rows, ...width, dstNzC0Stride: stripRows, dstNzNStride: 1 });
}

/**
 * Brings one operand into its L0 by the recipe for its type and chip. `rows` is m or n, and with `isByK` it is stored as
 * [k, rows]. Gives what Mmad then has to be told.
 */
export function loadOperand(device, side, type, source, rows, k, isByK) {
  const group = 256 / BITS[type];
  const [fractal, square] = [16 * group, Math.max(16, group)];
  const l1 = local(type, `${side}1`, side === 'A' ? 0 : 65536);
  const l0 = local(type, `${side}2`);
  const typed = new C.GlobalTensor(type);
  typed.SetGlobalBuffer(source);
  const perByte = type === 'int4' ? 2 : 1;
  if (isByK) toStrips(l1, typed, k, rows / perByte, up(k, square));
  else toStrips(l1, typed, rows, k / perByte);
  settle();

  const [down, along, squares] = [Math.ceil(rows / 16), Math.ceil(k / group), Math.ceil(rows / square)];
  const each = (count, load) => Array.from({ length: count }, (_, i) => load(i));
  const at = (to, from) => [l0.offset(to * fractal), l1.offset(from * fractal)];
  if (device.includes('950')) {
    const [mStep, kStep] = isByK ? [up(k, square) / 16, up(rows, square) / group] : [down, along];
    const dstStride = isByK ? up(rows, square) / 16 : down;
    C.LoadData(l0, l1, { mStep, kStep, srcStride: mStep, dstStride, ifTranspose: isByK });
  } else if (!isByK && side === 'B') C.LoadData(l0, l1, { repeatTimes: down * along, srcStride: 1 });
  else if (!isByK) each(down, (i) => C.LoadData(...at(i * along, i), { repeatTimes: along, srcStride: down }));
  else if (group === 8) {
    const size = { channelSize: up(rows, 8), kExtension: up(rows, 8), mExtension: k };
    C.LoadData(l0, l1, { l1H: 1, l1W: up(k, 16), ...size, enTranspose: true });
  } else if (group === 16 && side === 'A') C.LoadData(l0, l1, [0, down * along, 1, 0, 0, true, 0]);
  else if (group === 16) {
    each(along, (i) => C.LoadData(...at(i * down, i), { repeatTimes: down, srcStride: along, ifTranspose: true }));
  } else {
    const q = group / 16;
    if (side === 'B')
      each(along, (i) => C.LoadDataWithTranspose(...at(i * q * squares, q * i), [0, squares, along, q - 1, 0]));
    else
      each(squares, (i) => C.LoadDataWithTranspose(...at(i * q * along, i * q * along), [0, along, 1, 0, along - 1]));
  }
  settle();
  return { l0, rows: isByK && group > 16 ? up(rows, group) : rows, kDirectionAlign: isByK };
}

/** Leaves a · b in L0C, where `a` is [m, k] or with `transposeA` [k, m], and `b` [k, n] or with `transposeB` [n, k]. */
export function multiply(device, a, b, { type, m, n, k, transposeA = false, transposeB = false }, mmad = {}) {
  const left = loadOperand(device, 'A', type, a, m, k, transposeA);
  const right = loadOperand(device, 'B', type, b, n, k, !transposeB);
  const sums = local(type.startsWith('int') ? 'int32' : 'float32', 'CO1');
  const params = { m: Math.max(2, left.rows), n: right.rows, k, kDirectionAlign: left.kDirectionAlign, ...mmad };
  C.Mmad(sums, left.l0, right.l0, params);
  settle();
  return { sums, whole: { nSize: n, mSize: m, srcStride: up(params.m, 16), dstStride: n } };
}

export function matmul(device, a, b, shape, mmad) {
  const kernel = (a, b, c) => {
    const { sums, whole } = multiply(device, a, b, shape, mmad);
    C.Fixpipe(c, sums, whole);
  };
  return onCube(device, kernel, a, b, empty([shape.m, shape.n], shape.type.startsWith('int') ? 'int32' : 'float32'));
}

/** Runs `drain` with the [m, n] matrix `x` in L0C, as the product of an identity and x. Its target starts as zeros. */
export function draining(device, x, size, dtype, drain, ...more) {
  const [m, n] = x.shape;
  const identity = matrixOf(m, m, x.dtype, (r, c) => Number(r === c));
  const kernel = (a, b, target, ...rest) => {
    const { sums, whole } = multiply(device, a, b, { type: x.dtype, m, n, k: m });
    drain(target, sums, whole, ...rest);
  };
  return onCube(device, kernel, identity, x, zeros(size, dtype), ...more);
}
