// Compiled source on the command line and in Node programs, with the package as it is built.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/limits.ts';
import { LOCAL_CACHE } from '../../vite/local-build.ts';
import { installBuilt, put, scratchFolder } from '../package/built.ts';
import { SCALE_NOTEBOOK, scaleKernel, scaleProgram } from '../sources.js';

const project = scratchFolder();
const env = { ...process.env, KERNELSCOPE_CACHE: join(project, 'cache') };
let installed;

/** One program does all that needs no device, as its first argument says, so that it is compiled once. */
const TOOL = `#include <cstdio>
#include <cstdlib>
#include <cstring>
#include "name.h"
int main(int count, char** words) {
    if (!strcmp(words[1], "copy")) {
        int first = fgetc(fopen(words[2], "r"));
        FILE* out = fopen(words[3], "w");
        fputc(first, out);
        return fclose(out);
    }
    for (int line = 0; line < atoi(words[2]); line++) printf("%s %d %d\\n", NAME, SIZE, FLAG);
    fprintf(stderr, "done with %s\\n", words[count - 1]);
    return atoi(words[3]);
}
`;

/** It launches as many threads as its argument says, on 32 elements. */
const TWICE = `#include <cstdio>
#include <cstdlib>
__global__ void twice(float* x) {
    x[threadIdx.x] *= 2;
}
int main(int count, char** words) {
    float host[32] = {3, 1e-40f}, *x;
    cudaMalloc(&x, sizeof host);
    cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
    twice<<<1, atoi(words[1])>>>(x);
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("%g %.0e sm_%d%d\\n", host[0], host[1], device.major, device.minor);
}
`;

beforeAll(() => {
  installed = installBuilt(project, '--code');
  // Precompiling headers is slow, so they are shared with the other tests. Modules are not.
  const headers = join(LOCAL_CACHE, 'headers');
  for (const folder of [headers, env.KERNELSCOPE_CACHE]) mkdirSync(folder, { recursive: true });
  symlinkSync(headers, join(env.KERNELSCOPE_CACHE, 'headers'), 'junction');
  put(project, 'src/tool.cpp', TOOL);
  put(project, 'include/name.h', '#define NAME "tool"\n');
  put(project, 'scale.asc', scaleProgram());
  put(project, 'twice.cu', TWICE);
  put(project, 'firmware.c', 'void main() { printf("core %d\\n", get_core_id()); }');
});

/** V8 would spend more on optimising LLVM than a process that makes one build gets back. */
const UNOPTIMISED = ['--no-wasm-tier-up', '--no-wasm-dynamic-tiering'];

const node = (...args) =>
  spawnSync(process.execPath, [...UNOPTIMISED, ...args], { cwd: project, env, encoding: 'utf8', timeout: 500_000 });
const run = (...args) => node(join(installed, 'lib/cli.js'), 'run', ...args);
const tool = (...args) => run('src/tool.cpp', '-I', 'include', '-DSIZE=8', '-D', 'FLAG', ...args);

describe('a program', () => {
  it('has stdout to itself, past the lines that a notebook may log', () => {
    const lines = LIMITS.consoleLines + 5;
    const { status, stdout, stderr } = tool('--', 'print', String(lines), '0', '--json');
    expect(stderr).toBe('done with --json\nsrc/tool.cpp: ok\n');
    expect(stdout).toBe('tool 8 1\n'.repeat(lines));
    expect(status).toBe(0);
  });

  it('fails if main does not return 0, and has its output in the JSON', () => {
    const { status, stdout } = tool('--json', '--', 'print', '1', '3');
    expect(JSON.parse(stdout)).toMatchObject({
      file: 'src/tool.cpp',
      ok: false,
      failures: [{ reason: 'exit', message: 'The program exited with code 3.' }],
      logs: [
        { level: 'log', text: 'tool 8 1' },
        { level: 'error', text: 'done with 3' },
      ],
    });
    expect(status).toBe(1);
  });

  it('reads and writes files in the working directory', () => {
    put(project, 'input/x.bin', 'k');
    expect(tool('--', 'copy', './input/x.bin', './output/y.bin')).toMatchObject({ status: 0, stdout: '' });
    expect(readFileSync(join(project, 'output/y.bin'), 'utf8')).toBe('k');
  });

  it('has nothing to trace if it launches nothing', () => {
    const { failures } = JSON.parse(tool('--json', '--trace', 'none.json', '--', 'print', '0', '0').stdout);
    expect(failures).toEqual([{ reason: 'trace', message: expect.stringContaining('launched no kernel') }]);
  });

  it('launches its kernel, and gives a trace', () => {
    expect(run('scale.asc', '--trace', 'trace.json')).toMatchObject({ status: 0, stdout: 'first is 2\n' });
    const { traceEvents } = JSON.parse(readFileSync(join(project, 'trace.json'), 'utf8'));
    expect(traceEvents.map(({ args }) => args)).toContainEqual(
      expect.objectContaining({ file: 'scale.asc', line: 17 }),
    );
  });

  it('needs no compiler while its source is unchanged, and says so if one is needed and missing', ({
    onTestFinished,
  }) => {
    run('scale.asc');
    const [parts, away] = [join(installed, 'dist/compiler'), join(installed, 'dist/away')];
    renameSync(parts, away);
    onTestFinished(() => renameSync(away, parts));
    expect(run('scale.asc')).toMatchObject({ status: 0, stdout: 'first is 2\n' });
    expect(run('scale.asc', '-D', 'NEW').stderr).toMatch(/Cannot read the compiler in .*Install or build/);
  });

  it('fails on an error that a check finds, and quotes its line', () => {
    put(project, 'half.asc', scaleProgram(scaleKernel(2, 128)));
    const { status, stdout, stderr } = run('half.asc', '--strict');
    expect(stderr).toMatch(/^half\.asc:\d+: \w+ \[initcheck\].*\n +\d+ \| DataCopy\(yGm/m);
    expect([status, stdout]).toEqual([1, 'first is 2\n']);
  });

  it('is stopped by --timeout while it is being compiled', () => {
    const { status, stderr } = run('scale.asc', '-D', 'OTHER', '--timeout', '1');
    expect(stderr).toMatch(/TimeoutError: The source was still being compiled/);
    expect(status).toBe(1);
  });

  it.each([
    ['twice.cu scale.asc', /twice.cu is CUDA and scale.asc is Ascend C/],
    ['twice.cu --device atlas-a2', /does not run on atlas-a2.*a100/],
    ['twice.cu --no-auto-sync', /is for Ascend C/],
    ['scale.asc --fast-math', /are for CUDA/],
    ['firmware.c', /firmware for a DSP.*kernelscope init firmware\.c/],
    ['src', /it is a folder.*kernelscope init src/],
    ['include/name.h', /is a header/],
    ['absent.asc', /Cannot read absent.asc/],
    ['scale.asc --device a100', /atlas-a2/],
    ['scale.asc -D 1=2', /macro's name/],
    ['scale.asc --set a=1', /--set is for a notebook/],
    ['scale.asc n.ts', /n.ts is no C\+\+ file/],
    ['n.ts --no-auto-sync', /are for C\+\+ files/],
  ])('`run %s` is bad usage', (args, message) => {
    expect(run(...args.split(' '))).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
  });
});

describe('a CUDA program', () => {
  it('runs on an A100, and gives a trace', () => {
    expect(run('twice.cu', '--trace', 'gpu.json', '--', '32')).toMatchObject({ status: 0, stdout: '6 2e-40 sm_80\n' });
    expect(JSON.parse(readFileSync(join(project, 'gpu.json'), 'utf8')).traceEvents).not.toEqual([]);
  });

  it('takes a device and nvcc’s switches', () => {
    const result = run('twice.cu', '--device', 'h100', '--ftz', '--', '32');
    expect(result).toMatchObject({ status: 0, stdout: '6 0e+00 sm_90\n' });
  });

  it('fails on the line that passes the end of an allocation', () => {
    const { status, stderr } = run('twice.cu', '--', '64');
    expect(stderr).toMatch(/^twice\.cu:4: .*\n +4 \| x\[threadIdx/m);
    expect(status).toBe(1);
  });
});

it('firmware runs from the notebook that init writes', () => {
  expect(node(join(installed, 'lib/cli.js'), 'init', 'firmware.c').stdout).toContain('kernelscope run firmware.ts');
  expect(run('firmware.ts')).toMatchObject({ status: 0, stdout: expect.stringContaining('core 3') });
});

describe('a kernel', () => {
  beforeAll(() => put(project, 'work/scale.asc', scaleKernel(3)));

  it('has no main to run, and points to init', () => {
    expect(run('work/scale.asc').stderr).toMatch(/kernelscope init work\/scale\.asc/);
  });

  it('is compiled from beside its notebook', () => {
    put(project, 'work/n.ts', SCALE_NOTEBOOK);
    expect(run('work/n.ts')).toMatchObject({ status: 0, stdout: expect.stringContaining('first is 3') });
  });

  it('is compiled in a Node program that imports only its target, which then ends by itself', () => {
    const program = `import { compile } from 'kernelscope/ascendc';
      console.log((await compile('work/scale.asc', { device: 'atlas-a2' })).name);`;
    expect(node('--input-type=module', '-e', program)).toMatchObject({ status: 0, stdout: 'scale\n' });
  });
});
