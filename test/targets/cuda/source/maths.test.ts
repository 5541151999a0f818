// The maths library and the intrinsics, as compiled kernels have them.
import * as cuda from 'kernelscope/cuda';
import { empty, randn, tensor } from 'kernelscope';
import { describe, expect, it } from 'vitest';
import { preprocessCommand, HEADERS } from '../../../../src/compiler/commands.ts';
import { runTool } from '../../../../src/compiler/toolchain.ts';
import * as fast from '../../../../src/targets/cuda/math/fast.ts';
import * as float from '../../../../src/targets/cuda/math/float.ts';
import { CUDA_DIALECTS } from '../../../../src/targets/cuda/source/dialects.ts';
import { mathInstructions } from '../../../../src/targets/cuda/source/math-costs.ts';
import { compilerAssets } from '../../../compiler-assets.ts';
import { range } from '../helpers.ts';
import {
  convert,
  divide,
  FORMATS,
  inEachMode,
  multiply,
  multiplyAdd,
  root,
  toInteger,
  withNegatives,
} from './exact.ts';
import { compileExpressions, expectDefinitions, expectValues, pairsOf, triplesOf } from './expressions.ts';
import { findingsOf, kernelOf, thrownBy } from './helpers.ts';

const NORMAL = randn(900, 'float64').toArray();
const RANDOM = range(300, (i) => NORMAL.slice(3 * i, 3 * i + 3).map((x, nth) => x * 3 ** ((i >> nth) % 5)));
const asFloats = (rows) => rows.map((row) => row.map(Math.fround));

describe('beside TypeScript kernels', () => {
  const edges = [NaN, ...withNegatives([0, 2 ** -140, 0.5, 1, 2.5, 88, 100, 2 ** 127, Infinity])];
  const rows = asFloats([...RANDOM, ...pairsOf(edges).map((pair) => [...pair, 1])]);
  const callOf = (name, { length }) => `${name}(${['x', 'y', 'z'].slice(0, length)})`;

  it('every float function and fast intrinsic gives the same bits', async () => {
    const entries = Object.entries({ ...float, ...fast }).map(([name, f]) => [callOf(name, f), f]);
    await expectDefinitions(Object.fromEntries(entries), rows, { type: 'float' });
  });

  it('fast maths puts each intrinsic in the place of its function', async () => {
    const entries = Object.entries(fast).map(([name, f]) => [callOf(name.slice(2), f), f]);
    const definitions = {
      ...Object.fromEntries(entries),
      'std::exp(x)': fast.__expf,
      '__fdiv_rn(x, y)': cuda.__fdiv_rn,
    };
    const normal = rows.filter((row) => row.every((x) => Math.abs(x) > 0.1 && Math.abs(x) < 10));
    await expectDefinitions(definitions, normal, { type: 'float', fastMath: true });
  });
});

describe('rounding modes', () => {
  it.each([
    ['float', 'f', '__fmaf', [2 ** -149, 2 ** -75, 1 + 2 ** -23, 2 ** 100, 2 ** 128 - 2 ** 104]],
    ['double', 'd', '__fma', [2 ** -1074, 2 ** -537, 1 + 2 ** -52, 2 ** 600, Number.MAX_VALUE]],
  ])('%s arithmetic is exact and then rounded once', async (type, letter, fma, extremes) => {
    const format = FORMATS[type];
    const edges = [NaN, ...withNegatives([0, 1, 3, Infinity, ...extremes])];
    const rows = [
      ...RANDOM.map((row) => row.map((x) => convert(x, format, 'rn'))),
      ...triplesOf(edges).filter((_, i) => i % 4 === 0),
    ];
    const definitions = inEachMode((mode) => ({
      [`__${letter}add_${mode}(x, y)`]: (x, y) => multiplyAdd(x, 1, y, format, mode),
      [`__${letter}sub_${mode}(x, y)`]: (x, y) => multiplyAdd(x, 1, -y, format, mode),
      [`__${letter}mul_${mode}(x, y)`]: (x, y) => multiply(x, y, format, mode),
      [`__${letter}div_${mode}(x, y)`]: (x, y) => divide(x, y, format, mode),
      [`__${letter}rcp_${mode}(x)`]: (x) => divide(1, x, format, mode),
      [`__${letter}sqrt_${mode}(x)`]: (x) => root(x, format, mode),
      [`${fma}_${mode}(x, y, z)`]: (x, y, z) => multiplyAdd(x, y, z, format, mode),
    }));
    await expectDefinitions(definitions, rows, { type });
  });

  it('casts round as they are told, and saturate', async () => {
    const values = [
      0,
      1e-50,
      0.5,
      1.5,
      2.5,
      2.7,
      2 ** 24 + 1,
      2 ** 31 - 0.5,
      2 ** 32,
      2 ** 54,
      2 ** 60 + 2 ** 36,
      2 ** 63,
      1e39,
    ];
    const rows = [NaN, ...withNegatives([...values, Infinity])].flatMap((x) => [0, 1, 3].map((y) => [x, y]));
    const integers = [
      ['int', 32, true],
      ['uint', 32, false],
      ['ll', 64, true],
      ['ull', 64, false],
    ];
    // `n` has more bits than a double.
    const setup = 'const long long n = fabs(x) < 0x1p62 ? (long long)x + (long long)y : 0;';
    const n = (x, y) => (Math.abs(x) < 2 ** 62 ? BigInt(Math.trunc(x)) + BigInt(y) : 0n);
    const definitions = inEachMode((mode) =>
      Object.assign(
        { [`__double2float_${mode}(x)`]: (x) => convert(x, FORMATS.float, mode) },
        ...integers.map(([word, bits, isSigned]) => {
          const topBit = (isSigned ? -1 : 1) * 2 ** (bits - 1);
          const from = (format) => (x, y) =>
            convert(BigInt[isSigned ? 'asIntN' : 'asUintN'](bits, n(x, y)), format, mode);
          return {
            [`__float2${word}_${mode}(x)`]: (x) =>
              toInteger(Math.fround(x), mode, bits, isSigned, bits === 64 ? topBit : 0),
            [`__double2${word}_${mode}(x)`]: (x) => toInteger(x, mode, bits, isSigned, topBit),
            [`__${word}2float_${mode}(n)`]: from(FORMATS.float),
            ...(bits === 64 && { [`__${word}2double_${mode}(n)`]: from(FORMATS.double) }),
          };
        }),
      ),
    );
    await expectDefinitions(definitions, rows, { setup });
  });

  it('ftz flushes the intrinsics, but for the IEEE multiply-add', async () => {
    const bits = (call) => `__float_as_int(${call}(__int_as_float(5 + t), 1, 0))`;
    await expectValues({ [bits('__fmaf_ru')]: 0, [bits('__fmaf_ieee_ru')]: 5 }, { ftz: true });
  });
});

describe('what CUDA adds to C’s library', () => {
  /** Arguments and results, from mpmath at 400 digits. */
  const KNOWN = {
    erfinv: [
      [1e-20, 8.86226925452758e-21],
      [0.3, 0.2724627147267543],
      [-0.75, -0.8134198475976185],
      [0.999999, 3.458910737275499],
    ],
    erfcinv: [
      [1e-300, 26.209469960516124],
      [1e-30, 8.148616223169865],
      [0.25, 0.8134198475976185],
      [1.5, -0.4769362762044699],
    ],
    erfcx: [
      [-5.1, 395393449413.72504],
      [0.5, 0.6156903441929259],
      [25.3, 0.02228260478934045],
      [1000, 0.0005641893014533876],
    ],
    normcdf: [
      [-30.1, 2.4226672179857586e-199],
      [-1, 0.15865525393145705],
      [0.5, 0.6914624612740131],
    ],
    normcdfinv: [
      [1e-20, -9.262340089798407],
      [0.3, -0.5244005127080408],
      [0.975, 1.9599639845400538],
    ],
    cyl_bessel_i0: [
      [-0.5, 1.0634833707413236],
      [30, 781672297823.9775],
    ],
    cyl_bessel_i1: [
      [-0.5, -0.2578943053908963],
      [30, 768532038938.957],
    ],
    sinpi: [
      [1e-9, 3.1415926535897936e-9],
      [0.3, 0.8090169943749475],
      [-1000.9, -0.30901699437501534],
    ],
    cospi: [
      [0.4999, 0.00031415926019123195],
      [1000.9, -0.9510565162951315],
    ],
    rcbrt: [[0.3, 1.4938015821857216]],
    rsqrt: [[0.3, 1.8257418583505538]],
  };

  it('is within 8 ULP in double, and rounded correctly in float', async () => {
    const calls = (name) => [`${name}(x)`, `${name}f(x)`, `${name}(double(float(x)))`];
    const evaluate = await compileExpressions(Object.keys(KNOWN).flatMap(calls));
    for (const [name, cases] of Object.entries(KNOWN)) {
      const results = evaluate(cases);
      const [doubles, floats, widened] = calls(name).map((call) => results[call]);
      cases.forEach(([x, exact], t) =>
        expect(Math.abs(doubles[t] / exact - 1), `${name}(${x})`).toBeLessThan(8 * 2 ** -53),
      );
      expect(floats, name).toEqual(widened.map(Math.fround));
    }
  });

  it('has the special cases that the manual lists, and overloads for floats', async () => {
    await expectValues(
      {
        ...{ 'erfinvf(1)': Infinity, 'erfinv(-1.0)': -Infinity, 'erfinvf(1.5f)': NaN, 'erfinvf(-0.f)': -0 },
        ...{ 'erfcinvf(0)': Infinity, 'erfcinvf(2)': -Infinity, 'erfcinvf(-1)': NaN, 'erfcinvf(2.5f)': NaN },
        ...{ 'erfcxf(-INFINITY)': Infinity, 'erfcxf(INFINITY)': 0, 'normcdff(INFINITY)': 1, 'normcdff(-INFINITY)': 0 },
        ...{ 'normcdfinvf(0)': -Infinity, 'normcdfinvf(1)': Infinity, 'normcdfinvf(0.5f)': 0, 'normcdf(1e308)': 1 },
        ...{
          'sinpif(-0.f)': -0,
          'sinpif(3)': 0,
          'sinpif(-3)': -0,
          'sinpif(INFINITY)': NaN,
          'cospif(0.5f)': 0,
          'cospi(1e300)': 1,
        },
        ...{
          'rcbrtf(-0.f)': -Infinity,
          'rcbrtf(-8)': -0.5,
          'rhypotf(INFINITY, NAN)': 0,
          'norm3df(NAN, 1, -INFINITY)': Infinity,
        },
        ...{
          'norm3df(0x2p100f, 0x3p100f, 0x6p100f)': 7 * 2 ** 100,
          'rnorm4d(1, 1, 1, 1)': 0.5,
          'normf(3, parts)': 3,
          'rnormf(1, parts)': 1,
        },
        ...{
          'cyl_bessel_i0f(0)': 1,
          'cyl_bessel_i1f(-INFINITY)': -Infinity,
          '__frsqrt_rn(16)': 0.25,
          'lroundf(3e9f + t)': 3e9,
        },
        ...{ 'sizeof(rsqrt(1.f))': 4, 'sizeof(exp10(1.f))': 4, 'sizeof(exp(1.f))': 4, 'sizeof(pow(1.f, 2))': 8 },
        ...{
          'abs(t - 1.5f)': 1.5,
          'std::isnan(CUDART_NAN_F)': 1,
          'isinf(CUDART_INF)': 1,
          '__float_as_int(CUDART_NAN_F)': 0x7fffffff,
        },
        ...{ CUDART_PI_F: Math.fround(Math.PI), CUDART_PI_LO: Math.sin(Math.PI), 'cuCabsf(make_cuComplex(3, 4))': 5 },
        ...{
          'cuCdiv({-5e300, 10e300}, {0, 5e300}).x > 1.999': 1,
          'cuCfmaf({1, 2}, {3, 4}, {5, 6}).y': 16,
          'cuCmulf({1, 2}, {3, 4}).x': -5,
        },
      },
      { head: '#include <cuComplex.h>\n#include <math_constants.h>', setup: 'const float parts[] = {1, 2, 2};' },
    );
  });

  it('a function with two results writes to device memory, and is checked there', async () => {
    const { run } = await kernelOf(`__global__ void k(float* y, int* n, float x, int last) {
      y[2] = frexpf(x, n), y[3] = std::frexp(double(x) / 64, n + 1), y[4] = remquof(x, 2, n + 2);
      y[5] = modff(x, y + 6), y[7] = std::modf(-x, y + 8);
      sincospif(x, y + 9, y + 10), __sincosf(0, y + 11, y + 12);
      sincosf(x, y, y + last);
    }`);
    const launch = (last) => run(1, empty(13, 'float32'), empty(3, 'int32'), 11.5, last);
    const { outputs, diagnostics } = launch(1);
    const floats = [Math.sin(11.5), Math.cos(11.5), 11.5 / 16, 11.5 / 16, -0.5, 0.5, 11, -0.5, -11, -1, 0, 0, 1];
    expect([diagnostics, ...outputs.map((each) => each.toArray())]).toEqual([[], floats.map(Math.fround), [4, -2, 6]]);
    expect(findingsOf(await thrownBy(() => launch(13)))).toEqual([expect.stringMatching(/ 5$/)]);
  });
});

describe('integers', () => {
  it('intrinsics give what nvcc 13.0 folds them to', async () => {
    await expectValues({
      'unsigned(__vavgs2(0x80007f05, 0xff038105))': 0xbf810005,
      'unsigned(__vavgs4(0x80007f05, 0xff038105))': 0xbf020005,
      'unsigned(__vavgu2(0x80007f05, 0xff038105))': 0xbf828005,
      'unsigned(__vavgu4(0x80007f05, 0xff038105))': 0xc0028005,
      'unsigned(__vhaddu2(0x80007f05, 0xff038105))': 0xbf818005,
      'unsigned(__vhaddu4(0x80007f05, 0xff038105))': 0xbf018005,
      'unsigned(__vneg2(0x80007f05))': 0x800080fb,
      'unsigned(__vneg4(0x80007f05))': 0x800081fb,
      'unsigned(__vnegss2(0x80007f05))': 0x7fff80fb,
      'unsigned(__vnegss4(0x80007f05))': 0x7f0081fb,
      'unsigned(__popc(0xf0f00001))': 0x9,
      'unsigned(__popcll(0xff000000ff))': 0x10,
      'unsigned(__clz(0))': 0x20,
      'unsigned(__clz(0x00800000))': 0x8,
      'unsigned(__clzll(0))': 0x40,
      'unsigned(__clzll(1ll << 40))': 0x17,
      'unsigned(__ffs(0))': 0x0,
      'unsigned(__ffs(0x80000000))': 0x20,
      'unsigned(__ffsll(1ll << 40))': 0x29,
      'unsigned(__brev(0x12345678))': 0x1e6a2c48,
      'unsigned(__brevll(0x12345678) >> 32)': 0x1e6a2c48,
      'unsigned(__funnelshift_l(0x12345678, 0x9abcdef0, 36))': 0xabcdef01,
      'unsigned(__funnelshift_lc(0x12345678, 0x9abcdef0, 36))': 0x12345678,
      'unsigned(__funnelshift_r(0x12345678, 0x9abcdef0, 36))': 0x1234567,
      'unsigned(__funnelshift_rc(0x12345678, 0x9abcdef0, 36))': 0x9abcdef0,
      'unsigned(__mul24(0x7f800001, 3))': 0xfe800003,
      'unsigned(__umul24(0x7f800001, 3))': 0x1800003,
      'unsigned(__mulhi(-0x12345678, 0x7654321))': 0xff795e36,
      'unsigned(__umulhi(0xfedcba98, 0x87654321))': 0x86cb3650,
      'unsigned(__hadd(0x7fffffff, 0x7ffffffe))': 0x7ffffffe,
      'unsigned(__hadd(-3, 0))': 0xfffffffe,
      'unsigned(__rhadd(-3, 0))': 0xffffffff,
      'unsigned(__uhadd(0xffffffff, 0xfffffffe))': 0xfffffffe,
      'unsigned(__urhadd(0xffffffff, 0xfffffffe))': 0xffffffff,
      'unsigned(__fns(0xaaaaaaaa, 3, 1))': 0x3,
      'unsigned(__fns(0xaaaaaaaa, 3, -2))': 0x1,
      'unsigned(__fns(0xaaaaaaaa, 2, 3))': 0x7,
      'unsigned(__fns(0xaaaaaaaa, 2, 0))': 0xffffffff,
      'unsigned(__fns(0xaaaaaaaa, 30, 2))': 0xffffffff,
      'unsigned(__double2hiint(-1.1))': 0xbff19999,
      'unsigned(__double2loint(-1.1))': 0x9999999a,
      'unsigned(__float_as_uint(__hiloint2double(0x40090000, 1 << 30)))': 0x40480002,
    });
  });

  it('the others follow their definitions', async () => {
    const words = [0, 1, 0x7f7f7fff, 0x80008080, 0xffffffff, 0x80007f05, 0xff038105, 0x1234abcd];
    const partsOf = (word, count, isSigned) =>
      range(count, (at) =>
        Number(BigInt[isSigned ? 'asIntN' : 'asUintN'](32 / count, BigInt(word) >> BigInt((32 / count) * at))),
      );
    const sum = (values) => values.reduce((total, value) => total + value);
    const packed = (parts) =>
      sum(parts.map((part, at) => (part & (2 ** (32 / parts.length) - 1)) * 2 ** ((32 / parts.length) * at)));
    const dot = (count, first, isSigned) => (x, y) =>
      7 + sum(partsOf(x, count, isSigned).map((part, at) => part * partsOf(y, 4, isSigned)[first + at]));
    const wide = (x, y) => (BigInt(x) << 32n) | BigInt(y);
    const definitions = {
      '__dp4a(int(x), int(y), 7)': dot(4, 0, true),
      '__dp4a(x, y, 7u)': dot(4, 0, false),
      '__dp2a_lo(int(x), int(y), 7)': dot(2, 0, true),
      '__dp2a_hi(x, y, 7u)': dot(2, 2, false),
      '__sad(x, y, 5)': (x, y) => (Math.abs((x | 0) - (y | 0)) + 5) >>> 0,
      '__usad(x, y, 5)': (x, y) => (Math.abs(x - y) + 5) >>> 0,
      '__byte_perm(x, y, 0xb0f5)': (x, y) => packed([5, 7, 0, 3].map((at) => [...partsOf(x, 4), ...partsOf(y, 4)][at])),
      'unsigned(__umul64hi(a, b))': (x, y) => Number(BigInt.asUintN(32, (wide(x, y) * wide(y, x)) >> 64n)),
      '__mul64hi(a, b) >> 16': (x, y) => Number((BigInt.asIntN(64, wide(x, y)) * BigInt.asIntN(64, wide(y, x))) >> 80n),
    };
    for (const [count, sign] of [
      [2, 's'],
      [2, 'u'],
      [4, 's'],
      [4, 'u'],
    ]) {
      const [least, most] =
        sign === 's' ? [-(2 ** (32 / count - 1)), 2 ** (32 / count - 1) - 1] : [0, 2 ** (32 / count) - 1];
      const clamp = (value) => Math.min(Math.max(value, least), most);
      const add = (name, f, join = packed) => {
        definitions[`__v${name}${count}(x, y)`] = (x, y) =>
          join(partsOf(x, count, sign === 's').map((a, at) => f(a, partsOf(y, count, sign === 's')[at])));
      };
      add('add', (a, b) => a + b);
      add(`add${sign}s`, (a, b) => clamp(a + b));
      add(`sub${sign}s`, (a, b) => clamp(a - b));
      add(`absdiff${sign}`, (a, b) => Math.abs(a - b));
      add(`sad${sign}`, (a, b) => Math.abs(a - b), sum);
      add(`max${sign}`, Math.max);
      add(`min${sign}`, Math.min);
      add(`cmple${sign}`, (a, b) => -(a <= b));
      add(`setgt${sign}`, (a, b) => +(a > b));
      add('cmpne', (a, b) => -(a !== b));
    }
    const setup = 'const unsigned long long a = (x + 0ull) << 32 | y, b = (y + 0ull) << 32 | x;';
    await expectDefinitions(definitions, pairsOf(words), { type: 'unsigned', setup });
  });
});

describe('costs', () => {
  it('every function that the headers make opaque has one, and so has C’s library', async () => {
    const dialect = CUDA_DIALECTS['cuda-kernel'];
    const source = '#include "cuda_runtime.h"\n#include "cuda_bf16.h"\n#include "cooperative_groups.h"';
    const texts = [...dialect.headers(), ['all.cu', source]];
    const files = new Map(texts.map(([name, text]) => [`${HEADERS}/${name}`, new TextEncoder().encode(text)]));
    const command = preprocessCommand(
      dialect.split.sidesOf('all.cu', []).device.language,
      [],
      `${HEADERS}/all.cu`,
      '/all.ii',
    );
    const { written } = await runTool(await compilerAssets(), command, files);
    const text = new TextDecoder().decode([...written.values()][0]);
    const opaque = text.match(/(?<=__ks_math_)\w+/g);
    const library = [
      ...text.matchAll(/ (\w+)\(float __x(?:, (?:float|int) \w+)*\) noexcept \{\s+return __builtin_\1f\(/g),
    ].flatMap(([, name]) => [name, `${name}f`]);
    expect(opaque).toContain('h2exp_bfloat16');
    expect(library).toContain('tgammaf');
    const names = new Set([...opaque, ...library]);
    expect([...names].filter((name) => !mathInstructions(name))).toEqual([]);
  });

  it('an A100’s SM makes 16 special function results a cycle', async () => {
    const { run } = await kernelOf(`__global__ void k(float* y, int rounds) {
      float value = y[threadIdx.x];
      for (int i = 0; i < rounds; i++) value = __log2f(__log2f(value));
      y[threadIdx.x] = value;
    }`);
    const cycles = (rounds) => run(1024, tensor(range(1024), 'float32'), rounds).cycles;
    expect((cycles(60) - cycles(20)) / 40).toBeCloseTo((2 * 1024) / 16, 0);
  });
});
