// The usual mistakes with the cube's basic calls. Each must be named, with its fix.
import { empty, explain, full, randn, reference } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { codes, draining, faultOf, local, matmul, onCube, settle, toStrips, valuesOf } from './kernels.ts';

const [A2, NEWER] = ['atlas-a2', 'ascend-950pr'];

/**
 * Two tiles of [m, 32] sums, each from two slices of 32 terms. `change` replaces a call's params, by the step's name and
 * from the slice's number. `without` names a wait to leave out.
 */
function tiled({ device = A2, m = 32, without, ...change } = {}) {
  const [n, k, slice] = [32, 64, 32];
  const down = Math.ceil(m / 16);
  const order = (event) => event === without || [C.SetFlag(event, 0), C.WaitFlag(event, 0)];
  const strips = { ndNum: 1, dValue: 32, dstNzNStride: 1 };
  const kernel = (a, b, c) => {
    const [a1, b1, a2, b2] = [
      local('float16', 'A1'),
      local('float16', 'B1', 65536),
      local('float16', 'A2'),
      local('float16', 'B2'),
    ];
    const sums = local('float32', 'CO1');
    for (const left of [0, n]) {
      for (const s of [0, 1]) {
        const copyA = { ...strips, nValue: m, srcDValue: k, dstNzC0Stride: 16 * down, ...change.copyA };
        C.DataCopy(a1, a.offset(s * slice), change.isPlain ? { blockCount: m, blockLen: 2, srcGap: 2 } : copyA);
        C.DataCopy(b1, b.offset(s * slice * 2 * n + left), {
          ...strips,
          nValue: slice,
          srcDValue: 2 * n,
          dstNzC0Stride: slice,
        });
        order('MTE2_MTE1');
        for (let i = 0; i < down; i++) {
          C.LoadData(a2.offset(i * 512), a1.offset(i * 256), { repeatTimes: 2, srcStride: down, ...change.loadA });
        }
        for (const i of [0, 1]) {
          C.LoadData(b2.offset(i * 512), b1.offset(i * 256), {
            repeatTimes: 2,
            srcStride: 2,
            ifTranspose: true,
            ...change.loadB,
          });
        }
        order('MTE1_MTE2');
        order('MTE1_M');
        C.Mmad(sums, a2, b2, { m, n, k: slice, cmatrixInitVal: s === 0, ...change.mmad?.(s) });
        order('M_MTE1');
      }
      if (!change.hasNoEvents) order('M_FIX');
      C.Fixpipe(c.offset(left), sums, {
        nSize: n,
        mSize: m,
        srcStride: 16 * down,
        dstStride: 2 * n,
        ...change.fixpipe,
      });
      if (!change.hasNoEvents) order('FIX_M');
    }
  };
  const [a, b] = [randn([m, k], 'float16', { seed: 1 }), randn([k, 2 * n], 'float16', { seed: 2 })];
  const run = onCube(device, kernel, a, b, empty([m, 2 * n], 'float32'));
  const wanted = valuesOf(reference.matmul(a, b));
  return { run, isRight: valuesOf(run.output).every((value, i) => Math.abs(value - wanted[i]) < 1e-4) };
}

const messagesOf = ({ diagnostics }, code) =>
  diagnostics.flatMap((found) => (found.code === code ? found.message : [])).join('\n');

const UNIT_FLAGS = { hasNoEvents: true, mmad: (s) => ({ unitFlag: 2 + s }), fixpipe: { unitFlag: 3 } };

it.each([
  ['as it is', {}],
  ['with rows that do not fill their fractals', { m: 20 }],
  ['with unitFlag in place of its events', UNIT_FLAGS],
  ["with A2's loads on the 950, while m is at most 16", { device: NEWER, m: 16 }],
])('finds nothing in the kernel %s', (_, change) => {
  const { run, isRight } = tiled(change);
  expect([run.diagnostics, isRight]).toEqual([[], true]);
});

it.each(['MTE2_MTE1', 'MTE1_M', 'M_FIX', 'M_MTE1', 'FIX_M', 'MTE1_MTE2'])('names a missing %s', (without) => {
  expect(messagesOf(tiled({ without }).run, 'race-between-pipes')).toContain(`HardEvent.${without}`);
});

it.each([
  [
    'cmatrixInitVal left true',
    { mmad: () => ({ cmatrixInitVal: true }) },
    'wrong-start',
    /drops those.*false after the first/,
  ],
  [
    'cmatrixInitVal never true',
    { mmad: () => ({ cmatrixInitVal: false }) },
    'wrong-start',
    /Make it true for the first slice/,
  ],
  ['ND data in L1', { isPlain: true }, 'layout-mismatch', /give it Nd2NzParams/],
  ['B without its transpose', { loadB: { ifTranspose: false } }, 'layout-mismatch', /reads B.*set ifTranspose/],
  ['A with a transpose', { loadA: { ifTranspose: true } }, 'layout-mismatch', /reads A.*should not be/],
  ["A2's loads on the 950", { device: NEWER }, 'layout-mismatch', /as A2 wants them.*LoadData2DParamsV2/],
  ['m = 1 with A in fractals', { m: 1 }, 'layout-mismatch', /With m = 1/],
  ['dstNzC0Stride not rounded up', { m: 20, copyA: { dstNzC0Stride: 20 } }, 'layout-mismatch', /round it up to 32/],
  ['dstNzC0Stride too small', { copyA: { dstNzC0Stride: 16 } }, 'layout-mismatch', /overwrite each other.*Make it 32/],
  [
    'srcStride not rounded up',
    { m: 20, fixpipe: { srcStride: 20 } },
    'layout-mismatch',
    /srcStride is 20.*32 rows apart/,
  ],
  ["the tile's width as srcDValue", { copyA: { srcDValue: 32 } }, 'layout-mismatch', /srcDValue is 32.*make it 64/],
  ["the tile's width as dstStride", { fixpipe: { dstStride: 32 } }, 'layout-mismatch', /dstStride is 32.*make it 64/],
  [
    'srcStride taken for a gap',
    { loadA: { srcStride: 1 } },
    'layout-mismatch',
    /start to start, while dstGap is a gap/,
  ],
  ['too few fractals loaded', { loadA: { repeatTimes: 1 } }, 'uninitialised-output', /L0A that nothing has written/],
  ['rows that were never copied', { copyA: { nValue: 30 } }, 'uninitialised-output', /L1 that nothing has written/],
  ["Mmad's padding copied out", { mmad: () => ({ m: 30 }) }, 'uninitialised-output', /padding around the 30×32 sums/],
])('names %s, which gives a wrong product', (_, change, code, message) => {
  const { run, isRight } = tiled(change);
  expect(messagesOf(run, code)).toMatch(message);
  expect(isRight).toBe(false);
});

describe('Mmads in a row', () => {
  const twice = (n, between) =>
    onCube(A2, () => {
      const [a, b, sums] = [local('float16', 'A2'), local('float16', 'B2'), local('float32', 'CO1')];
      for (const operand of [a, b]) C.Fill(operand, [1, 16, 0, 1]);
      settle();
      C.Mmad(sums, a, b, { m: 16, n, k: 16 });
      between?.();
      C.Mmad(sums, a, b, { m: 16, n, k: 16, cmatrixInitVal: false });
    });

  it('need a barrier below ten fractals of sums', () => {
    expect(messagesOf(twice(144), 'race-between-pipes')).toContain('PipeBarrier(PIPE_M)');
    expect(codes(twice(144, () => C.PipeBarrier(C.PIPE_M)))).toEqual([]);
    expect(codes(twice(160))).toEqual([]);
  });
});

describe('padding that differs from the load', () => {
  it('is named for int8 B', () => {
    const shape = { type: 'int8', m: 16, n: 40, k: 64 };
    const run = matmul(A2, full([16, 64], 1, 'int8'), full([64, 40], 1, 'int8'), shape, { n: 40 });
    expect(messagesOf(run, 'layout-mismatch')).toContain('give Mmad n = 64');
  });

  it('is named for float A', () => {
    const shape = { type: 'float32', m: 32, n: 16, k: 24, transposeA: true };
    const run = matmul(A2, full([24, 32], 1, 'float32'), full([24, 16], 1, 'float32'), shape, {
      kDirectionAlign: false,
    });
    expect(messagesOf(run, 'layout-mismatch')).toContain('set kDirectionAlign');
  });

  it.each([
    ['fractals for squares', 'int8', 64, [0, 2, 4, 1, 0], /count squares/],
    ['floats in NZ', 'float32', 16, [0, 1, 1, 0, 0], /L1 must hold ZZ/],
  ])('is named for %s', (_, type, size, params, message) => {
    const kernel = (b) => {
      toStrips(local(type, 'B1'), b, 64, 128);
      settle();
      C.LoadDataWithTranspose(local(type, 'B2'), local(type, 'B1'), params);
      settle();
      C.Mmad(local(type === 'int8' ? 'int32' : type, 'CO1'), local(type, 'A2'), local(type, 'B2'), [
        16,
        size,
        size / 2,
      ]);
    };
    expect(messagesOf(onCube(A2, kernel, full([64, 128], 1, type)), 'layout-mismatch')).toMatch(message);
  });
});

describe('unitFlag', () => {
  it.each([
    ['only on Fixpipe', { ...UNIT_FLAGS, mmad: undefined }, /Fixpipe hangs.*unitFlag of 3/],
    ['only on Mmad', { ...UNIT_FLAGS, fixpipe: {} }, /Mmad hangs.*Give Fixpipe a unitFlag of 3/],
    ['with no final 3', { ...UNIT_FLAGS, mmad: () => ({ unitFlag: 2 }) }, /Fixpipe hangs/],
    ['with 3 on every slice', { ...UNIT_FLAGS, mmad: () => ({ unitFlag: 3 }) }, /2 for every slice of k but the last/],
    [
      'with a partial drain',
      { ...UNIT_FLAGS, fixpipe: { unitFlag: 3, nSize: 16 } },
      /Mmad hangs.*all of Mmad's rows and columns/,
    ],
  ])('%s hangs', (_, change, message) => {
    expect(faultOf(() => tiled(change))).toMatchObject({ code: 'unit-flag', message: expect.stringMatching(message) });
  });

  it('must be cleared by the end', () => {
    const leaving = (clear) =>
      onCube(A2, () => {
        C.Mmad(local('float32', 'CO1'), local('float16', 'A2'), local('float16', 'B2'), {
          m: 16,
          n: 32,
          k: 16,
          unitFlag: 3,
        });
        if (clear) C.SetFixPipeConfig(local('uint64', 'CO1'), true);
      });
    expect(messagesOf(leaving(false), 'unit-flag')).toContain('2048 bytes of L0C');
    expect(codes(leaving(true))).toEqual([]);
  });
});

it('names a bias that cmatrixInitVal drops', () => {
  const operands = () => [
    local('float32', 'CO1'),
    local('float16', 'A2'),
    local('float16', 'B2'),
    local('float32', 'C2', 0, 64),
  ];
  const run = onCube(A2, () => C.Mmad(...operands(), [16, 16, 16]));
  expect(messagesOf(run, 'wrong-start')).toContain('ignores its bias');
});

describe('a conversion', () => {
  const x = full([16, 32], 100, 'int8');
  const TENTH = 0x3dcccccd;
  const scaled = (dtype, params, config, device = A2) =>
    draining(device, x, 512, dtype, (out, sums, whole) => C.Fixpipe(out, sums, { ...whole, ...params }, config));

  it('is not deduced from the types', () => {
    expect(faultOf(() => scaled('float16', {})).message).toMatch(/NoQuant.*use DEQF16 or VDEQF16/);
  });

  it('into L1 gives strips on A2, even by default', () => {
    const params = { dstStride: 16, quantPre: 'DEQF16', deqScalar: TENTH };
    const run = draining(A2, x, 16, 'float16', (_, sums, whole) =>
      C.Fixpipe(local('float16', 'C1'), sums, { ...whole, ...params }),
    );
    expect(messagesOf(run, 'ignored-mode')).toContain('writes NZ');
  });

  it('to int8 needs bit 46', () => {
    expect(messagesOf(scaled('int8', { quantPre: 'REQ8', deqScalar: TENTH }), 'reinterpreted-data')).toContain(
      'Bit 46',
    );
  });

  it('cuts its scale, and explain says so', () => {
    const run = scaled('float16', { quantPre: 'DEQF16', deqScalar: TENTH + 0x1000 });
    // 100 × 0.0999755859375 is 9.99756, and the scale as written would give 10.00305.
    const { steps } = explain(run, 0);
    expect(steps.at(-1).note).toContain('from 0.1000305 to 0.09997559');
    expect(steps.at(-1).ideal).toBeCloseTo(10.00305, 4);
  });

  it("names A2's unit of NZ's dstStride on the 950", () => {
    const run = scaled('int32', { dstStride: 32, params: {} }, { format: 'NZ' }, NEWER);
    expect(messagesOf(run, 'layout-mismatch')).toContain('It counts elements here: make it at least 256');
  });
});

it.each([
  [
    'ifTranspose on int8',
    () => C.LoadData(local('int8', 'B2'), local('int8', 'B1'), [0, 1, 1, 0, 0, true]),
    'unsupported-mode',
    /LoadDataWithTranspose/,
  ],
  [
    'a bias in 32-byte blocks',
    () => C.DataCopy(local('float32', 'C2', 0, 256), local('float32', 'C1'), [1, 8, 0, 0]),
    'out-of-bounds',
    /counts 64 bytes/,
  ],
  ['256×256 sums', () => new C.LocalTensor('float32', 'CO1', 0, 256 * 256), 'out-of-memory', /L0C.*131072/],
  ['a bias of 512 floats', () => new C.LocalTensor('float32', 'C2', 0, 512), 'out-of-memory', /bias table.*1024/],
  [
    'swapped operands',
    () => C.Mmad(local('float32', 'CO1'), local('float16', 'B2'), local('float16', 'A2'), [16, 16, 16]),
    'wrong-memory',
    /a lies in L0B. Use L0A \(A2\)/,
  ],
  [
    'integer sums of halves',
    () => C.Mmad(local('int32', 'CO1'), local('float16', 'A2'), local('float16', 'B2'), [16, 16, 16]),
    'type-mismatch',
    /Make it float32/,
  ],
  [
    'DataCopy into L0A',
    () => C.DataCopy(local('float16', 'A2'), local('float16', 'A1'), 256),
    'no-copy-route',
    /Use LoadData/,
  ],
  [
    '256 repeats',
    () => C.LoadData(local('float16', 'A2'), local('float16', 'A1'), { repeatTimes: 256 }),
    'invalid-value',
    /255/,
  ],
  [
    'half a fractal',
    () => C.LoadData(local('float16', 'A2').offset(128), local('float16', 'A1'), { repeatTimes: 1 }),
    'misaligned',
    /512-byte/,
  ],
  [
    "the 950's load",
    () => C.LoadData(local('float16', 'A2'), local('float16', 'A1'), { mStep: 1, kStep: 1 }),
    'not-on-device',
    /950/,
  ],
  [
    'a misspelt field',
    () => C.LoadData(local('float16', 'A2'), local('float16', 'A1'), { repeatTime: 1 }),
    undefined,
    /Unknown name 'repeatTime'/,
  ],
])('refuses %s', (_, kernel, code, message) => {
  const fault = faultOf(() => onCube(A2, kernel));
  expect([fault.code, fault.message]).toEqual([code, expect.stringMatching(message)]);
});
