// The same programs in C and in TypeScript.
import { readFileSync } from 'node:fs';
import { empty, explain, randn, reference, tensor, workspace, zeros } from 'kernelscope';
import * as D from 'kernelscope/dsp';
import { describe, expect, it } from 'vitest';
import { lineWith } from '../../compiler/workspace.ts';
import { shared, sharedPath } from '../../shared.ts';
import { codesOf, firmwareOf, resultsOf, runC } from './firmware.ts';
import { faultOf, largestError, modelOf, settingsOf } from './models.ts';

describe.skipIf(!shared).each([
  { file: 'shared.c', device: 'mt7004', coreMask: 0b1111, base: 0x88000000, step: 0x100000, scratch: 10 },
  { file: 'shared.c', device: 'ft78ne', coreMask: 0b1111, base: 0x88000000, step: 0x100000, scratch: 10 },
  { file: 'private.c', device: 'mt7004', coreMask: 0b0001, base: 0x10000000, step: 0x4000, scratch: 12 },
])("the manual's $file on $device", ({ file, device, coreMask, base, step, scratch }) => {
  const shape = { T: 2, B: 2, I: 2, H: 2 };
  const { input, layers, hiddenState } = modelOf(shape);
  const place = (slot) => base + slot * step;
  const check = place(16);
  const tensors = [
    ...[empty([2, 1, 2, 2], 'float32'), input, ...Object.values(layers[0]), hiddenState].map((values, slot) =>
      D.at(place(slot), values),
    ),
    ...[place(8), check].map((address) => D.at(address, empty([1, 2, 2], 'float32'))),
  ];
  const source = () => readFileSync(sharedPath(`cases/dsp-manual/${file}`), 'utf8');

  function* port() {
    const array = (slot) => D.ptr(place(slot), 'float32');
    const [buffer, param] = [D.ptrArray(place(7), 'float32', 4), D.gruParameter(place(9))];
    if (D.GetLogicCoreId(coreMask, D.get_core_id()) === 0) {
      for (const slot of [8, 16]) D.memcpy(array(slot), array(6), 16);
      for (let i = 0; i < 4; i++) buffer[i] = array(scratch + i);
      Object.assign(param, settingsOf(shape));
    }
    if (file === 'shared.c') yield* D.sys_bar(0, 4);
    yield* (file === 'shared.c' ? D.fp_Gru_s : D.fp_Gru_p)(
      ...[0, 1, 2, 3, 4, 5, 8].map(array),
      buffer,
      param,
      coreMask,
    );
  }

  it.each([check, `0x${check.toString(16)}`, `((float *)0x${check.toString(16)})`])(
    'runs unchanged with the address %s, as its port does',
    async (address) => {
      const run = await runC(
        source(),
        { device, coreMask, defines: { check_output_hidden_state: address } },
        ...tensors,
      );
      expect(resultsOf(run)).toEqual(resultsOf(D.launch({ device, coreMask }, port, ...tensors)));
      expect(run.diagnostics).toEqual([]);
      expect(largestError(run.outputs[0], reference.gru(input, layers, { hiddenState }).output)).toBeLessThan(1e-6);
    },
  );

  it('says how to supply the name that it does not declare', async () => {
    await expect(runC(source(), { device })).rejects.toThrow(/check_output_hidden_state.*defines/);
  });

  // The private form runs on one core, and has no barrier.
  if (file === 'private.c') return;
  it('has a race without its barrier', async () => {
    const text = source().replace('sys_bar(0, core_num);', '');
    const run = await runC(text, { device, coreMask, defines: { check_output_hidden_state: check } }, ...tensors);
    expect(run.diagnostics[0]).toMatchObject({
      code: 'race-between-cores',
      file: 'k.c',
      line: lineWith(text, 'fp_Gru_s('),
    });
    expect(run.diagnostics[0].message).toContain('Put `sys_bar(0, core_num)` between');
  });
});

describe.each([
  ['mt7004', 'float32', 'float', 0],
  ['mt7004', 'float16', 'half', 0],
  ['ft78ne', 'int8', 'int8_t', 5],
])('every operation on %s in %s', (device, dtype, type, shift) => {
  const SOURCE = `void layer(T *y, const T *x, const T *w, int bug) {
    int rank = GetLogicCoreId(6, get_core_id());
    T *a = privateMemory(), *b = a + 32, *c = b + 32, *d = c + 16, *bias = d + 16;
    dmaCopy2D(a, x + rank * 8, 4, 8, 8, 16);
    DmaTransfer last = dmaCopy3D(b, w, 2, 2, 8, 16, 8, 8, 16);
    if (bug != 1) dmaWait(last);
    if (bug != 2) vecFill(bias, 3, 4);
    matMul(c, a, b, .m = 4, .n = 4, .k = 8, .transposeB = 1, .bias = bias, .shift = SHIFT);
    vecSigmoid(d, c, 16);
    vecTanh(a, c, 16);
    vecMul(b, a, d, 16, SHIFT);
    vecScale(c, c, 2, 16, .shift = SHIFT);
    vecBlend(a, b, c, d, 16);
    vecAdd(a, a, b, 16);
    vecSub(a, a, d, 16);
    a[0] = a[1];
    dmaCopy(y + (bug == 3 ? 0 : bug == 4 ? 5000 : rank * 17), a, 16);
    dmaWait();
    memset(y + rank * 17 + 16, 0, sizeof(T));
}`;
  function port(y, x, w, bug) {
    const rank = D.GetLogicCoreId(6, D.get_core_id());
    const [a, b, c, d, bias] = [0, 32, 64, 80, 96].map((at) => D.privateMemory(dtype).offset(at));
    D.dmaCopy(a, x.offset(rank * 8), { shape: [4, 8], srcStrides: [16] });
    const last = D.dmaCopy(b, w, { shape: [2, 2, 8], srcStrides: [8, 16] });
    if (bug !== 1) D.dmaWait(last);
    if (bug !== 2) D.vecFill(bias, 3, 4);
    D.matMul(c, a, b, { m: 4, n: 4, k: 8, transposeB: true, bias, shift });
    D.vecSigmoid(d, c, 16);
    D.vecTanh(a, c, 16);
    D.vecMul(b, a, d, 16, { shift });
    D.vecScale(c, c, 2, 16, { shift });
    D.vecBlend(a, b, c, d, 16);
    D.vecAdd(a, a, b, 16);
    D.vecSub(a, a, d, 16);
    a.set(0, a.get(1));
    D.dmaCopy(y.offset(bug === 3 ? 0 : bug === 4 ? 5000 : rank * 17), a, 16);
    D.dmaWait();
    D.memset(y.offset(rank * 17 + 16), 0, empty(1, dtype).byteLength);
  }
  const random = (size, seed) =>
    shift ? D.quantize(randn(size, 'float32', { seed }), 4) : randn(size, dtype, { seed });
  const args = [empty(34, dtype), random(64, 1), random(32, 2)];
  const build = () => firmwareOf(SOURCE, { device, coreMask: 6, kernel: 'layer', defines: { T: type, SHIFT: shift } });

  it.each(
    [undefined, 'race-between-pipes', 'uninitialised-read', 'race-between-cores'].map((code, bug) => [bug, code]),
  )('gives equal bits, cycles and findings with mistake %i', async (bug, code) => {
    const run = (await build()).run(...args, bug);
    expect(resultsOf(run)).toEqual(resultsOf(D.launch({ device, coreMask: 6 }, port, ...args, bug)));
    expect(codesOf(run)[0]).toBe(code);
  });

  it('holds a pointer to its tensor', async () => {
    const { run } = await build();
    const expected = faultOf(() => D.launch({ device, coreMask: 6 }, port, ...args, 4)).message.replace(
      'argument 1',
      'y',
    );
    expect(faultOf(() => run(...args, 4))).toMatchObject({ code: 'out-of-bounds', line: 17, message: expected });
  });
});

describe.each([
  ['mt7004', 'float32', 'float', 'fp'],
  ['mt7004', 'float16', 'float16', 'hp'],
  ['ft78ne', 'int8', 'int8_t', 'i8'],
])("a GRU on %s in %s, with the program's own variables", (device, dtype, type, prefix) => {
  const SOURCE = `GruParameter param = {3, 5, 4, 2, 10, 0, 0, 5, 0, 5, 4};
void both(T *shared, T *own, T *x, T *wg, T *wr, T *bg, T *br, T *h, T *scratch) {
    T *buffer[4] = {scratch, scratch + 200, scratch + 400, scratch + 600};
    SHARED(shared, x, wg, wr, bg, br, h, buffer, &param, 3);
    if (get_core_id() == 0) return;
    static T y[40], input[24], g[45], r[75], gBias[15], rBias[15], state[10], work[4][120];
    memcpy(input, x, sizeof input);
    memcpy(g, wg, sizeof g);
    memcpy(r, wr, sizeof r);
    memcpy(gBias, bg, sizeof gBias);
    memcpy(rBias, br, sizeof rBias);
    for (int i = 0; i < 4; i++) buffer[i] = work[i];
    GruParameter copy = param;
    PRIVATE(y, input, g, r, gBias, rBias, state, buffer, &copy, 2);
    for (int i = 0; i < 40; i++) own[i] = y[i];
}`;

  it('gives the bits of gru in both forms', async () => {
    const { input, layers } = modelOf({ T: 4, B: 2, I: 3, H: 5 });
    const convert = (values, bits) => (dtype === 'int8' ? D.quantize(values, bits) : values.astype(dtype));
    const run = await runC(
      SOURCE,
      {
        device,
        coreMask: 3,
        kernel: 'both',
        defines: { T: type, SHARED: `${prefix}_Gru_s`, PRIVATE: `${prefix}_Gru_p` },
      },
      ...[empty(40, dtype), empty(40, dtype), convert(input, 5)],
      ...Object.values(layers[0]).map((values) => convert(values, 7)),
      ...[zeros(10, dtype), workspace(800, dtype)],
    );
    const expected = convert(D.gru({ device, dtype }, input, layers).outputs[0], 7).toArray();
    expect(run.outputs.slice(0, 2).map((output) => output.toArray())).toEqual([expected, expected]);
    expect(run.diagnostics).toEqual([]);
  });
});

it('explain follows a value through local arrays, to the lines that made it', async () => {
  const source = `void f(float *y, float *x) {
    float a[2], b[2] = {10, 20};
    dmaWait(dmaCopy(a, x, 2));
    vecAdd(a, a, b, 2);
    memcpy(y, a, sizeof a);
}`;
  const run = await runC(source, { kernel: 'f' }, empty(2, 'float32'), tensor([1, 2], 'float32'));
  expect(run.outputs[0].toArray()).toEqual([11, 22]);
  expect(explain(run, 1).steps).toContainEqual(expect.objectContaining({ file: 'k.c', line: 4, value: 22 }));
});
