// The instruction behind Fixpipe: which sum goes where, and how it is converted on the way.
import type { Operands, Row } from '../../../machine/instruction.ts';
import type { Route } from '../../../machine/model.ts';
import { bytesOf, grid, readValues, scatter, writeValues, type Layout } from '../../../machine/view.ts';
import { decode, encode } from '../../../numeric/codec.ts';
import { BYTES, type DType } from '../../../numeric/dtype.ts';
import { ROUND } from '../../../numeric/rounding.ts';
import { cubeStage } from '../../../numeric/simd/cube.ts';
import type { CO2Layout } from '../ascendc/enums.ts';
import type { AtomicMode } from '../block.ts';
import { INSTRUCTIONS } from '../instructions.ts';
import { idealScaled, scaled, scaleOf, type Scale } from './quantise.ts';
import { rearranged, type Arrangement } from './rearrange.ts';

/** What Fixpipe's several structs all come to. Strides are in bytes. */
export interface Drain {
  readonly format: CO2Layout;
  readonly m: number;
  readonly n: number;
  readonly matrices: number;
  readonly srcStrip: number;
  readonly srcMatrix: number;
  /** To the next row, strip or column, by the format. */
  readonly dstLine: number;
  readonly dstMatrix: number;
  /** Columns in a strip of an NZ target. The last may have fewer. */
  readonly stripColumns: number;
  readonly relu: boolean;
}

export type Extent = readonly [count: number, layout: Layout | undefined];

/** Whole strips of 16 columns, of which the last may hold some that are not wanted. */
export function sourceExtent({ m, n, matrices, srcStrip, srcMatrix }: Drain): Extent {
  const strips = Math.ceil(n / 16);
  return [matrices * strips * m * 16, grid(m * 16, [strips, srcStrip], [matrices, srcMatrix])];
}

export function targetExtent(
  { format, m, n, matrices, dstLine, dstMatrix, stripColumns }: Drain,
  dtype: DType,
): Extent {
  const count = matrices * m * n;
  if (format === 'ROW_MAJOR') return [count, grid(n, [m, dstLine], [matrices, dstMatrix])];
  if (format === 'COLUMN_MAJOR') return [count, grid(m, [n, dstLine], [matrices, dstMatrix])];
  if (n % stripColumns === 0) return [count, grid(m * stripColumns, [n / stripColumns, dstLine])];
  const stretches = Array.from({ length: Math.ceil(n / stripColumns) }, (_, strip) => ({
    offset: strip * dstLine,
    count: m * Math.min(stripColumns, n - strip * stripColumns),
  }));
  return [count, { period: count, stride: count * BYTES[dtype], stretches }];
}

/** The row and column of the target's element, within its matrix. */
function placeOf({ format, m, n, stripColumns }: Drain, index: number): [i: number, j: number] {
  const within = index % (m * n);
  if (format === 'ROW_MAJOR') return [Math.floor(within / n), within % n];
  if (format === 'COLUMN_MAJOR') return [within % m, Math.floor(within / m)];
  const left = Math.floor(within / (m * stripColumns)) * stripColumns;
  const columns = Math.min(stripColumns, n - left);
  return [Math.floor((within - left * m) / columns), left + ((within - left * m) % columns)];
}

function arrangementOf(drain: Drain): Arrangement {
  const { format, m, n, stripColumns } = drain;
  return {
    key: [format, m, n, stripColumns],
    sourceOf(index) {
      const [i, j] = placeOf(drain, index);
      return ((Math.floor(index / (m * n)) * Math.ceil(n / 16) + (j >> 4)) * m + i) * 16 + (j & 15);
    },
  };
}

/** Floats that lie in the loops' memory, to one of the 16-bit types. */
function narrowed(floats: Uint8Array, count: number, to: DType): Uint8Array {
  const { loops, bytes, raw } = cubeStage();
  if (to === 'float16') loops.narrowAll(raw, floats.byteOffset, count);
  else loops.toBfloats(raw, floats.byteOffset, count);
  return bytes.subarray(raw, raw + 2 * count);
}

/** A float and an int32 are both negative when the top bit is set. NaNs from Mmad have it clear. */
function rectify(bytes: Uint8Array, count: number): void {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, count);
  for (let i = 0; i < count; i++) if (words[i] < 0) words[i] = 0;
}

/** Its sources are the sums, then the columns' scales if it has them, and last the target if it is atomic. */
export interface Treatment {
  readonly to: DType;
  readonly scale: Scale | 'each column' | undefined;
  readonly atomic: AtomicMode | undefined;
}

function converted(drain: Drain, { to, scale }: Treatment, { dst: { count }, sources }: Operands): Uint8Array {
  const sums = rearranged(sources[0], arrangementOf(drain), count);
  if (drain.relu) rectify(sums, count);
  if (!scale) return BYTES[to] === 4 ? sums : narrowed(sums, count, to);
  const values = decode(sums, sources[0].dtype as DType);
  if (scale !== 'each column') return encode(count, to, (i) => scaled(values[i], scale, to));
  const scales = [...new BigUint64Array(bytesOf(sources[1]).buffer)].map(scaleOf);
  return encode(count, to, (i) => scaled(values[i], scales[placeOf(drain, i)[1]], to));
}

function noteOn(scale: Treatment['scale']): string | undefined {
  if (scale === 'each column')
    return "Its second operand is the column's scale word. The chip cuts that scale to 10 fraction bits.";
  if (!scale || scale.written === scale.factor) return undefined;
  const [written, used] = [scale.written, scale.factor].map((factor) => factor.toPrecision(7));
  return `The chip cuts its scale to 10 fraction bits, from ${written} to ${used}. A reference must use the latter.`;
}

export function drainRow(name: string, { pipe, bus }: Route, drain: Drain, treatment: Treatment): Row {
  const { to, scale, atomic } = treatment;
  const arrangement = arrangementOf(drain);
  const hasScales = scale === 'each column';
  const combine = atomic && INSTRUCTIONS[atomic].ideal;
  return {
    name: atomic ? `${name} (atomic ${atomic.toLowerCase()})` : name,
    pipe,
    bus,
    atomic,
    note: () => noteOn(scale),
    feeds(index, visit) {
      visit(0, arrangement.sourceOf(index));
      if (hasScales) visit(1, placeOf(drain, index)[1]);
      if (atomic) visit(hasScales ? 2 : 1, index);
    },
    ideal(values) {
      const sum = drain.relu ? Math.max(values[0], 0) : values[0];
      const value = scale ? idealScaled(sum, hasScales ? scaleOf(BigInt(values[1])) : scale, to) : sum;
      return combine ? combine(value, values.at(-1)!, 0) : value;
    },
    run(operands) {
      const { dst, sources } = operands;
      const bytes = converted(drain, treatment, operands);
      if (!combine) return scatter(dst, bytes, 0);
      const [values, there] = [decode(bytes, to), readValues(sources.at(-1)!)];
      writeValues(dst, (i) => ROUND[to](combine(values[i], there[i], 0)));
    },
  };
}
