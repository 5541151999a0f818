import { cast } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { BYTES } from '../../../../src/numeric/dtype.ts';
import { range } from '../kernels.ts';
import { columnsOf, padded, randomFrom, runCall, withPadding } from './shapes-runs.ts';

describe('Broadcast', () => {
  const broadcast = (dtype, to, from, bytes, more = {}) => {
    const values = range(from[0] * from[1], (i) => (7 * i + 1) % 120);
    const body = (dst, src, tmp) => C.Broadcast(dst, src, to, from, tmp, more.modes);
    const expected = range(
      to[0] * to[1],
      (i) => values[(Math.floor(i / to[1]) % from[0]) * from[1] + ((i % to[1]) % from[1])],
    );
    return { expected, ...runCall({ dtype, values, count: expected.length, bytes, ...more }, body) };
  };

  it.each(['int8', 'float16', 'float32'])('repeats %s in the least space and in the most', (dtype) => {
    const random = randomFrom(4);
    for (let trial = 0; trial < 12; trial++) {
      const to = [random(17, 70), trial % 2 ? 16 * random(1, 9) : random(2, 150)];
      for (const from of [[to[0], 1], [1, 1], to, ...(trial % 2 ? [[1, to[1]]] : [])]) {
        const { minValue, maxValue } = C.GetBroadCastMaxMinTmpSize(from, to, BYTES[dtype]);
        for (const [bytes, device] of [[minValue], [maxValue], [0, 'ascend-950pr']]) {
          const { result, expected, codes } = broadcast(dtype, to, from, bytes, { device });
          expect([result, codes], `${from} to ${to} in ${bytes}`).toEqual([expected, []]);
        }
      }
    }
  });

  it('takes a Brcb and a Copy for each chunk, and refuses less than one', () => {
    const steps = (bytes) => broadcast('float32', [64, 16], [64, 1], bytes).run.counters.vectorInstructions;
    expect([steps(256), steps(2048)]).toEqual([16, 2]);
    expect(() => steps(255)).toThrow('at least 256 bytes');
  });

  it('refuses a ragged row, and an axis that is not the one of length 1', () => {
    expect(() => broadcast('float32', [4, 5], [1, 5], 32)).toThrow('Pad it to 8');
    expect(() => broadcast('float32', [4, 8], [4, 1], 256, { modes: { axis: 0 } })).toThrow('along axis 0');
  });
});

const matrixOf = (height, length, valueAt = (i) => i) =>
  range(height, (row) => range(length, (column) => valueAt(row * length + column)));

describe('CumSum', () => {
  const running = (values, dtype) => {
    let sum = 0;
    return values.map((value) => cast(dtype, (sum = Math.fround(sum + value))));
  };
  /** The last row follows the result. */
  const cumSum = (rows, dtype, bytes, config) => {
    const [outter, inner] = [rows.length, rows[0].length];
    const body = (dst, src, tmp) => C.CumSum(dst, dst.offset(outter * inner), src, tmp, { outter, inner }, config);
    return runCall({ dtype, values: rows.flat(), count: (outter + 1) * inner, bytes }, body);
  };

  it.each(['float16', 'float32'])('adds %s one by one in float, along either axis', (dtype) => {
    const random = randomFrom(5);
    for (const [height, length] of [
      [1, 16],
      [5, 48],
      [16, 16],
      [64, 32],
      [37, 16],
    ]) {
      const rows = matrixOf(height, length, () => cast(dtype, random(-999, 999) / 7));
      for (const isLastAxis of [true, false]) {
        const sums = (isLastAxis ? rows : columnsOf(rows)).map((each) => running(each, dtype));
        const expected = isLastAxis ? sums : columnsOf(sums);
        for (const bytes of Object.values(C.GetCumSumMaxMinTmpSize([height, length], BYTES[dtype], isLastAxis))) {
          const { result, codes } = cumSum(rows, dtype, bytes, { isLastAxis, outputLastRow: true });
          expect([result, codes]).toEqual([[...expected.flat(), ...expected.at(-1)], []]);
        }
      }
    }
  });

  it("gives the example of the vendor's manual, and writes the last row only when asked", () => {
    const ones = matrixOf(4, 8, () => 1);
    expect(cumSum(ones, 'float32', 1024).result.slice(0, 32)).toEqual(range(32, (i) => (i % 8) + 1));
    expect(cumSum(ones, 'float32', 1024, {}).codes).toEqual(['uninitialised-output']);
    expect(() => cumSum(ones, 'float32', 1023)).toThrow('at least 1024 bytes');
    expect(() => cumSum(matrixOf(2, 12), 'float32', 2048)).toThrow('Pad each row to 16');
  });
});

describe('Pad and UnPad', () => {
  const pad = (rows, dtype, params, bytes, more) => {
    const tiling = { srcHeight: rows.length, srcWidth: rows[0].length, ...more };
    const count = rows.length * padded(rows[0].length, dtype);
    return runCall({ dtype, values: rows.flat(), count, bytes }, (dst, src, tmp) =>
      C.Pad(dst, src, params, tmp, tiling),
    );
  };

  it.each([
    ['float16', 15, 0, 1],
    ['int32', 35, 2, 3],
    ['uint16', 3, 13, 0],
  ])('pads %s rows of %i by %i and %i', (dtype, length, left, right) => {
    const rows = matrixOf(16, length);
    const expected = rows.flatMap((row) => [...range(left, () => 321), ...row, ...range(right, () => 321)]);
    expect(pad(rows, dtype, [left, right, 321], 1024)).toMatchObject({ result: expected, codes: [] });
    expect(() => pad(rows, dtype, [left, right, 321], 1023)).toThrow('at least 1024 bytes');
    expect(() => pad(rows, dtype, [left, right + 1, 321], 1024)).toThrow(`must add up to ${left + right}`);
  });

  it('fills rows of whole blocks from their original width on, and ignores leftPad there', () => {
    const rows = matrixOf(3, 16);
    const { result, codes } = pad(rows, 'float32', [1, 2, -1], 0, { srcOriWidth: 13 });
    expect([result, codes]).toEqual([rows.flatMap((row) => row.with(13, -1).with(14, -1)), ['ignored-mode']]);
  });

  it('packs rows without their padding', () => {
    const rows = matrixOf(5, 77);
    const body = (dst, src) => C.UnPad(dst, src, { rightPad: 3 }, { srcHeight: 5, srcWidth: 80 });
    expect(runCall({ dtype: 'float32', values: withPadding(rows, 80, -1), count: 385 }, body)).toMatchObject({
      result: rows.flat(),
      codes: [],
    });
  });
});

describe('TransDataTo5HD', () => {
  const listOf = (tensor, pitch) => range(16, (i) => tensor.offset(i * pitch));

  it("gives the examples of the vendor's manual, for each width", () => {
    const once = (dtype, values, params) => {
      const perBlock = 32 / BYTES[dtype];
      return runCall({ dtype, values, count: values.length }, (dst, src) => {
        C.Duplicate(dst.ReinterpretCast('int16'), 0, 256);
        C.TransDataTo5HD(listOf(dst, perBlock), listOf(src, perBlock), params);
      }).result;
    };
    expect(once('float16', range(256), {})).toEqual(columnsOf(matrixOf(16, 16)).flat());
    expect(once('int32', range(128), [true, true, 1, 0, 0])).toEqual(columnsOf(matrixOf(16, 8)).flat());
    const bytes = matrixOf(16, 32, (i) => i % 128);
    const [zeros, columns] = [range(16, () => 0), columnsOf(bytes)];
    expect(once('int8', bytes.flat(), [true, true])).toEqual(
      columns.slice(16).flatMap((column) => [...zeros, ...column]),
    );
    expect(once('int8', bytes.flat(), [false, true])).toEqual(
      columns.slice(16).flatMap((column) => [...column, ...zeros]),
    );
    expect(once('int8', bytes.flat(), [true, false])).toEqual(
      columns.slice(0, 16).flatMap((column) => [...zeros, ...column]),
    );
  });

  const rows = matrixOf(16, 48);
  const strip = (count, body) => runCall({ dtype: 'int16', values: rows.flat(), count }, body);

  it('takes tensors, addresses, and addresses in tensors', () => {
    const params = { repeatTimes: 3, dstRepStride: 16, srcRepStride: 1 };
    const addresses = (list) => list.map((tensor) => tensor.GetPhyAddr());
    const stored = (list, ub) => {
      const tensor = ub.Alloc('uint64', 16);
      addresses(list).forEach((address, i) => tensor.SetValue(i, address));
      return tensor;
    };
    for (const form of [(list) => list, addresses, stored]) {
      const { result, codes } = strip(768, (dst, src, _, ub) => {
        const lists = [listOf(dst, 16), listOf(src, 48)].map((list) => form(list, ub));
        C.TransDataTo5HD(...(form === addresses || form === stored ? ['int16'] : []), ...lists, params);
      });
      expect([result, codes]).toEqual([columnsOf(rows).flat(), []]);
    }
  });

  it('adds the strides to a single repeat', () => {
    const body = (dstRepStride) => (dst, src) =>
      C.TransDataTo5HD(listOf(dst, 16), listOf(src, 48), { dstRepStride, srcRepStride: 2 });
    expect(strip(256, body(0)).result).toEqual(columnsOf(rows).slice(32).flat());
    expect(() => strip(256, body(16))).toThrow("TransDataTo5HD's dstList[0] needs 544 bytes");
  });

  it('works in place, and reports an overlap in part', () => {
    const from = (offset) => (dst, src) => {
      C.TransDataTo5HD(listOf(src, 48), listOf(src.offset(offset), 48 - offset), {});
      C.DataCopy(dst, src, 16);
    };
    expect(strip(16, from(0))).toMatchObject({ result: columnsOf(rows)[0], codes: [] });
    expect(strip(16, from(16)).codes).toEqual(['overlapping-operands']);
  });
});

describe('Transpose', () => {
  it('transposes 16 × 16 halves in two cycles and the fixed part', () => {
    const { result, run } = runCall({ dtype: 'float16', values: range(256), count: 256 }, (dst, src) =>
      C.Transpose(dst, src),
    );
    expect([result, run.cores[0].busy.V]).toEqual([columnsOf(matrixOf(16, 16)).flat(), 24]);
  });

  it.each([
    ['uint8', 32 * 32],
    ['float16', 16 * 32],
    ['float32', 16 * 32],
  ])('converts images of %s both ways', (dtype, unit) => {
    const images = range(2, (image) => matrixOf(3, 64, (i) => (i + 7 * image) % 251));
    const [nchw, nhwc] = [images.flat(2), images.map(columnsOf).flat(2)];
    for (const [type, values, expected, units] of [
      ['TRANSPOSE_NCHW2NHWC', nchw, nhwc, 5],
      ['TRANSPOSE_NHWC2NCHW', nhwc, nchw, 7],
    ]) {
      const convert = (bytes) =>
        runCall({ dtype, values, count: 384, bytes }, (dst, src, tmp) =>
          C.Transpose(dst, src, tmp, [2, 3, 4, 16, type]),
        );
      expect(convert(units * unit)).toMatchObject({ result: expected, codes: [] });
      expect(() => convert(units * unit - 1)).toThrow(`at least ${units * unit} bytes`);
    }
  });

  const PADDING = -1;
  const wide = (length) => Math.ceil(length / 16) * 16;
  const nd = (rows) => withPadding(rows, wide(rows[0].length), PADDING);
  const nz = (rows) =>
    range(wide(rows[0].length) / 16).flatMap((group) =>
      withPadding(
        rows.map((row) => row.slice(16 * group)),
        16,
        PADDING,
      ),
    );

  it.each([
    ['int16', [2, 3, 48, 32]],
    ['float32', [1, 2, 32, 21]],
    ['float16', [2, 5, 16, 7]],
  ])('rearranges %s heads of %j', (dtype, srcShape) => {
    const [batches, heads, height, length] = srcShape;
    const apart = range(batches, (b) =>
      range(heads, (n) => matrixOf(height, length, (i) => (i + 611 * (b * heads + n)) % 2039)),
    );
    const swapped = apart.map((batch) => range(height, (s) => batch.map((head) => head[s])));
    const merged = swapped.map((batch) => batch.map((row) => row.flat()));
    const scenes = {
      TRANSPOSE_NZ2ND_0213: [apart.flat().flatMap(nz), swapped.flat().flatMap(nd)],
      TRANSPOSE_NZ2NZ_0213: [apart.flat().flatMap(nz), swapped.flat().flatMap(nz)],
      TRANSPOSE_NZ2NZ_012_WITH_N: [merged.flatMap(nz), apart.flat().flatMap(nz)],
      TRANSPOSE_NZ2ND_012_WITH_N: [merged.flatMap(nz), apart.flat().flatMap(nd)],
      TRANSPOSE_NZ2ND_012_WITHOUT_N: [apart.flat().flatMap(nz), merged.flatMap(nd)],
      TRANSPOSE_NZ2NZ_012_WITHOUT_N: [apart.flat().flatMap(nz), merged.flatMap(nz)],
    };
    for (const [type, [values, expected]] of Object.entries(scenes)) {
      const { minValue, maxValue } = C.GetTransposeMaxMinTmpSize(srcShape, BYTES[dtype], type);
      const run = (bytes) =>
        runCall({ dtype, values, count: expected.length, bytes }, (dst, src, tmp) =>
          C.Transpose(dst, src, tmp, type, { srcShape }),
        );
      // Splitting and merging leave no data in the padding.
      const findings = type.includes('012') && expected.includes(PADDING) ? ['uninitialised-output'] : [];
      for (const { result, codes } of [minValue, maxValue, 2 * minValue].map(run)) {
        expect([result.map((value, i) => (expected[i] === PADDING ? PADDING : value)), codes], type).toEqual([
          expected,
          findings,
        ]);
      }
      expect(() => run(minValue - 1)).toThrow(`at least ${minValue} bytes`);
    }
  });

  it.each(['int16', 'float32'])('transposes a matrix of %s', (dtype) => {
    const rows = matrixOf(48, 80);
    const body = (dst, src) => C.ConfusionTranspose(dst, src, 'TRANSPOSE_ND2ND_ONLY', { srcShape: [48, 80] });
    expect(runCall({ dtype, values: rows.flat(), count: 3840 }, body)).toMatchObject({
      result: columnsOf(rows).flat(),
      codes: [],
    });
  });

  it("refuses the 950's own scenes by name", () => {
    expect(() => C.TransposeType.TRANSPOSE_ND2ND_021).toThrow('is not modelled');
  });
});

describe('TransData', () => {
  /** The value at each index of a shape, in row-major order. */
  const each = ([length, ...rest], valueAt, index = []) =>
    length === undefined ? [valueAt(...index)] : range(length).flatMap((i) => each(rest, valueAt, [...index, i]));

  it.each([[[1, 32, 2, 2, 8]], [[16, 16, 2, 3, 5]], [[18, 19, 1, 1, 3]], [[2, 3, 2, 3, 7]]])(
    'converts %j to both formats and back',
    (shape) => {
      const [n, c, d, h, w] = shape;
      const [n1, c1] = [n, c].map((length) => Math.ceil(length / 16));
      const at = (image, channel, depth, pixel) =>
        image < n && channel < c ? 1 + ((image * c + channel) * d + depth) * h * w + pixel : 0;
      const plain = each([n, c, d, padded(h * w, 'int16')], (...index) => (index[3] < h * w ? at(...index) : -1));
      const formats = {
        NDC1HWC0: [
          [n, d, c1, h, w, 16],
          (image, depth, group, y, x, lane) => at(image, 16 * group + lane, depth, y * w + x),
        ],
        FRACTAL_Z_3D: [
          [d, c1, h, w, n1, 16, 16],
          (depth, group, y, x, set, image, lane) => at(16 * set + image, 16 * group + lane, depth, y * w + x),
        ],
      };
      for (const [format, [blockedShape, valueAt]] of Object.entries(formats)) {
        const sides = [
          ['NCDHW', shape, plain],
          [format, blockedShape, each(blockedShape, valueAt)],
        ];
        for (const [[srcFormat, srcLayout, values], [dstFormat, dstLayout, expected]] of [sides, sides.toReversed()]) {
          const config = { srcFormat, dstFormat };
          const bytes = C.GetTransDataMaxMinTmpSize(srcLayout, dstLayout, config).minValue;
          const body = (dst, src, tmp) => C.TransData(dst, src, tmp, { srcLayout, dstLayout }, config);
          const { result, codes } = runCall({ dtype: 'int16', values, count: expected.length, bytes }, body);
          expect(result.map((value, i) => (expected[i] === -1 ? -1 : value))).toEqual(expected);
          expect(codes).toEqual(srcFormat === 'NDC1HWC0' && expected.includes(-1) ? ['uninitialised-output'] : []);
        }
      }
    },
  );
  it("reports a shape for which the vendor's count of repeats wraps", () => {
    const params = { srcLayout: [1, 1, 256, 1, 1], dstLayout: [1, 256, 1, 1, 1, 16] };
    const body = (dst, src) => C.TransData(dst, src, params, { srcFormat: 'NCDHW', dstFormat: 'NDC1HWC0' });
    expect(runCall({ dtype: 'int16', values: range(4096), count: 4096 }, body).codes).toEqual(['invalid-value']);
  });
});

it('follows uninitialised data to its new place, and no further', () => {
  const column = (index) => (dst, src, _, ub) => {
    const [rows, columns] = [ub.Alloc('float16', 256), ub.Alloc('float16', 256)];
    const lacksLast = ub.Alloc('float16', 16);
    C.Adds(lacksLast, src, 0, 15);
    C.Broadcast(rows, lacksLast, [16, 16], [1, 16]);
    C.Transpose(columns, rows);
    C.DataCopy(dst, columns.offset(16 * index), 16);
  };
  const codesAt = (index) => runCall({ dtype: 'float16', values: range(16), count: 16 }, column(index)).codes;
  expect([codesAt(14), codesAt(15)]).toEqual([[], ['uninitialised-output']]);
});

it('takes the same time without values', () => {
  const body = (dst, src) => {
    C.Broadcast(dst, src, [32, 24], [32, 1]);
    C.CumSum(dst, src, dst, [32, 24]);
    C.ReduceAny('AR', dst, src, [4, 9], true);
  };
  const cycles = (values) =>
    runCall({ dtype: 'float32', values: range(64), count: 768, launch: { values } }, body).run.cycles;
  expect(cycles(false)).toBe(cycles(true));
});
