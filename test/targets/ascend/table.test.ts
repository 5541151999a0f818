// What each chip takes. The expected answers are read from the manual's pages and the vendor's headers, not from the table.
import { DeviceError, full, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import { CALLS } from '../../../src/targets/ascend/ascendc/table/index.ts';
import { inUb } from './kernels.ts';

const [A2, V950, KIRIN, B310, P310, VECTOR, V910] = [
  ...['atlas-a2', 'ascend-950pr', 'kirin-x90', 'atlas-200i-a2', 'ascend-310p', 'ascend-310p-vector', 'ascend-910'],
];

/** "ok", "finds CODE" or "throws CODE", and the message. `t(dtype)` is a new tensor of ones' bytes. */
function outcomeOf(device, body) {
  const kernel = (gm) => {
    const ub = new C.LocalMemAllocator();
    return body((dtype, count = 1024) => ub.Alloc(dtype, count), gm);
  };
  try {
    const [found] = C.launch({ device, numBlocks: 1 }, kernel, zeros(256, 'int32')).diagnostics;
    return found ? [`finds ${found.code}`, found.message] : ['ok'];
  } catch (error) {
    if (!(error instanceof DeviceError)) throw error;
    return [`throws ${error.diagnostic.code}`, error.message];
  }
}

const unary = (name, dtype) => (t) => C[name](t(dtype), t(dtype), 256);
const binary = (name, dtype) => (t) => C[name](t(dtype), t(dtype), t(dtype), 256);
const scalar = (name, dtype) => (t) => C[name](t(dtype), t(dtype), 1, 256);
const cast = (from, to, mode) => (t) => C.Cast(t(to), t(from), `CAST_${mode}`, 256);
const compare = (dtype, mode) => (t) => C.Compare(t('uint8'), t(dtype), t(dtype), mode, 256);

it.each([
  ['int32 And', V950, binary('And', 'int32'), 'ok'],
  ['int32 And', A2, binary('And', 'int32'), 'throws unsupported-type'],
  ['uint32 Add', V950, binary('Add', 'uint32'), 'ok'],
  ['int8 Add', V950, binary('Add', 'int8'), 'ok'],
  ['int8 Add with a mask', V950, (t) => C.Add(t('int8'), t('int8'), t('int8'), 64, 1, {}), 'throws unsupported-type'],
  ['int8 Mul', V950, binary('Mul', 'int8'), 'throws unsupported-type'],
  ['uint32 Adds', V950, scalar('Adds', 'uint32'), 'throws unsupported-type'],
  ['bfloat16 Exp', V950, unary('Exp', 'bfloat16'), 'finds unsupported-type'],
  ['bfloat16 Div', V950, binary('Div', 'bfloat16'), 'finds unsupported-type'],
  ['bfloat16 FusedMulAdd', V950, binary('FusedMulAdd', 'bfloat16'), 'ok'],
  ['int64 Reciprocal', V950, unary('Reciprocal', 'int64'), 'throws not-modelled'],
  ['Maxs', V910, scalar('Maxs', 'float16'), 'finds not-on-device'],
  ['Maxs on a type that no older chip has', V910, scalar('Maxs', 'uint8'), 'throws not-on-device'],
  ['Brcb', V910, (t) => C.Brcb(t('float16'), t('float16'), 1, {}), 'finds not-on-device'],
  ['Brcb', B310, (t) => C.Brcb(t('float16'), t('float16'), 1, {}), 'finds not-on-device'],
  ['int32 Brcb', KIRIN, (t) => C.Brcb(t('int32'), t('int32'), 1, {}), 'finds unsupported-type'],
  ['int16 Add', V910, binary('Add', 'int16'), 'finds unsupported-type'],
  ['float Relu', V910, unary('Relu', 'float32'), 'finds unsupported-type'],
  ['float ReduceSum', V910, binary('ReduceSum', 'float32'), 'finds unsupported-type'],
  ['int32 ReduceSum', V950, binary('ReduceSum', 'int32'), 'ok'],
  ['int16 Abs', B310, unary('Abs', 'int16'), 'ok'],
  ['ShiftLeft', P310, scalar('ShiftLeft', 'int16'), 'finds not-on-device'],
  ['Add', VECTOR, binary('Add', 'float16'), 'finds not-on-device'],
  ['Sigmoid', V910, unary('Sigmoid', 'float16'), 'ok'],
  ['Tanh', V910, unary('Tanh', 'float16'), 'finds not-on-device'],
  ['Gelu', V910, unary('Gelu', 'float16'), 'throws not-on-device'],
  ['half into float', A2, (t) => C.MulAddDst(t('float32'), t('float16'), t('float16'), 64), 'ok'],
  ['half into float', B310, (t) => C.MulAddDst(t('float32'), t('float16'), t('float16'), 64), 'finds unsupported-type'],
  ['float into half', A2, (t) => C.Axpy(t('float16'), t('float32'), 2, 64), 'throws type-mismatch'],
  ['int32 equality', A2, compare('int32', 'EQ'), 'ok'],
  ['int32 equality', P310, compare('int32', 'EQ'), 'finds unsupported-type'],
  ['int32 order', A2, compare('int32', 'LT'), 'throws unsupported-type'],
  ['int32 order', V950, compare('int32', 'LT'), 'ok'],
  ['an atomic half add', V910, () => C.SetAtomicAdd('float16'), 'finds unsupported-type'],
  ['an atomic add', KIRIN, () => C.SetAtomicAdd('float32'), 'finds not-on-device'],
  ['MulAddRelu', KIRIN, binary('MulAddRelu', 'float32'), 'finds not-on-device'],
  [
    'a sum along an axis',
    KIRIN,
    (t) => C.ReduceSum('AR', t('float32'), t('float32'), [2, 8], true),
    'throws not-on-device',
  ],
  ['an atomic maximum', P310, () => C.SetAtomicMax('float32'), 'finds not-on-device'],
  ['float to int64', A2, cast('float32', 'int64', 'RINT'), 'ok'],
  ['float to int32 with no mode', A2, cast('float32', 'int32', 'NONE'), 'finds unsupported-mode'],
  ['float to bfloat16, to odd', A2, cast('float32', 'bfloat16', 'ODD'), 'finds unsupported-mode'],
  ['float to half with RINT', P310, cast('float32', 'float16', 'RINT'), 'finds unsupported-mode'],
  ['int16 to float', V910, cast('int16', 'float32', 'NONE'), 'finds unsupported-type'],
  ['half to bfloat16', V950, cast('float16', 'bfloat16', 'RINT'), 'ok'],
  ['half to bfloat16', A2, cast('float16', 'bfloat16', 'RINT'), 'throws unsupported-type'],
  ['uint8 to uint32', V950, cast('uint8', 'uint32', 'NONE'), 'ok'],
  ['roundEn', V950, (t) => C.ShiftRight(t('int16'), t('int16'), 1, 64, 1, {}, true), 'throws unsupported-mode'],
  [
    'the library’s Exp',
    P310,
    (t) => C.Exp(t('float32'), t('float32'), 64, { taylorExpandLevel: 9 }),
    'throws not-on-device',
  ],
  [
    'the library’s ReduceSum in half',
    A2,
    (t) => C.ReduceSum('AR', t('float16'), t('float16'), [2, 16], true),
    'throws unsupported-type',
  ],
  ['ReduceMax with a tiny tmp', V950, (t) => C.ReduceMax(t('float32'), t('float32'), t('float32', 1), 1024), 'ok'],
  [
    'ReduceMax with a tiny tmp',
    P310,
    (t) => C.ReduceMax(t('float32'), t('float32'), t('float32', 1), 1024),
    'throws out-of-bounds',
  ],
])('%s on %s', (_, device, body, expected) => {
  expect(outcomeOf(device, body)[0]).toBe(expected);
});

it.each([
  ['Duplicate with its strides in a struct', (d) => C.Duplicate(d, 3, 2, 2, { dstRepStride: 1 }), [0, 1, 8, 9], 3],
  ['Duplicate without a block stride', (d) => C.Duplicate(d, 3, 2, 2, undefined, 1), [0, 1, 8, 9], 3],
  ['a sum with a number for its order', (d, s) => C.ReduceRepeat('SUM', d, s, 5, 1, 1, 1, 8, 0), [0], 10],
])('%s is a finding, and still runs', (_, body, written, value) => {
  const { run, values } = inUb([zeros(16, 'float32'), full(16, 2, 'float32')], body);
  expect(run.diagnostics.map(({ code }) => code)).toEqual(['bad-arguments']);
  expect(values[0]).toEqual(Array.from({ length: 16 }, (_, i) => (written.includes(i) ? value : 0)));
});

it('a refusal names the chips that have the call', () => {
  expect(outcomeOf(A2, binary('And', 'int32'))[1]).toBe(
    'And takes int16 or uint16 on atlas-a2, not int32. Cast the data first, or use ascend-950pr or ascend-950dt.',
  );
});

describe('what the vendor has and the simulator lacks', () => {
  const half = (t, count) => Array.from({ length: count }, () => t('float16'));

  it.each([
    ['Adds with its scalar first, as on the 950,', (t) => C.Adds(t('float16'), 1, t('float16'), 16)],
    ['Muls with its scalar in a tensor, as on the 950,', (t) => C.Muls(...half(t, 3), 16)],
    ['WholeReduceSum on int16', (t) => C.WholeReduceSum(t('int32'), t('int16'), 128, 1, 1, 1, 8)],
    ['DataCopy from ND to NZ into UB', (t, gm) => C.DataCopy(t('int32'), gm, { ndNum: 1, nValue: 16 })],
    ['Cast of a scalar', () => C.Cast(1.5)],
    ["Tanh's template flag config", (t) => C.Tanh(...half(t, 2), 16, { config: {} })],
    ['DataCopy between ND and NZ', (t, gm) => C.DataCopy(gm, t('int32'), { ndNum: 1, nValue: 16 })],
    ['TPosition.SPM', () => new C.TBuf('SPM')],
    ['HardEvent.M_V', () => C.SetFlag('M_V', 0)],
    ['QuantMode_t.REQ4', () => C.QuantMode_t.REQ4],
  ])('%s says so', (what, body) => {
    const message = `${what} is part of Ascend C, and is not modelled in Kernelscope.`;
    expect(outcomeOf(V950, body)).toEqual(['throws not-modelled', message]);
  });

  it('is a finding where it used to be passed over', () => {
    expect(outcomeOf(A2, (t, gm) => C.DataCopy(t('int32'), gm, [1, 1, 0, 0], { blockMode: 1 }))[0]).toBe(
      'finds not-modelled',
    );
  });

  it('is never said of a slip', () => {
    expect(outcomeOf(A2, (t) => C.Add(...half(t, 3)))[0]).toBe('throws bad-arguments');
    expect(outcomeOf(A2, (t, gm) => C.DataCopy(t('int32'), gm, 8, 8))[0]).toBe('finds bad-arguments');
    expect(() => outcomeOf(A2, () => C.SetFlag('V_MTE9', 0))).toThrow(/event must be/);
  });

  it('includes the 4-bit and 8-bit floats', () => {
    expect(() => outcomeOf(V950, (t) => t('fp8_e4m3fn_t'))).toThrow("'fp8_e4m3fn_t', a type that is not modelled");
  });
});

it('every call that the module exports has an entry, and every entry a call', () => {
  const isCall = (name) => /^[A-Z]/.test(name) && typeof C[name] === 'function' && !/^class/.test(String(C[name]));
  const onHost = Object.keys(C).filter((name) => /^Get\w+(TmpSize|TmpBufferFactorSize)$|^IsBasicBlockIn/.test(name));
  const ofMatmul = 'AlignUp CeilDivision ConstCeil DivCeil InitGlobalMemory MatmulType REGIST_MATMUL_OBJ'.split(' ');
  const ofLaunch = ['ASCEND_IS_AIC', 'ASCEND_IS_AIV', 'GetSysWorkSpacePtr', 'GetUserWorkspace', 'SetSysWorkspace'];
  expect(Object.keys(C).filter(isCall).sort()).toEqual(
    [...Object.keys(CALLS), ...onHost, ...ofMatmul, ...ofLaunch].sort(),
  );
});
