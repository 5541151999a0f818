// Both sides of the limits that the tests of their own parts reach from one side only, or not at all.
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import * as G from 'kernelscope/cuda';
import { describe, expect, it, vi } from 'vitest';
import { combinationsOf } from '../../src/analysis/grid.ts';
import { initCommand } from '../../src/cli/init.ts';
import { LIMITS } from '../../src/limits.ts';
import { checkNotebookSize } from '../../src/notebook/notebook-file.ts';
import { filesOfChoice, filesOfEntries } from '../../src/ui/sources/given.ts';
import { run } from '../notebook/run.ts';
import { put, scratchFolder } from '../package/built.ts';
import { lowerLimits } from './lower.ts';

const A2 = { device: 'atlas-a2', numBlocks: 1 };
const scratch = scratchFolder();

describe('a notebook', () => {
  it('logs a line of the limit whole, and cuts a longer one', async () => {
    const line = 'x'.repeat(LIMITS.messageCharacters);
    const { logs } = await run(`console.log('${line}'); console.log('${line}y');`);
    expect(logs).toEqual([line, `${line}… (cut at the limit of 10000 characters)`]);
  });

  it('waits for a timer that is due within the limit, and warns of one that is not', async () => {
    // Timers are followed only where the caller listens for stray errors.
    const job = { stray: new Promise(() => {}) };
    // A longer limit leaves a busy machine time to run the first timer.
    lowerLimits({ timerSeconds: 30 });
    const within = await run(`setTimeout(() => console.log('late'), 200);`, job);
    expect([within.logs, within.diagnostics]).toEqual([['late'], []]);
    const past = await run(`setTimeout(() => {}, 60_000);`, job);
    expect(past.diagnostics).toMatchObject([
      { message: expect.stringContaining("30 s after the notebook's last line") },
    ]);
  });

  it('sweeps as many parameters as the limit, and no more', () => {
    const grid = (count) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`p${i}`, [i]]));
    expect(combinationsOf(grid(LIMITS.parameters))).toHaveLength(1);
    expect(() => combinationsOf(grid(LIMITS.parameters + 1))).toThrow('1 to 32 parameters');
  });

  it('opens from a file of the limit, and not from a larger one', () => {
    expect(() => checkNotebookSize('n.kernelscope', LIMITS.notebookFileBytes)).not.toThrow();
    expect(() => checkNotebookSize('n.kernelscope', LIMITS.notebookFileBytes + 1)).toThrow('notebook is 1 GiB');
  });

  it('gets as many elements from toArray as the limit, and no more', () => {
    lowerLimits({ toArrayElements: 3 });
    expect(zeros(3, 'int8').toArray()).toEqual([0, 0, 0]);
    expect(() => zeros(4, 'int8').toArray()).toThrow('at most 3 elements');
  });
});

describe('a folder for `init`', () => {
  const KERNEL = '__global__ void k(float* y) {}';
  /** A project whose source has `bytes` in all. */
  function init(files, bytes) {
    vi.spyOn(console, 'log').mockImplementation(() => {});
    const folder = join(scratch, `p${files}x${bytes}`);
    put(folder, 'k.cu', KERNEL.padEnd(bytes));
    for (let i = 1; i < files; i++) put(folder, `${i}.h`, '');
    initCommand(folder);
  }

  it('has as many files and folders as the limit, with itself, and no more', () => {
    lowerLimits({ projectFiles: 10 });
    expect(() => init(9, 100)).not.toThrow();
    expect(() => init(10, 100)).toThrow('the limits are 5000 files');
  });

  it('has as much source as the limit, and no more', () => {
    lowerLimits({ projectSourceBytes: 1000 });
    expect(() => init(1, 1000)).not.toThrow();
    expect(() => init(1, 1001)).toThrow('16 MiB of source');
  });
});

describe('a project that is given to the page', () => {
  const headers = (count) => Array.from({ length: count }, (_, i) => `${i}.h`);

  it('has as many entries in a dropped folder as the limit, with itself, and no more', async () => {
    lowerLimits({ projectFiles: 10 });
    const drop = (count) => {
      const entries = headers(count).map((name) => ({
        name,
        fullPath: `/p/${name}`,
        file: (give) => give(new Blob()),
      }));
      const createReader = () => ({ readEntries: (give) => give(entries.splice(0, 4)) });
      return filesOfEntries([{ name: 'p', fullPath: '/p', isDirectory: true, createReader }]);
    };
    expect(await drop(9)).toHaveLength(9);
    await expect(drop(10)).rejects.toThrow('too much for one project');
  });

  it('has as many files and bytes in a zip as the limits, and no more', async () => {
    lowerLimits({ projectFiles: 10, tensorBytes: 10_000 });
    const choose = (count, bytes) => {
      const zip = zipSync(Object.fromEntries(headers(count).map((name) => [name, new Uint8Array(bytes)])));
      return filesOfChoice([new File([zip], 'p.zip')]);
    };
    expect(await choose(10, 1000)).toHaveLength(10);
    await expect(choose(11, 1)).rejects.toThrow('too much for one project');
    await expect(choose(10, 1001)).rejects.toThrow('too much for one project');
  });
});

describe('a launch', () => {
  it('without values has as many events as their own limit, and no more', () => {
    lowerLimits({ timedEvents: 1024, events: 512 });
    const kernel = (count) => {
      const ub = new C.LocalTensor('float32', 'VECCALC', 0, 64);
      for (let i = 0; i < count; i++) C.Duplicate(ub, 0, 64);
    };
    const launch = (count) => C.launch({ ...A2, values: false }, kernel, count);
    expect(launch(1024).diagnostics).toEqual([]);
    expect(() => launch(1025)).toThrow('more than 1024 events');
  });

  it('has as many waits in one CUDA block as the limit, and no more', () => {
    lowerLimits({ blockWaits: 640 });
    function* kernel(count) {
      for (let i = 0; i < count; i++) yield* G.__syncthreads();
    }
    const launch = (count) => G.launch({ device: 'a100', grid: 2, block: 64 }, kernel, count);
    expect(launch(10).diagnostics).toEqual([]);
    expect(() => launch(11)).toThrow('together waited 640 times');
  });
});
