// Operator projects, compiled and run. The projects are in test/fixtures/operators.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { entriesOf } from '../../../src/analysis/show.ts';
import { empty, full, tensor, workspace, zeros } from '../../../src/numeric/create.ts';
import { loadOperator } from '../../../src/targets/ascend/operator/index.ts';
import { workspaceOf } from '../../compiler/workspace.ts';
import { lowerLimits } from '../../limits/lower.ts';
import { shared } from '../../shared.ts';

function filesOf(parent, project) {
  const names = readdirSync(`${parent}/${project}`, { recursive: true }).map((name) => `${project}/${name}`);
  const files = names.filter((name) => statSync(`${parent}/${name}`).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(`${parent}/${name}`, 'utf8')]));
}

const FILES = { ...filesOf('test/fixtures/operators', 'affine'), ...filesOf('test/fixtures/operators', 'pair') };
const [HOST, KERNEL] = ['affine/op_host/affine.cpp', 'affine/op_kernel/affine.cpp'];

const placeOf = (file, text) => ({ file, line: FILES[file].split('\n').findIndex((line) => line.includes(text)) + 1 });
const edited = (file, from, to) => workspaceOf({ ...FILES, [file]: FILES[file].replace(from, to) });
const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable('It ran.'),
    (error) => error.diagnostic ?? error,
  );
const faultLike = (code, place, message) => ({ code, ...place, message: expect.stringMatching(message) });

/** The rows of the tables that `show` draws. */
const shown = (run) =>
  Object.fromEntries(entriesOf(run)[0].blocks.flatMap((block) => (block.kind === 'table' ? block.rows : [])));

const count = (length) => Array.from({ length }, (_, i) => i);

describe('an operator with macro tiling data', () => {
  const [x, scale] = [tensor(count(150), 'float32', [3, 50]), tensor([2], 'float32')];
  let affine;
  const runMode = (mode, input = x, options = {}) =>
    affine.run([input, null, scale], { attributes: { mode, ...options } });
  beforeAll(async () => void (affine = await loadOperator(workspaceOf(FILES), 'affine')));

  it.each(['float32', 'float16'])(
    'infers its output and runs in %s, on the first device that it names',
    async (dtype) => {
      const run = await affine.run([x.astype(dtype), full([3, 50], 0.5, dtype), scale]);
      expect(run).toMatchObject({ device: 'atlas-a3', diagnostics: [], outputs: [{ dtype, shape: [3, 50] }] });
      expect(run.output.toArray()).toEqual(count(150).map((i) => 2 * i + 0.5));
    },
  );

  it('gets a null pointer for an optional input that is left out', async () => {
    expect((await affine.run([x, undefined, scale])).output.toArray()).toEqual(count(150).map((i) => 2 * i));
  });

  it('shows the tiling that it chose', async () => {
    expect(shown(await runMode('plain'))).toEqual({
      'Tiling key': '1',
      Blocks: '3',
      Workspace: '2 KiB for the kernel, 16 MiB for the system',
      // 1 byte padded to 8, 18 padded to 24, 4 padded to 8, and twice 8.
      'Tiling data': '56 bytes',
      staged: '0',
      'split.blocks': '3',
      'split.lengths': '[64, 64, 22, … 5 zeros]',
      scale: '2',
      checksum: String(-3 + 50 + 3000 + 30000),
      ubBytes: String(192 * 1024 - 256),
    });
  });

  it('takes attributes of every kind in place of their defaults', async () => {
    const run = await runMode('plain', x, {
      whole: 2 ** 20,
      real: 0.25,
      list: [1, 2, 3],
      lists: [[400], [500, 9], [600]],
    });
    expect(shown(run).checksum).toBe(String(2 ** 20 + 25 + 6 + 1500));
  });

  it('runs on the device that it is given', async () => {
    const run = await (
      await loadOperator(workspaceOf(FILES), './affine/', { device: 'atlas-a2' })
    ).run([x, null, scale]);
    expect(run.device).toBe('atlas-a2');
  });

  it('has the workspace that it asked for beyond the system’s, and no more', async () => {
    const run = await runMode('plain', x, { staged: true });
    expect([run.outputs.length, run.diagnostics, run.output.toArray()]).toEqual([1, [], count(150).map((i) => 2 * i)]);
    const overrun = await failureOf(runMode('no room', x, { staged: true }));
    expect(overrun).toMatchObject(faultLike('out-of-bounds', placeOf(KERNEL, 'DataCopyPad(At(to)'), /of workspace/));
  });

  it.each([
    ['tilingBytes', 56, /has 56. The limit is 55 bytes/],
    ['tensorBytes', 16 * 2 ** 20 + 2048, /workspace of 16779264 bytes, and the limit is 16 MiB/],
  ])('may ask for all of %s, and not a byte more', async (limit, bytes, message) => {
    await runMode('plain');
    lowerLimits({ [limit]: bytes });
    expect((await runMode('plain')).diagnostics).toEqual([]);
    lowerLimits({ [limit]: bytes - 1 });
    await expect(runMode('plain')).rejects.toThrow(message);
  });

  it('may offer as many combinations of types as the limit, and no more', async () => {
    const load = async () => (await loadOperator(workspaceOf(FILES), 'affine')).run([x, null, scale]);
    lowerLimits({ operatorTypeRows: 2 });
    expect((await load()).diagnostics).toEqual([]);
    lowerLimits({ operatorTypeRows: 1 });
    await expect(load()).rejects.toThrow('more than 1 combinations, which is the limit');
  });

  it('reads another struct under another key', async () => {
    const run = await runMode('fill', zeros(64, 'float32'));
    expect([run.output.toArray(), run.diagnostics]).toEqual([new Array(64).fill(2), []]);
    expect(shown(run)).toMatchObject({ 'Tiling key': '2', value: '2' });
  });

  it('is warned when it reads a larger struct than was saved', async () => {
    const { diagnostics } = await runMode('wrong struct', zeros(64, 'float32'));
    const place = placeOf(KERNEL, 'GET_TILING_DATA_PTR_WITH_STRUCT');
    expect(diagnostics).toMatchObject([faultLike('short-tiling-data', place, /56 bytes .* AffineTiling, .* gave 8/)]);
  });

  it('uses the outputs that it is given, and names one that is left partly unwritten', async () => {
    const run = await affine.run([x, null, scale], {
      attributes: { mode: 'unknown' },
      outputs: [empty(160, 'float32')],
    });
    expect(run.output.shape).toEqual([160]);
    expect(run.diagnostics).toMatchObject([
      faultLike('unwritten-output', { file: KERNEL }, /10 of the 160 elements of y/),
    ]);
  });

  it.each([
    ['fail', 'bad-tiling', HOST, 'return ge::GRAPH_FAILED', /tiling function returns GRAPH_FAILED/],
    ['round down', 'bad-tiling', HOST, 'SetBlockDim(blocks)', /asks for 0 blocks/],
    ['no blocks', 'bad-tiling', HOST, 'SetTiling(optiling', /never calls SetBlockDim/],
    ['no size', 'bad-tiling', KERNEL, 'GET_TILING_DATA(data', /gave none.*SetDataSize/],
    ['odd key', 'bad-tiling', KERNEL, 'TILING_KEY_IS(1)', /key is 7.*only for 1, 2 and 3/],
    ['unknown', 'bad-operator', HOST, 'SetInferShape', /y the shape \[-1\].*outputs/],
  ])('explains the mistake "%s" on its line', async (mode, code, file, text, message) => {
    expect(await failureOf(runMode(mode, zeros(10, 'float32')))).toMatchObject(
      faultLike(code, placeOf(file, text), message),
    );
  });

  it.each([
    [[x], {}, /3 inputs, x, bias \(optional\) and scale, but it was given nothing for scale/],
    [[x, x, scale, x], {}, /3 inputs.*given 4/],
    [x, {}, /as an array of tensors, not a Tensor/],
    [[x, null, 2], {}, /input scale must be a tensor, but it is 2/],
    [[workspace(4, 'float32'), null, scale], {}, /input x is a workspace/],
    [
      [x.astype('int32'), null, scale],
      {},
      /\(x, scale\) as \(float16, float32\) or \(float32, float32\), but was given \(int32, float32\)/,
    ],
    [[x, null, scale], { outputs: [empty(150, 'float16')] }, /\(x, scale, y\).*given \(float32, float32, float16\)/],
    [[x, null, scale], { outputs: [] }, /1 output, y, but it was given nothing for y/],
    [[x, null, scale], { attribute: {} }, /Unknown name 'attribute'/],
    [
      [x, null, scale],
      { attributes: { stage: true } },
      /Unknown name 'stage' in Affine's attributes. Use mode, staged/,
    ],
    [[x, null, scale], { attributes: { staged: 1 } }, /staged must be true or false, but it is 1/],
    [[x, null, scale], { attributes: { whole: 0.5 } }, /whole must be an integer/],
    [[x, null, scale], { attributes: { list: [1, '2'] } }, /list\[1\] must be a number, but it is '2'/],
  ])('refuses bad arguments (%#)', async (inputs, options, message) => {
    await expect(affine.run(inputs, options)).rejects.toThrow(message);
  });

  it('says which parameters the kernel must have', async () => {
    const operator = await loadOperator(edited(KERNEL, 'GM_ADDR scale, ', ''), 'affine');
    const expected = /has 5 parameters.*x, bias, scale, y, workspace and tiling/;
    expect(await failureOf(operator.run([x, null, scale]))).toMatchObject(
      faultLike('bad-operator', placeOf(KERNEL, '__global__'), expected),
    );
  });

  it('without an InferShape, takes the shape that all its inputs have, or else asks for outputs', async () => {
    const operator = await loadOperator(edited(HOST, 'this->SetInferShape(ge::InferShape);', ''), 'affine');
    expect((await operator.run([scale, null, scale])).output.toArray()).toEqual([4]);
    expect(await failureOf(operator.run([x, null, scale]))).toMatchObject(
      faultLike('bad-operator', placeOf(HOST, 'Output("y")'), /no InferShape.*outputs: \[empty/),
    );
  });

  it('says where the kernel must be', async () => {
    const failure = await failureOf(loadOperator(edited(KERNEL, '__global__', ''), 'affine'));
    expect(failure.message).toMatch(/function affine in affine\/op_kernel\/affine.cpp. The folder has no kernel/);
  });
});

describe('an operator with a plain struct and a templated key', () => {
  const files = workspaceOf(FILES);
  const [x, mask] = [tensor([1, 5, 9, 20], 'float16'), tensor([1, 1, 0, 1], 'int8')];
  let above;
  beforeAll(async () => void (above = await loadOperator(files, 'pair', { operator: 'Above' })));

  it('takes and gives bools as bytes, whatever a boilerplate InferDataType says', async () => {
    const run = await above.run([x, mask], { attributes: { limit: 2 } });
    expect([run.output.dtype, run.output.toArray(), run.diagnostics]).toEqual(['uint8', [0, 1, 0, 1], []]);
  });

  it('runs the kernel that the key stands for, and shows its arguments', async () => {
    const run = await above.run([x, mask.view('uint8')], { attributes: { limit: 1.5, step: 8, negated: true } });
    expect(run.output.toArray()).toEqual([1, 1, 0, 0]);
    expect(shown(run)).toMatchObject({
      // DT_FLOAT16 is 1, in 8 bits. 8 is at index 3 of 1, 2, 3 and 8, in 4 bits. Then comes the bool.
      'Tiling key': String(1 + (3 << 8) + (1 << 12)),
      'Template argument T': 'half',
      'Template argument STEP': '8',
      length: '4',
      'limits[1].value': '1.5',
      'limits[1].isStrict': 'true',
      shape: '[-1, 24]',
    });
  });

  const TILING = 'pair/op_host/above/above_tiling.cpp';

  it('refuses a combination that is not selected', async () => {
    expect(await failureOf(above.run([x, mask], { attributes: { limit: 0, step: 2 } }))).toMatchObject(
      faultLike('bad-tiling', placeOf(TILING, 'SEL_PARAM'), /T = float16, STEP = 2 and NEGATED = 0/),
    );
  });

  it('quotes what a failing check logs', async () => {
    expect(await failureOf(above.run([x.reshape([2, 2]), mask], { attributes: { limit: 0 } }))).toMatchObject(
      faultLike('bad-tiling', placeOf(TILING, 'OP_CHECK_IF'), /logs "x has 2 axes"/),
    );
    expect(files.printed).toEqual(['x has 2 axes']);
  });

  it('asks for an attribute that has no default', async () => {
    await expect(above.run([x, mask])).rejects.toThrow(/attribute limit \(Float\) has no default/);
  });
});

it('gives outputs in order: one with a computed shape, one over its input and one with an initial value', async () => {
  const keep = await loadOperator(workspaceOf(FILES), 'pair', { operator: 'KeepPositive' });
  const x = tensor([3, -1, 0, 7], 'int32');
  const run = await keep.run([x]);
  expect(run).toMatchObject({ device: 'atlas-200i-a2', diagnostics: [] });
  expect(run.outputs.map((output) => [output.dtype, output.toArray()])).toEqual([
    ['int32', [3, 7]],
    ['int32', [0, -1, 0, 0]],
    ['int64', [102, 100, 100, 100]],
  ]);
  expect(shown(run)['As 32-bit words']).toBe('[4]');
  const outputs = [empty(4, 'int32'), empty(5, 'int32'), empty(1, 'int64')];
  await expect(keep.run([x], { outputs })).rejects.toThrow(/over its input x, so it must be int32 \[4\]/);
});

it.each([
  ['missing', {}, /There is no folder 'missing'/],
  ['', {}, /Name the project's own folder, such as 'affine' or 'pair'/],
  ['hostless', {}, /'hostless' has no op_host\//],
  ['kernelless', {}, /'kernelless' has no op_kernel\//],
  ['pair', {}, /has 2 operators. Choose Above or KeepPositive/],
  ['pair', { operator: 'Below' }, /has no operator 'Below'/],
  ['affine', { device: 'ascend-310' }, /Ascend C is not available on ascend-310/],
  ['affine', { devices: 'atlas-a2' }, /Unknown name 'devices'/],
])('refuses to load %j with %j, before it compiles anything', async (folder, options, message) => {
  const others = folder === '' ? {} : { 'hostless/op_kernel/a.cpp': '', 'kernelless/op_host/a.cpp': '' };
  const files = { ...workspaceOf({ ...FILES, ...others }), build: () => expect.unreachable('It compiles.') };
  await expect(loadOperator(files, folder || '.', options)).rejects.toThrow(message);
});

it.skipIf(!shared)('runs the Softplus project to within the precision of half', async () => {
  const softplus = await loadOperator(workspaceOf(filesOf(`${shared}/notebooks`, 'softplus')), 'softplus');
  for (const [length, beta] of [
    [1, 1],
    [4097, 1],
    [30_001, 2],
  ]) {
    const x = tensor(
      count(length).map((i) => 4 * Math.sin(i)),
      'float16',
    );
    const run = await softplus.run([x], { attributes: { beta } });
    const exact = x.toArray().map((value) => Math.log1p(Math.exp(beta * value)) / beta);
    const errors = run.output.toArray().map((value, i) => Math.abs(value - exact[i]) / exact[i]);
    expect([run.diagnostics, Math.max(...errors) < 1e-3]).toEqual([[], true]);
  }
});
