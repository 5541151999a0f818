// A starter notebook is run with the compiling calls replaced by recorders, so each test sees what it would ask for.
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { transform } from 'sucrase';
import { describe, expect, it } from 'vitest';
import { headingOf } from '../../src/notebook/cells.ts';
import { compile } from '../../src/notebook/compile.ts';
import { readCMake } from '../../src/notebook/starter/cmake.ts';
import { constantsIn } from '../../src/notebook/starter/cpp.ts';
import { writeStarter } from '../../src/notebook/starter/index.ts';
import { isJunk } from '../../src/notebook/starter/junk.ts';
import { endingFor } from '../../src/notebook/starter/target.ts';
import { CUDA_KERNELS } from './cuda-kernels.ts';

const SCALE = readFileSync(new URL('../fixtures/sources/scale.asc', import.meta.url), 'utf8');
const FIRMWARE = `#define X ((half *)0x88000000)
void scale(float *output, const float *x, int n, float gain, int core_mask) {
  int *flags = (void *)0x88000100;
  if (get_core_id() == 0) memcpy(backup, X, 4), memset(flags, 0, 4);
}`;
const filesOf = (texts) => Object.entries(texts).map(([name, text]) => ({ name, text }));

/** Tensors are recorded as words, such as 'empty float32 16384'. */
async function callsOf(texts, wanted, edit = (source) => source) {
  const { source, form, uses } = writeStarter(filesOf(texts), wanted);
  const calls = { form, uses, source };
  const record =
    (name, result) =>
    (...args) => ((calls[name] = args), result);
  const maker = (kind) => (shape, dtype) => `${kind} ${dtype} ${shape}`;
  const library = {
    ...Object.fromEntries(
      ['randn', 'uniform', 'empty', 'zeros', 'workspace', 'tensor'].map((name) => [name, maker(name)]),
    ),
    compile: record('compile', 'kernel'),
    launch: record('launch', {}),
    runProgram: record('runProgram', { runs: [], exitCode: 0 }),
    loadOperator: record('loadOperator', { run: record('run', {}) }),
    at: (address, tensor) => `${tensor} at ${address.toString(16)}`,
    fuzz: record('fuzz'),
    range: (min, max) => `${min} to ${max}`,
    show() {},
    timeline() {},
  };
  const typed = edit(source).replace(/^import (.*) from .*/gm, 'const $1 = library;');
  const body = transform(typed, { transforms: ['typescript'] }).code;
  await new Function('library', `'use strict'; return (async () => { ${body} })();`)(library);
  return calls;
}

const argumentsOf = async (text) => (await callsOf({ 'k.asc': text })).launch.slice(2);

describe('a kernel', () => {
  it('on the cube gets matrices of the sizes that it names, and the cores that share them', async () => {
    const { launch } = await callsOf({
      'k.asc': `constexpr uint32_t M = 256, N = 48, K = 32, SINGLE_CORE_M = 128;
        __global__ __mix__(1, 2) void product(GM_ADDR a, GM_ADDR bias, GM_ADDR b, GM_ADDR c, uint32_t baseK) {
          aGm.SetGlobalBuffer((__gm__ half*)a + GetBlockIdx()); bGm.SetGlobalBuffer((__gm__ half*)b);
          biasGm.SetGlobalBuffer((__gm__ float*)bias); cGm.SetGlobalBuffer((__gm__ float*)c);
          Mmad(sums, left, right, params); Fixpipe(cGm, sums, out);
        }`,
    });
    expect(launch).toEqual([
      { device: 'atlas-a2', numBlocks: 2 },
      'kernel',
      ...['randn float16 256,32', 'randn float32 48', 'randn float16 32,48', 'empty float32 256,48', 32],
    ]);
  });

  it('gets tensors of the types that it casts to, and an object for its struct', async () => {
    const { form, compile, launch } = await callsOf({ 'scale.asc': SCALE });
    expect(form).toBe('kernel');
    expect(compile).toEqual(['scale.asc', { device: 'atlas-a2' }]);
    expect(launch).toEqual([
      { device: 'atlas-a2', numBlocks: 8 },
      'kernel',
      'randn float32 16384',
      'empty float32 16384',
      { totalLength: 16384, factor: 1 },
    ]);
  });

  it('takes its sizes from its constants', async () => {
    const { launch } = await callsOf({
      'k.asc': `constexpr int32_t USE_CORE_NUM = 4;\n#define ROW 100u\nconstexpr int32_t TOTAL_LENGTH = USE_CORE_NUM * (ROW + 28);
        __global__ __aicore__ void k(__gm__ int16_t* a, __gm__ half* b, uint32_t blockLength) {}`,
    });
    expect(launch).toEqual([
      { device: 'atlas-a2', numBlocks: 4 },
      'kernel',
      'uniform int16 512',
      'empty float16 512',
      128,
    ]);
  });

  it('has as outputs the pointers that it writes, wherever they stand', async () => {
    const made = await argumentsOf(`__global__ void k(GM_ADDR a, __gm__ float* b, GM_ADDR c) {
      aGm.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(a)); cGm.SetGlobalBuffer((__gm__ int32_t *)c);
      DataCopyPad(aGm[8], local, params); b[0] = 1; DataCopy(local, cGm, 8); }`);
    expect(made).toEqual(['empty float16 2048', 'empty float32 2048', 'uniform int32 2048']);
  });

  it('has the element type that it gives its class', async () => {
    const made =
      await argumentsOf(`template <typename T> struct Op { void Init(GM_ADDR x) { g.SetGlobalBuffer((__gm__ T*)x); } };
      __global__ __vector__ void k(GM_ADDR x) { Op<bfloat16_t> op; op.Init(x); }`);
    expect(made).toEqual(['empty bfloat16 2048']);
  });

  it('gets a workspace, and the words of a tiling struct behind a pointer', async () => {
    const made = await argumentsOf(`struct KTiling { uint32_t totalLength; uint64_t tileNum; float scale; };
      __global__ void k(GM_ADDR workspace, GM_ADDR tiling) {}`);
    // The 64-bit field starts at byte 8, and 1.0f is 0x3f800000.
    expect(made).toEqual(['workspace uint8 16777216', `tensor uint32 2048,0,8,0,${0x3f800000}`]);
  });

  it('gets rows and columns that make up its length, and nested fields', async () => {
    const [x, tiling] = await argumentsOf(`struct Inner { float eps; uint32_t dims[2]; __gm__ float* p; };
      struct T { uint32_t rows, cols; Inner inner; static constexpr int A = 1; int f() const { return 1; } };
      __global__ void k(GM_ADDR x, const T tiling) {}`);
    expect(tiling).toEqual({ rows: 8, cols: 256, inner: { eps: 1e-5, dims: [1, 1], p: null } });
    expect(x).toBe('empty float16 2048');
  });

  it.each([
    ['', 'ops::k<half, 256, true>'],
    [
      'constexpr int N = 64; void go() { ops::k<float, N / 2, false><<<1, nullptr, s>>>(x); }',
      'ops::k<float, 32, false>',
    ],
  ])('that is a template is named with arguments (%s)', async (use, expression) => {
    const text = `namespace ops { template <typename T, int TILE, bool FAST = true>\n__global__ __mix__(1, 2) void k(__gm__ T* x) {} } ${use}`;
    expect((await callsOf({ 'k.asc': text })).compile[1].kernel).toBe(expression);
  });

  it('is named where the file has several, and comments and prototypes do not count', async () => {
    const text =
      '// __global__ void a() {}\n__global__ void b();\n/* int main() {} */ __global__ void c(void) {}\n__global__ void d() {}';
    const { compile, launch } = await callsOf({ 'k.cpp': text });
    expect(compile[1].kernel).toBe('c');
    expect(launch).toHaveLength(2);
  });

  it('may have parameters with the names of the notebook’s own', async () => {
    const made = await argumentsOf('__global__ void k(__gm__ half* in, __gm__ half* run, int length, int device) {}');
    expect(made).toEqual(['randn float16 2048', 'empty float16 2048', 2048, 1]);
  });
});

describe('a CUDA kernel', () => {
  const launchOf = async (text) => (await callsOf({ 'k.cu': text })).launch;
  /** What the notebook would ask for if its reader gave the sizes other values. */
  const SIZES = { M: 32, N: 48, K: 5, rows: 7, cols: 100, B: 2, T: 3, C: 5, width: 40, height: 20 };
  const resized = async (text) =>
    (
      await callsOf({ 'k.cu': text }, undefined, (source) =>
        source.replace(/^const (\w+) = \d+;/gm, (line, name) =>
          name in SIZES ? `const ${name} = ${SIZES[name]};` : line,
        ),
      )
    ).launch;

  it('gets a block for each 256 elements, and an empty tensor for what it stores', async () => {
    expect(await launchOf(CUDA_KERNELS.add)).toEqual([
      { device: 'a100', grid: 16, block: 256 },
      'kernel',
      ...['randn', 'randn', 'empty'].map((kind) => `${kind} float32 4096`),
      4096,
    ]);
  });

  it.each([
    ['naiveMatmul', { x: 2, y: 3 }, ['32,5', '5,48', '32,48']],
    ['warpRows', 4, ['7,100', '7']],
    ['layerNorm', 1, ['2,3,5', '2,3', '2,3,5', '5']],
    ['grey', { x: 3, y: 2 }, ['20,40', '20,40,3']],
  ])('%s has shapes and a grid that follow its sizes', async (name, grid, shapes) => {
    const [options, , ...args] = await resized(CUDA_KERNELS[name]);
    expect(options.grid).toEqual(grid);
    expect(args.filter((one) => typeof one === 'string').map((one) => one.split(' ')[2])).toEqual(shapes);
  });

  it.each([
    ['wrapped', { block: { x: 32, y: 4 } }],
    ['transpose', { block: { x: 32, y: 8 } }],
    ['warpRows', { block: 64 }],
    ['reduce', { block: 256, grid: 8, sharedBytes: 1024 }],
  ])('%s is launched as its text says', async (name, options) => {
    expect((await launchOf(CUDA_KERNELS[name]))[0]).toMatchObject(options);
  });

  it('has the types of unsigned and vector pointers, and zeros under an atomic', async () => {
    expect((await launchOf(CUDA_KERNELS.histogram)).slice(2, 4)).toEqual(['uniform uint8 4096', 'zeros uint32 256']);
    expect((await launchOf(CUDA_KERNELS.vectors)).slice(2, 5)).toEqual([
      'randn float32 4096,4',
      'empty float16 4096,2',
      { x: 1, y: 1 },
    ]);
  });
});

it('a function of firmware gets its arguments, its data and an address for what it does not declare', async () => {
  const { form, compile, launch } = await callsOf({ 'f.c': FIRMWARE });
  expect(form).toBe('firmware');
  expect(compile).toEqual(['f.c', { device: 'mt7004', kernel: 'scale', defines: { backup: '0xa0000000' } }]);
  expect(launch).toEqual([
    { device: 'mt7004', coreMask: 0b1111 },
    'kernel',
    ...['zeros float32 256', 'randn float32 256', 256, 1, 0b1111],
    // The first ends where the second starts, even with elements of 4 bytes.
    'randn float16 64 at 88000000',
    'uniform int32 4096 at 88000100',
  ]);
});

it.each([
  [{ 'main.cpp': 'int main() {}', 'k.cu': '' }, 'cuda'],
  [{ 'main.c': 'int main() {}', 'k.cu': '' }, 'cuda'],
  [{ 'k.cpp': '__global__ void k(int* y) { y[threadIdx.x] = 0; }' }, 'cuda'],
  [{ 'k.cpp': '__global__ void k(__gm__ int* y) { y[threadIdx.x] = 0; }' }, 'ascendc'],
  [{ 'k.cuh': '__global__ void k() {}' }, 'cuda'],
  [{ 'main.c': '#include "acl/acl.h"\nint main() {}' }, 'ascendc'],
  [{ 'main.c': 'void main() {}' }, 'dsp'],
  [{ 'main.c': 'void main() { sys_bar(0, 1); }', 'k.cu': '' }, 'dsp'],
])('%j is for %s', (texts, target) => {
  expect(writeStarter(filesOf(texts)).source).toContain(`from 'kernelscope/${target}'`);
});

it.each([
  [SCALE, '.asc'],
  ['__global__ void k() {}', '.cu'],
  [FIRMWARE, '.c'],
  ['int main() {}', '.cpp'],
])('pasted source gets its ending (%#)', (text, ending) => {
  expect(endingFor(text)).toBe(ending);
});

describe('a program', () => {
  it('in CUDA has its other units and the folders of its headers, and no file of another vendor', async () => {
    const { runProgram, uses } = await callsOf({
      'main.cu': '#include <helper.h>\n#include <string.h>\nint main() {}',
      'gold.cpp': '',
      'port.asc': '',
      'Common/helper.h': '',
      'own/string.h': '',
    });
    expect(runProgram).toEqual([['main.cu', 'gold.cpp'], { device: 'a100', includes: ['Common'] }]);
    expect(uses).toEqual(['main.cu', 'gold.cpp', 'Common/helper.h']);
  });

  const MAIN = '#include "util.h"\nint32_t main() {}';

  it('is built as its CMakeLists.txt says', async () => {
    const { form, runProgram, uses } = await callsOf({
      'main.cpp': MAIN,
      'add.asc': '',
      'spare.cpp': '',
      'inc/util.h': '',
      'CMakeLists.txt': `set(CMAKE_ASC_ARCHITECTURES "dav-3510" CACHE STRING "arch")\nadd_executable(demo main.cpp add.asc)
        target_include_directories(demo PRIVATE \${CMAKE_CURRENT_SOURCE_DIR}/inc /usr/local/include)
        target_compile_definitions(demo PRIVATE N=3 NAME="a" FLAG)`,
    });
    expect(form).toBe('program');
    expect(runProgram).toEqual([
      ['main.cpp', 'add.asc'],
      { device: 'ascend-950pr', defines: { N: 3, NAME: '"a"', FLAG: 1 }, includes: ['inc'] },
    ]);
    expect(uses).toEqual(['main.cpp', 'add.asc', 'inc/util.h']);
  });

  it('without one has every unit that is no program and is not included', async () => {
    const { runProgram } = await callsOf({
      'a.cpp': `#include "inline.cpp"\n${MAIN}`,
      'b.cpp': MAIN,
      'inline.cpp': '',
      'kernel.cpp': '',
      'common/util.h': '',
    });
    expect(runProgram).toEqual([['a.cpp', 'kernel.cpp'], { device: 'atlas-a2', includes: ['common'] }]);
  });

  it('is not chosen over the file that the user named', async () => {
    expect((await callsOf({ 'main.cpp': MAIN, 'scale.asc': SCALE }, 'scale.asc')).form).toBe('kernel');
  });
});

it('an operator gets the inputs and attributes of its OpDef', async () => {
  const { form, loadOperator, run, fuzz, source } = await callsOf({
    'repo/pick/op_kernel/pick.cpp': '',
    'repo/test/main.cpp': 'int main() {}',
    'repo/pick/op_host/pick.cpp': `class Pick : public OpDef { explicit Pick(const char* name) : OpDef(name) {
      this->Input("var").ParamType(REQUIRED).DataType({ge::DT_INT8, ge::DT_BF16});
      // this->Input("old").ParamType(REQUIRED);
      this->Input("index").ParamType(OPTIONAL).DataType({ge::DT_INT64, ge::DT_INT32});
      this->Output("y").DataType({ge::DT_INT8, ge::DT_BF16});
      this->Attr("alpha").AttrType(OPTIONAL).Float(2.5e-1f); this->Attr("axes").ListInt({1, -1});
      this->Attr("mode").String("it's"); this->Attr("keep").Bool(true); this->Attr("dim").Int(); } };`,
  });
  expect([form, loadOperator, headingOf(source).title]).toEqual(['operator', ['repo/pick'], 'Pick']);
  expect(run).toEqual([
    ['randn bfloat16 8,2048', 'uniform int32 8,2048'],
    { attributes: { alpha: 0.25, axes: [1, -1], mode: "it's", keep: true, dim: 0 } },
  ]);
  expect(fuzz[0]).toEqual({ rows: '1 to 32', cols: '1 to 4096' });
  expect(source).toContain("leaves out 1 of the OpDef's combinations");
  expect(await fuzz[1]({ rows: 1, cols: 1 })).toEqual({ run: {} });
});

it('an operator is fuzzed in each float type that its inputs take together', async () => {
  const calls = await callsOf({
    'p/op_kernel/p.cpp': '',
    'p/op_host/p.cpp': `class P : public OpDef { P() {
      this->Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_INT8});
      this->Input("at").DataType({ge::DT_INT32, ge::DT_INT32, ge::DT_INT64, ge::DT_INT32});
      this->Input("y").DataType({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_INT8}); } };`,
  });
  const [{ dtype }, attempt] = calls.fuzz;
  await attempt({ rows: 2, cols: 3, dtype: dtype[1] });
  expect([dtype, calls.run]).toEqual([
    ['float16', 'float32'],
    [['randn float32 2,3', 'uniform int32 2,3', 'randn float32 2,3']],
  ]);
  expect(calls.source).toContain("leaves out 2 of the OpDef's combinations");
});

it('of several operators in a project, the first is named', async () => {
  const opDef = (name) => `class ${name} : public OpDef {};`;
  const files = { 'p/op_host/a.cpp': opDef('A'), 'p/op_host/b.cpp': opDef('B'), 'p/op_kernel/a.cpp': '' };
  expect((await callsOf(files)).loadOperator).toEqual(['p', { operator: 'A' }]);
});

it.each([[{ 'a.h': 'int f();' }], [{ 'a.c': 'int f() { return 1; }' }], [{}]])('%j has nothing to run', (texts) => {
  expect(writeStarter(filesOf(texts))).toBeUndefined();
});

it('a file’s name stays text', async () => {
  const name = "a'\n${b}`\\ c\u2028.asc";
  expect((await callsOf({ [name]: SCALE })).compile[0]).toBe(name);
});

it.each([
  ['k.asc', SCALE],
  ['k.cu', CUDA_KERNELS.structs],
  ['k.cu', CUDA_KERNELS.flatTile],
  ['k.cu', CUDA_KERNELS.reduce],
  ['k.cu', CUDA_KERNELS.wrapped],
  ['k.c', FIRMWARE],
])('whatever is cut out of %s, the notebook is still a notebook (%#)', (name, whole) => {
  const cut = fc.tuple(fc.nat(whole.length), fc.nat(40), fc.constantFrom('', '(', '[', '<', '"', '=', ',', '*', '{'));
  fc.assert(
    fc.property(fc.array(cut, { maxLength: 4 }), (cuts) => {
      const text = cuts.reduce((sofar, [at, count, put]) => sofar.slice(0, at) + put + sofar.slice(at + count), whole);
      const starter = writeStarter([{ name, text }]);
      if (starter) expect(compile(starter.source).cells).toHaveLength(2);
    }),
    { numRuns: 300 },
  );
});

it('constants follow C’s precedence and division', () => {
  const found = constantsIn(
    'const int A = 7 / 2 * 2 + 0x10; constexpr uint32_t B = (A - 2) * 3UL; const float C = 1.5f;',
  );
  expect([...found]).toEqual([
    ['A', 22],
    ['B', 60],
  ]);
});

it('CMake’s definitions follow its variables and conditions', () => {
  const { defines } = readCMake(`
    set(ARCH "dav-2201" CACHE STRING "one of (a, b)") # set(ARCH x)
    set(ARCH "dav-3510" CACHE STRING "ignored")
    option(SLOW "help" OFF)
    if(ARCH STREQUAL "dav-3510")
      set(ID 3510)
    elseif(NOT SLOW AND ARCH MATCHES "^dav-2")
      set(ID 2201)
    else()
      set(ID 0)
    endif()
    if(SLOW)
      add_definitions(-DSLOW)
    endif()
    string(REGEX MATCH "([0-9]+)" NUMBER "\${ARCH}")
    add_definitions(-DNUMBER=\${NUMBER} -Wall)
    target_compile_definitions(demo PRIVATE ID=\${ID} LOST=\${UNKNOWN} $<$<CONFIG:Debug>:DEBUG>)`);
  expect(Object.fromEntries(defines)).toEqual({ NUMBER: '2201', ID: '2201' });
});

it.each([
  ['add/build/x.cpp', true],
  ['add/build_out/a/x.h', true],
  ['add/.git/x.h', true],
  ['add/._add.cpp', true],
  ['build/x.cpp', false],
  ['add/builder/x.cpp', false],
  ['add/input/x.bin', false],
])('%s is junk: %s', (path, expected) => expect(isJunk(path)).toBe(expected));
