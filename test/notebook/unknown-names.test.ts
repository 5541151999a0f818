import exportNames from 'virtual:export-names';
import { describe, expect, it } from 'vitest';
import { MODULES } from '../../src/notebook/modules.ts';
import { VENDORS } from '../../src/notebook/unknown-names/answer.ts';
import { wordsOf } from '../../src/notebook/unknown-names/vendor.ts';
import { lines, run } from './run.ts';

it('knows exactly the names that the modules export when they run', async () => {
  expect(Object.keys(exportNames).sort()).toEqual([...MODULES.keys()].sort());
  for (const [module, load] of MODULES)
    expect(exportNames[module].toSorted()).toEqual(Object.keys(await load()).sort());
});

it.each([
  ['', "save('y.npy');", "save is not defined. Import it: import { save } from 'kernelscope'."],
  ['', '[1].forEach(() => Gelu());', "Gelu is not defined. Import it: import { Gelu } from 'kernelscope/ascendc'."],
  [
    "import { dim3 } from 'kernelscope/cuda';",
    'launch();',
    "launch is not defined. Import it: import { launch } from 'kernelscope/cuda'.",
  ],
  ['', 'Linspace();', "Linspace is not defined. Did you mean linspace from 'kernelscope'?"],
  ['', 'mine();', 'mine is not defined'],
])('%s %s', async (head, statement, message) => {
  expect((await run(lines(head, statement))).error).toMatchObject({ name: 'ReferenceError', line: 2, message });
});

const ASCEND = "import * as AscendC from 'kernelscope/ascendc';";
const CUDA = "import * as cuda from 'kernelscope/cuda';";
const TBE = "import { tbe, te, tvm } from 'kernelscope/tbe';";

/** The statement is on line 3, inside a kernel that has a GlobalTensor `x`, a `pipe`, a `queue` and a `tile`. */
const inKernel = (statement) =>
  lines(
    `${ASCEND} import { zeros } from 'kernelscope'; AscendC.launch({ device: 'atlas-a2', numBlocks: 1 }, function* (x) {`,
    "const pipe = new AscendC.TPipe(), queue = new AscendC.TQue('VECIN', 1); pipe.InitBuffer(queue, 1, 64); const tile = queue.AllocTensor('float16');",
    statement,
    "}, zeros(32, 'float16'));",
  );

const messageOf = async (...source) => (await run(lines(...source))).error.message;

describe("a vendor's name that is not modelled", () => {
  const CONV = "Conv3D belongs to Ascend C's API for the cube unit, and is not modelled in Kernelscope.";

  it.each([
    ["import { Conv3D } from 'kernelscope/ascendc'; new Conv3D();"],
    ["import { Conv3D as Product } from 'kernelscope/ascendc'; new Product();"],
    [`${ASCEND} new Conv3D();`],
    [`${ASCEND} new AscendC.Conv3D();`],
    [`${ASCEND} AscendC['Conv3D']();`],
    [`${ASCEND} const { Conv3D, RpSort16 } = AscendC; Conv3D();`],
    ['new Conv3D();'],
  ])('has the same answer however it is written: %s', async (source) => {
    expect((await run(lines('', source))).error).toMatchObject({ line: 2, message: CONV });
  });

  it.each([
    ['tile.SetBufferLen(8);', /^LocalTensor.SetBufferLen belongs to Ascend C.* not modelled.* Use SetSize.$/],
    ['tile.offset(16).GetUserTag();', /^LocalTensor.GetUserTag belongs to/],
    ['x.SetShapeInfo(0);', /^GlobalTensor.SetShapeInfo belongs to/],
    ["x.ReinterpretCast('int16');", /^GlobalTensor.ReinterpretCast belongs to/],
    ['if (queue.VacantInQue()) return;', /^TQue.VacantInQue belongs to/],
    ['pipe.InitSpmBuffer();', /^TPipe.InitSpmBuffer belongs to/],
    ['const mode = AscendC.BlockMode.BLOCK_MODE_NORMAL;', /^BlockMode belongs to/],
    ['yield* AscendC.GroupBarrier(0);', /GroupBarrier belongs to/],
    ['AscendC.PipeBarrier(AscendC.PipeMode);', /undefined.* PipeMode belongs to Ascend C's API for the cube unit/],
    ['const call = AscendC.Hypot; call(tile, tile, 8);', /^call is not a function. Hypot belongs to .*high-level/],
    ['AscendC.Reg.LoadAlign();', /^Reg belongs to Ascend C's register-level API/],
    ['AscendC.GetMDLConfig();', /^GetMDLConfig belongs to .* a plain object/],
    ['new AscendC.MmadParams();', /^MmadParams is only a type/],
    ['asc_add();', /^asc_add belongs to Ascend C's C API/],
    ['threadIdx.x;', /^threadIdx belongs to Ascend C's SIMT API/],
    ['GetHypotMaxMinTmpSize();', /host and tiling API/],
    ['AscendC.Neg(tile, tile, 8);', /not modelled in Kernelscope. Use Muls with -1.$/],
  ])('is answered inside a kernel: %s', async (statement, message) => {
    expect((await run(inKernel(statement))).error).toMatchObject({ line: 3, message: expect.stringMatching(message) });
  });

  it.each([
    [TBE, 'tbe.dsl.vmod();', /^tbe.dsl.vmod belongs to the TBE DSL, and is not modelled/],
    [TBE, 'const { cce } = te.lang; cce.matmul();', /^te.lang.cce.matmul belongs to the legacy TBE DSL/],
    ["import { vmod } from 'kernelscope/tbe';", 'vmod();', /vmod belongs to the TBE DSL/],
    [TBE, 'tvm.const(1);', /^tvm.const belongs to .* Write a plain number.$/],
    [TBE, 'tbe.tik.Tik();', /^tbe.tik belongs to TBE/],
    [CUDA, 'cuda.__dp4a();', /^__dp4a belongs to CUDA's device functions, and is not modelled/],
    [CUDA, 'cudaMalloc();', /^cudaMalloc belongs to CUDA's runtime API.* launch copies/],
    [CUDA, 'wmma.fill_fragment();', /tensor cores/],
    [CUDA, 'y1 + 1;', /^y1 belongs to CUDA's maths library.* If you meant a variable of your own, declare it.$/],
    ["import { fp_mul_s } from 'kernelscope/dsp';", 'fp_mul_s();', /Signal\+ library.* use vecMul.$/],
    ["import { sin } from 'kernelscope/kml';", 'sin(1);', /KML.* Use sinf/],
    ["import { sqrtf } from 'kernelscope/kml';", 'sqrtf(1);', /^sqrtf belongs to .*KML(?!.*cuda)/],
  ])('is answered for each target: %s %s', async (head, statement, message) => {
    expect(await messageOf(head, statement)).toMatch(message);
  });

  it('can still be tested for, and imported without being used', async () => {
    const head = `${ASCEND} import { RpSort16 } from 'kernelscope/ascendc';`;
    const { ok, logs } = await run(lines(head, "console.log(typeof AscendC.RpSort16, 'RpSort16' in AscendC);"));
    expect({ ok, logs }).toEqual({ ok: true, logs: ['undefined false'] });
  });

  it('is not blamed for a later failure', async () => {
    expect(await messageOf(ASCEND, "if (!AscendC.RpSort16) throw new Error('No RpSort16.');")).toBe('No RpSort16.');
  });
});

describe('a name that is modelled in another form', () => {
  it.each([
    [ASCEND, 'new AscendC.DataCopyParams();', /only a type .* write a plain object.$/],
    [ASCEND, 'half;', /write 'float16'/],
    ['', 'AscendC.Add();', /import \* as AscendC from 'kernelscope\/ascendc'/],
    [CUDA, 'cuda.sizeof(float4);', /p.as\('float4'\), and make_float4/],
    [TBE, 'vadd();', /^vadd is not defined. Did you mean tbe.dsl.vadd or te.lang.cce.vadd\?$/],
    [TBE, 'tbe.dsl.unsorted_segment_sum();', /Did you mean te.lang.cce.unsorted_segment_sum\?$/],
  ])('is told how to write it: %s %s', async (head, statement, message) => {
    const answer = await messageOf(head, statement);
    expect(answer).toMatch(message);
    expect(answer).not.toContain('not modelled');
  });

  it('is advised only a CUDA type that exists', async () => {
    const cuda = await MODULES.get('kernelscope/cuda')();
    const groups = VENDORS.get('kernelscope/cuda').groups.filter(({ written }) => written);
    const advice = groups.flatMap(({ names, written }) => wordsOf(names).map(written)).join(' ');
    for (const [, type] of advice.matchAll(/as\('(\w+)'\)/g)) expect(cuda.sizeof(type), type).toBeGreaterThan(0);
    expect(Object.keys(cuda)).toEqual(expect.arrayContaining(advice.match(/make_\w+/g)));
  });
});

describe("a name that is not the vendor's", () => {
  it.each([
    ['AscendC.RpSort166();', 'AscendC.RpSort166 is not a function'],
    [
      'AscendC.gelu();',
      "'kernelscope/ascendc' has no export named gelu. Did you mean Gelu from 'kernelscope/ascendc'?",
    ],
    ['tile.getValue(0);', 'LocalTensor has no getValue. Did you mean GetValue?'],
    ['tile.VacantInQue();', 'tile.VacantInQue is not a function'],
    ['const own = {}; own.SetSize(8);', 'own.SetSize is not a function'],
    ['MatMul();', "MatMul is not defined. Did you mean Matmul from 'kernelscope/ascendc'?"],
    ['sys_bar();', "sys_bar is not defined. Only another target has that name: 'kernelscope/dsp'."],
    ['remainder;', 'remainder is not defined'],
  ])('is not called unmodelled, nor sent to another target: %s', async (statement, message) => {
    expect(await messageOf(inKernel(statement))).toBe(message);
  });
});

it.each([
  [inKernel('AscendC.DataCoppy();'), /Did you mean DataCopy from/],
  [inKernel('GetBlockIndex();'), /Did you mean GetBlockIdx from/],
  [inKernel("queue.Dequeue('float16');"), /^TQue has no Dequeue. Did you mean DeQue\?$/],
  [lines(CUDA, 'cuda.__syncthread();'), /Did you mean __syncthreads from/],
  [lines(TBE, 'tbe.dsl.vaddd();'), /Did you mean vadd\?$/],
  [lines(TBE, 'tbe.dsl.matmul();'), /^te.lang.cce.matmul belongs to .* not modelled/],
  ["import { vdsin } from 'kernelscope/kml'; vdsin();", /^vdsin belongs to KML's vector library/],
  [inKernel('AscendC.PipeBarrier(AscendC.MmadMx);'), /MmadMx belongs to .* not modelled/],
  [inKernel('tensors;'), /^tensors is not defined$/],
])('tells a slip from a name that is not modelled: %#', async (source, message) => {
  expect(await messageOf(source)).toMatch(message);
});

it('takes an export before the list, which has the name too', async () => {
  const [basic] = VENDORS.get('kernelscope/ascendc').groups.filter(({ part }) => part.includes('basic'));
  expect(wordsOf(basic.names)).toContain('Add');
  expect(await messageOf(ASCEND, 'Add();')).toBe(
    "Add is not defined. Import it: import { Add } from 'kernelscope/ascendc'.",
  );
});

it('gives no substitute for a call that Ascend C has here', async () => {
  const members = await MODULES.get('kernelscope/ascendc')();
  const paths = Object.keys(VENDORS.get('kernelscope/ascendc').instead).flatMap(wordsOf);
  const exists = ([name, method]) => name in members && (!method || method in members[name].prototype);
  expect(paths.filter((path) => exists(path.split('.')))).toEqual([]);
});

it.each(['kernelscope/ascendc', 'kernelscope/cuda', 'kernelscope/dsp'])(
  'advises only calls that %s has',
  async (module) => {
    const members = await MODULES.get(module)();
    const methods = Object.values(members).flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype ?? {}));
    const known = [...Object.keys(members), ...methods, 'Math'];
    // Every word but a sentence's first, if it has a capital or an underscore and is not in quotes.
    const calls = Object.values(VENDORS.get(module).instead).flatMap((text) => text.match(/(?<= )\w*[A-Z_]\w*/g) ?? []);
    expect(calls.length).toBeGreaterThan(0);
    expect(calls.filter((call) => !known.includes(call) && call !== 'Run')).toEqual([]);
  },
);
