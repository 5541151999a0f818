import fc from 'fast-check';
import { show, zeros } from 'kernelscope';
import { fractalLayout } from 'kernelscope/ascendc';
import * as v from 'valibot';
import { expect, it } from 'vitest';
import { Display, displayText } from '../../src/analysis/display.ts';
import { displayed } from './runs.ts';

const up = (x, unit) => Math.ceil(x / unit) * unit;
const NZ = (r, c, C, R) => Math.floor(c / C) * R * C + r * C + (c % C);
const ZZ = (r, c, C, W) => Math.floor(r / 16) * 16 * W + Math.floor(c / C) * 16 * C + (r % 16) * C + (c % C);

it('places each element where the manual does, packs it there, and unpacks it', () => {
  const types = fc.constantFrom(['float32', 8] as const, ['float16', 16] as const, ['int8', 32] as const);
  const length = fc.integer({ min: 1, max: 50 });
  const formats = fc.constantFrom('NZ', 'ZZ', 'ZN', 'ND');
  const check = fc.property(formats, types, length, length, (format, [dtype, C], rows, columns) => {
    const place = {
      NZ: (r, c) => NZ(r, c, C, up(rows, 16)),
      ZZ: (r, c) => ZZ(r, c, C, up(columns, C)),
      ZN: (r, c) => NZ(c, r, C, up(columns, 16)),
      ND: (r, c) => r * columns + c,
    }[format];
    const layout = fractalLayout({ format, rows, columns, dtype });
    const matrix = zeros([2, rows, columns], dtype)
      .map((_, i) => 1 + (i % 113))
      .astype(dtype);
    const expected = Array(2 * layout.size).fill(0);
    matrix.toArray().forEach((value, i) => {
      const row = Math.floor(i / columns);
      expected[(row < rows ? 0 : layout.size) + place(row % rows, i % columns)] = value;
    });
    const packed = layout.pack(matrix);
    expect(layout.offsetOf(rows - 1, columns - 1)).toBe(place(rows - 1, columns - 1));
    expect(packed.toArray()).toEqual(expected);
    expect(layout.unpack(packed).toArray()).toEqual(matrix.toArray());
  });
  fc.assert(check, { seed: 1, numRuns: 60 });
});

it("takes L0C's width, a longer strip, a pitch and int4", () => {
  const size = { rows: 20, columns: 70 };
  expect(fractalLayout({ format: 'NZ', ...size, dtype: 'float32', c0: 16 }).offsetOf(3, 17)).toBe(512 + 48 + 1);
  expect(fractalLayout({ format: 'NZ', ...size, dtype: 'float16', paddedRows: 64 }).offsetOf(0, 16)).toBe(1024);
  expect(fractalLayout({ format: 'ND', ...size, dtype: 'float16', paddedColumns: 75 }).offsetOf(2, 1)).toBe(151);
  expect(fractalLayout({ format: 'ZZ', ...size, dtype: 'int4' }).offsetOf(1, 64)).toBe(1024 + 64);
});

it('has a text form', () => {
  const { display } = displayed(() => show(fractalLayout({ format: 'NZ', rows: 20, columns: 40, dtype: 'float16' })));
  const text = displayText(v.parse(Display, display));
  expect(text).toContain('NZ, float16 [20, 40], padded to [32, 48]: 2 × 3 fractals of 16 × 16, 3,072 bytes');
  expect(text).toContain('offset = (row/16)·256 + (column/16)·512 + (row%16)·16 + (column%16)');
  expect(text).toMatch(/\[0:16\] +0 +2 +4\n +\[16:32\] +1 +3 +5\n/);
});

it('refuses what it cannot lay out', () => {
  const options = { format: 'NZ', rows: 20, columns: 40, dtype: 'float16' } as const;
  const layout = fractalLayout(options);
  expect(() => fractalLayout({ ...options, format: 'NN' as never })).toThrow(/'NZ', 'ZZ', 'ZN' or 'ND'/);
  expect(() => fractalLayout({ ...options, rows: 0 })).toThrow(/rows/);
  expect(() => fractalLayout({ ...options, paddedRows: 20 })).toThrow(/a multiple of 16/);
  expect(() => layout.offsetOf(32, 0)).toThrow(/row/);
  expect(() => layout.pack(zeros([40, 20], 'float16'))).toThrow('[..., 20, 40]');
  expect(() => layout.pack(zeros([20, 40], 'float32'))).toThrow("astype('float16')");
  expect(() => layout.unpack(zeros([20, 40], 'float16'))).toThrow(/multiple of 1536/);
});
