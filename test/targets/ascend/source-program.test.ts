// Programs with their own `main`.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { LimitError, LIMITS } from '../../../src/limits.ts';
import { ambient } from '../../../src/machine/ambient.ts';
import { runProgram } from '../../../src/targets/ascend/source/program.ts';
import { lineWith, thrownBy, workspaceOf } from '../../compiler/workspace.ts';
import { shared, sharedPath } from '../../shared.ts';

const KERNELS = `#include "kernel_operator.h"
using namespace AscendC;
template <typename T>
__global__ __vector__ void twice(GM_ADDR src, GM_ADDR dst, uint32_t reads, uint32_t writes) {
    GlobalTensor<T> x, y;
    x.SetGlobalBuffer((__gm__ T*)src);
    y.SetGlobalBuffer((__gm__ T*)dst);
    LocalTensor<T> a(TPosition::VECCALC, 0, 1024);
    DataCopy(a, x, reads);
    PipeBarrier<PIPE_ALL>();
    Muls(a, a, 2, 1024);
    PipeBarrier<PIPE_ALL>();
    DataCopy(y, a, writes);
}
struct Same { static float Value() { return 2; } };
__global__ void second(float* y) { y[1] = Same::Value(); }
void Second(float* y) { second<<<1, 0, 0>>>(y); }
void Twice(void* stream, void* from, void* to, uint32_t reads, uint32_t writes) {
    twice<float><<<1, nullptr, stream>>>((uint8_t*)from, (uint8_t*)to, reads, writes);
}`;

const MAIN = `#include <chrono>
#include <cstdarg>
#include <fstream>
#include <iostream>
#include "acl/acl.h"
void Twice(void* stream, void* from, void* to, uint32_t reads, uint32_t writes);
void Log(const char* format, ...) { va_list list; va_start(list, format); vprintf(format, list); va_end(list); }
#define QUOTE(x) #x
struct Same { static float Value() { return 1; } };
__global__ void first(float* y) { y[0] = Same::Value(); }
void Second(float* y);
void Twins(float* y) { first<<<1, 0, 0>>>(y); Second(y); }
const char* USAGE = R"(a
# 7 "b"
c)";
#line 500 "generated.y"
struct Node { int value; int get() { return value; } };
int main(int argc, char** argv) {
    const std::string test = argv[1];
    const uint32_t count = std::stoul(argv[2]), reads = std::stoul(argv[3]), writes = std::stoul(argv[4]);
    std::vector<float> host(count);
    std::iota(host.begin(), host.end(), 1.0f);
    if (test == "files") std::ifstream("../data/x.bin", std::ios::binary).read((char*)host.data(), 4);
    const size_t bytes = count * sizeof(float);
    float *x, *y;
    aclrtStream stream;
    aclrtCreateStream(&stream);
    aclrtMalloc((void**)&x, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMalloc((void**)&y, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(x, bytes, host.data(), test == "room" ? bytes + 4 : bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    if (test == "freed") aclrtFree(x);
    const auto start = std::chrono::steady_clock::now();
    Twice(stream, test == "host pointer" ? host.data() : x, y, reads, writes);
    if (test == "halves") Twice(stream, y, y + writes, reads, writes);
    if (test == "timer") std::cout << std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    while (test == "many") Twice(stream, x, y, reads, writes);
    if (test == "early free") aclrtFree(x);
    if (test != "no wait") aclrtSynchronizeStream(test == "other stream" ? nullptr : stream);
    aclrtMemcpy(host.data(), bytes, y, bytes, ACL_MEMCPY_DEVICE_TO_HOST); // out
    if (test == "files") std::ofstream("out/y.txt") << host[0] << ' ' << argv[5];
    if (test == "print") {
        printf("%zu %d %ld %s|", host.size(), (int64_t)-2, 1L << 40, "end");
        std::cerr << std::min(bytes, host.size()) << std::endl;
        return 3;
    }
    if (test == "widths") {
        const std::string name = "no slash";
        const size_t slash = name.find('/');
        const int64_t last = std::vector<int>().size() - 1;
        Log("%zu %d %ld %d|", name.size(), name.size(), last, slash + 1 == 0);
        const std::string::size_type comma = name.find(',');
        Log("%d %ld %ld|", comma == std::string::npos, -name.size(), -4 * sizeof count);
        printf("%.*s %s 50%%load", name.size() - 6, name.c_str(), QUOTE(sizeof(long)));
    }
    if (test == "twins") Twins(y);
    Node* node = nullptr;
    if (test == "null") return node->get();
    if (test == "device pointer") return y[0];
    if (test == "index") { int few[3]; few[(uint64_t)count << 32] = 1; }
    if (test == "modulo") return count % (argc - 5);
    if (test == "throw") throw std::runtime_error("no");
    if (test == "at") return host.at(count);
    if (test == "lacking") aclrtMallocPhysical(nullptr, 0, nullptr, 0);
    for (bool spins = test == "spin"; spins;) {}
    while (test == "chatter") std::cout << std::string(100000, '.');
}`;

function start(test, [count, reads, writes] = [16, 16, 16], { device = 'atlas-a2', files = {}, more = [] } = {}) {
  const workspace = workspaceOf({ 'main.cpp': MAIN, 'kernels.asc': KERNELS, ...files });
  const args = [test, count, reads, writes, ...more].map(String);
  return Object.assign(runProgram(workspace, ['main.cpp', 'kernels.asc'], { device, args }), { workspace });
}

const findingsOf = async (...args) => (await start(...args)).runs.flatMap(({ diagnostics }) => diagnostics);
const codesOf = async (...args) => (await findingsOf(...args)).map(({ code }) => code);
const ramp = (count, step) => Array.from({ length: count }, (_, i) => step * (i + 1));

it('gives a Run for each launch, with what it wrote in the type that it wrote', async () => {
  const { exitCode, runs } = await start('halves', [16, 8, 8]);
  expect([exitCode, runs.length, runs[1].outputs.length, runs[1].output.dtype]).toEqual([0, 2, 1, 'float32']);
  expect(runs[1].output.toArray()).toEqual([...ramp(8, 2), ...ramp(8, 4)]);
  expect(runs.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
});

it('prints as on a 64-bit host, and gives its exit code', async () => {
  const program = start('print');
  expect(await program).toMatchObject({ exitCode: 3, stdout: `16 -2 ${2 ** 40} end|`, stderr: '16\n' });
  expect(program.workspace.printed).toEqual(['16', `16 -2 ${2 ** 40} end|`]);
});

it('has 64-bit sizes from the library, and leaves strings alone', async () => {
  // As g++ prints it on x86-64.
  expect((await start('widths')).stdout).toBe('8 8 -1 1|1 -8 -16|no sizeof(long) 50%load');
});

it('keeps apart the classes of one name that two files’ kernels use', async () => {
  expect((await start('twins')).runs[2].output.toArray().slice(0, 2)).toEqual([1, 2]);
});

it('reads and saves files, and takes arguments in any script', async () => {
  const program = start('files', undefined, {
    files: { '../data/x.bin': new Uint8Array(Float32Array.of(21).buffer) },
    more: ['算子'],
  });
  await program;
  expect(new TextDecoder().decode(program.workspace.files.get('out/y.txt'))).toBe('42 算子');
});

it('names a file that it cannot open, with how to supply it', async () => {
  const [found] = await findingsOf('files', undefined, { more: [''] });
  expect(found).toMatchObject({ code: 'missing-file', file: 'main.cpp', line: lineWith(MAIN, 'x.bin') });
  expect(found.message).toContain('Attach ../data/x.bin.');
});

it('has a clock that shows modelled time', async () => {
  const { stdout, runs } = await start('timer');
  expect(Number(stdout)).toBeCloseTo(runs[0].microseconds + 1, 2);
});

describe('an allocation of 20 floats, which the runtime pads to 32', () => {
  it.each([
    [24, 24, []],
    [32, 32, []],
    [40, 24, ['read-past-padding']],
    [160, 160, ['read-past-padding', 'write-past-padding']],
  ])('is read to %i and written to %i with %j', async (reads, writes, codes) => {
    const { runs } = await start('', [20, reads, writes]);
    expect(runs[0].diagnostics.map(({ code }) => code)).toEqual(codes);
    expect(runs[0].output.toArray()).toEqual(ramp(20, 2));
  });

  it('is padded only to 24 on the 950', async () => {
    expect(await codesOf('', [20, 32, 24], { device: 'ascend-950pr' })).toEqual(['read-past-padding']);
  });

  it('stops the launch further on', async () => {
    const { diagnostic } = await thrownBy(() => start('', [20, 168, 24]));
    expect(diagnostic).toMatchObject({
      code: 'out-of-bounds',
      file: 'kernels.asc',
      message: expect.stringMatching(/of src, which has 20 float32/),
    });
  });
});

it('reports what is unwritten when the host copies it out, by the parameter’s name', async () => {
  const [found, ...others] = await findingsOf('', [20, 24, 16]);
  expect(found).toMatchObject({ code: 'unwritten-output', file: 'kernels.asc', line: lineWith(KERNELS, 'DataCopy(y') });
  expect(found.message).toContain('4 of the 20 elements of dst (elements 16 to 19)');
  expect(others).toEqual([]);
});

it.each([
  ['', [16, 8, 16], ['uninitialised-output']],
  ['', [16, 8, 8], ['unwritten-output']],
  ['no wait', undefined, ['unsynchronised-copy']],
  ['other stream', undefined, ['unsynchronised-copy']],
  ['early free', undefined, ['unsynchronised-copy']],
])('finds what is wrong with %j %j', async (test, sizes, codes) => expect(await codesOf(test, sizes)).toEqual(codes));

it('warns of a call that fails, since programs ignore what it returns', async () => {
  const reported = [];
  ambient.report = ({ code }) => reported.push(code);
  await start('room').finally(() => (ambient.report = undefined));
  expect(reported).toEqual(['failed-call', 'uninitialised-output']);
});

it.each([
  ['null', 'null-pointer', 'main.cpp', 'node->get()'],
  ['device pointer', 'wrong-memory', 'main.cpp', 'return y[0]'],
  ['index', 'out-of-bounds', 'main.cpp', 'few[3]'],
  ['modulo', 'division-by-zero', 'main.cpp', 'argc - 5'],
  ['throw', 'not-modelled', 'main.cpp', 'runtime_error'],
  ['lacking', 'not-modelled', 'main.cpp', 'MallocPhysical'],
  ['at', 'not-modelled', 'main.cpp', 'host.at'],
  ['host pointer', 'wrong-memory', 'kernels.asc', 'DataCopy(a'],
  ['freed', 'use-after-free', 'kernels.asc', 'twice<float>'],
])('stops at %s with %s on its line', async (test, code, file, text) => {
  const line = lineWith(file === 'main.cpp' ? MAIN : KERNELS, text);
  expect((await thrownBy(() => start(test))).diagnostic).toMatchObject({ code, file, line });
});

it.each([
  ['many', `${LIMITS.programLaunches} launches`],
  ['spin', `The loop on line ${lineWith(MAIN, 'spins')} of main.cpp`],
  ['chatter', 'printed 16 MiB'],
])('stops %s at its limit', async (test, words) => {
  const error = await thrownBy(() => start(test));
  expect(error).toBeInstanceOf(LimitError);
  expect(error.message).toContain(words);
});

it('says that a file has no main', async () => {
  const error = await thrownBy(() => runProgram(workspaceOf({ 'k.asc': KERNELS }), 'k.asc', { device: 'atlas-a2' }));
  expect(error.message).toMatch(/no main in k\.asc/);
});

it.skipIf(!shared)('rms_norm.asc prints "passed"', async () => {
  const workspace = workspaceOf({ 'rms_norm.asc': readFileSync(sharedPath('notebooks/rms_norm.asc'), 'utf8') });
  const { exitCode, stdout, runs } = await runProgram(workspace, 'rms_norm.asc', { device: 'atlas-a2' });
  expect([exitCode, stdout, runs[0].diagnostics]).toEqual([0, 'passed\n', []]);
});
