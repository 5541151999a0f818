import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/limits.ts';
import { decodeLink, encodeLink } from '../../src/notebook/link.ts';
import { installBuilt, put, scratchFolder } from '../package/built.ts';
import { startServer } from './server.ts';

const project = scratchFolder();
let cli;

beforeAll(() => {
  const installed = installBuilt(project, '--code');
  put(installed, 'dist/index.html', '<title>Playground</title>');
  cli = join(installed, 'lib/cli.js');
});

const node = (...args) => spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8', timeout: 500_000 });
const kernelscope = (...args) => node(cli, ...args);

const IMPORTS =
  "import { compare, empty, load, save, show, slider, tensor, timeline, toggle, tradeoff } from 'kernelscope'; import { launch } from 'kernelscope/cuda';" +
  "const one = tensor([1], 'float32'), two = tensor([2], 'float32');" +
  "const gpu = (kernel, size = 1) => launch({ device: 'a100', grid: 1, block: 1 }, kernel, empty(size, 'float32'));\n";

function run(source, ...args) {
  put(project, 'work/n.ts', IMPORTS + source);
  return kernelscope('run', 'work/n.ts', ...args);
}

describe('a notebook file', () => {
  const name = 'work/n.kernelscope';
  beforeAll(() => put(project, name, readFileSync('test/fixtures/notebooks/version1.kernelscope')));
  const logOf = (...args) => JSON.parse(kernelscope('run', name, '--json', ...args).stdout).logs[0].text;

  it('runs with its controls and files, unless an option replaces them', () => {
    put(project, 'other.bin', new Uint8Array([0, 0x40]));
    expect(logOf()).toMatch(/^6 kirin-9030 true \[ ?1, -2 ?\]$/);
    expect(logOf('--set', 'Cores=2', '--file', 'x.bin=other.bin')).toMatch(/^2 kirin-9030 true \[ ?2 ?\]$/);
  });

  it('becomes a link that holds them', () => {
    const { stdout } = kernelscope('link', name, '--base', 'https://example.org/');
    const { controls, files } = decodeLink(new URL(stdout).hash);
    expect(controls).toEqual({ Cores: 6, Device: 'kirin-9030', Precise: true });
    expect(files.map(({ name, bytes }) => [name, bytes?.length])).toEqual([
      ['x.bin', 4],
      ['weights.npz', undefined],
      ['数据.csv', 4],
    ]);
  });
});

describe('run', () => {
  it("says that a vendor's name is not modelled", () => {
    const message = "__dp4a belongs to CUDA's device functions, and is not modelled in Kernelscope.";
    expect(JSON.parse(run('gpu(() => __dp4a());', '--json').stdout).error).toMatchObject({ line: 2, message });
  });

  it('logs once from a kernel that is run again to check its ticket', () => {
    const source = `import { zeros } from 'kernelscope';
      import { __threadfence, atomicAdd, blockIdx } from 'kernelscope/cuda';
      launch({ device: 'a100', grid: 2, block: 1 }, (parts, counter) => {
        parts.set(blockIdx.x, 1);
        __threadfence();
        if (atomicAdd(counter, 1) === 1) console.log(parts.get(0) + parts.get(1));
      }, empty(2, 'int32'), zeros(1, 'int32'));`;
    expect(JSON.parse(run(source, '--json').stdout)).toMatchObject({ ok: true, logs: [{ text: '2' }] });
  });

  it('prints headings, controls, logs and displays in order', () => {
    const { status, stdout, stderr } = run(
      "// %% [markdown]\n// # Title\n// Prose.\n// %%\nconsole.log(slider('Cores', { min: 1, max: 8 }));\ncompare(one, one);",
      '--set',
      'Cores=3',
    );
    expect([status, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/^# Title\n\nCores = 3\n\n3\n\ncompare\n[^]*\n\nwork\/n.ts: ok\n$/);
  });

  it.each([
    ['error', "throw new Error('no');", /work\/n.ts:2: Error: no\n +2 \| throw/],
    ['error', 'let 1;', /work\/n.ts:2: SyntaxError/],
    ['tolerance', 'compare(one, two, { tolerance: { maxAbs: 0.5 } });', /work\/n.ts:2: failed: .*misses its tolerance/],
    ['budget', 'tradeoff({ a: gpu((y) => y.set(0, 1)) }, two, { budget: { maxAbs: 0.5 } });', /work\/n.ts:2: failed/],
    [
      'diagnostic',
      "launch({ device: 'a100', grid: 1, block: 64 }, (y) => y.set(0, y.get(0) + 1), one);",
      /work\/n.ts:2: error \[racecheck\]/,
    ],
  ])('exits 1 for: %s, %s', (reason, source, message) => {
    expect(run(source)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
      stdout: expect.stringContaining('FAILED'),
    });
    const { status, stdout } = run(source, '--json');
    expect(status).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      ok: false,
      failures: expect.arrayContaining([expect.objectContaining({ reason, line: 2 })]),
    });
  });

  it('exits 1 for a warning only with --strict', () => {
    const sameValueTwice = "launch({ device: 'a100', grid: 1, block: 2 }, (y) => y.set(0, 2), one);";
    expect(run(sameValueTwice)).toMatchObject({ status: 0, stdout: expect.stringContaining('ok, with 1 warning') });
    expect(run(sameValueTwice, '--strict').status).toBe(1);
  });

  it('prints nothing but versioned JSON with --json', () => {
    const { stdout } = run(
      "toggle('t'); console.warn('w'); globalThis.console.log('past');\ncompare(one, two); save('o.bin', one);",
      '--json',
    );
    expect(JSON.parse(stdout)).toMatchObject({
      version: 1,
      file: 'work/n.ts',
      ok: true,
      failures: [],
      error: null,
      diagnostics: [],
      controls: [{ kind: 'toggle', label: 't', value: false }],
      displays: [{ kind: 'compare', line: 3, comparison: { maxAbs: 1 } }],
      logs: [{ level: 'warn', text: 'w', line: 2 }],
      saved: [{ name: 'o.bin', bytes: 4 }],
    });
  });

  it('reads and writes files beside the notebook, and reads others through --file', () => {
    put(project, 'work/x.csv', '1.5');
    put(project, 'other=place.csv', '2.5');
    const source = "save('out/y.csv', load('x.csv'));";
    const saved = (...args) => (run(source, ...args), readFileSync(join(project, 'work/out/y.csv'), 'utf8'));
    expect([saved(), saved('--file', 'x.csv=other=place.csv')]).toEqual(['1.5\n', '2.5\n']);
    expect(run("load('none.npy');").stderr).toMatch(/:2: .*no such file.*--file none.npy=PATH/);
    expect(run("save('x.csv/y.csv', one);").stderr).toMatch(/:2: .*Cannot write/);
  });

  it('writes its timelines as a trace, and says when it has none', () => {
    expect(run('timeline(gpu((y) => y.set(0, 1)));', '--trace', 't.json').status).toBe(0);
    const { traceEvents } = JSON.parse(readFileSync(join(project, 't.json'), 'utf8'));
    expect(traceEvents.filter(({ ph, dur }) => ph === 'X' && dur > 0)).not.toEqual([]);
    expect(run('', '--trace', 't.json')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Call timeline(run)'),
    });
  });

  it.each([
    [
      'replaces built-in functions',
      'JSON.stringify = Array.prototype.push = Object.keys = null; console.log({ a: [1] }); show(one);',
    ],
    ['exits', 'process.exit(0);'],
    ['waits for ever', 'await new Promise(() => {});'],
    ['leaves a rejection unhandled', "(async () => { throw new Error('late') })();"],
    ['throws in a timer', 'setTimeout(() => { throw 1 }); await new Promise((done) => setTimeout(done, 60_000));'],
  ])('still reports when the notebook %s', (_, source) => {
    const { status, stdout } = run(source, '--json');
    expect([status, JSON.parse(stdout).failures[0].reason]).toEqual([1, 'error']);
  });

  it.each([
    "(async () => { await new Promise((done) => setTimeout(done, 10));\nthrow new Error('late'); })();",
    "setTimeout(() => setTimeout(() => {\nthrow new Error('late'); }, 30), 30);",
    "let n = 0; setInterval(() => { if (++n === 3)\nthrow new Error('late'); }, 10);",
  ])('exits 1 for what is thrown after the last line: %s', (source) => {
    expect(run(source)).toMatchObject({ status: 1, stderr: expect.stringContaining('n.ts:3: Error: late') });
  });

  it('ends though a timer is left running, and warns of it unless it was cleared', () => {
    for (const source of ['setInterval(() => {}, 10);', 'setTimeout(() => {}, 60_000);'])
      expect(run(source)).toMatchObject({ status: 0, stderr: expect.stringMatching(/n.ts:2: warning.*timer/) });
    expect(run('clearTimeout(setTimeout(() => {}, 60_000));')).toMatchObject({ status: 0, stderr: '' });
  });

  it('stops at --timeout, and names the line that was running', () => {
    const endless = "console.log('before');\nfunction spin() {\n  for (;;) Math.sqrt(2);\n}\nspin();";
    expect(run(endless, '--timeout', '5')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/before[^]*FAILED/),
      stderr: expect.stringMatching(/n.ts:4: TimeoutError: .*--timeout 5 s/),
    });
    expect(run('', '--timeout', '1000').status).toBe(0);
  });

  it('exits 1 for a fuzz that fails, and at --timeout shows how far one had come', () => {
    const source = (last) => `import { fuzz } from 'kernelscope';
      await fuzz({ n: [1, 2, 3] }, ({ n }) => { if (n === 2) throw 'even'; if (n === 3) ${last}; return { run: gpu((out) => out.set(0, 1)) }; });`;
    const { status, stdout } = run(source('{}'), '--json');
    expect([status, JSON.parse(stdout).failures]).toMatchObject([1, [{ reason: 'fuzz', line: 3 }]]);
    expect(run(source('for (;;)'), '--timeout', '5')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/Unfinished: 2 of 3 cases[^]*smallest case found: n=2/),
      stderr: expect.stringMatching(/TimeoutError: .*fuzz, trying n=3/),
    });
  });

  it('says what it skipped in a file, and which --file was never read', () => {
    put(project, 'work/t.csv', ',y\n0,1.5\n1,2.5\n');
    const args = ["load('t.csv'); load('t.csv');", '--file', 't.cvs=work/t.csv'];
    const { status, stderr } = run(...args);
    expect(status).toBe(0);
    expect(stderr).toMatch(
      /^work\/n.ts:2: note: t.csv: Skipped the header ',y' on line 1. Skipped the index.*\n.*note: t.cvs: .*never read.*'t.csv'.\n$/,
    );
    expect(JSON.parse(run(...args, '--json').stdout).notices).toEqual([
      { file: 't.csv', line: 2, message: expect.stringContaining('header') },
      { file: 't.cvs', message: expect.stringContaining('never read') },
    ]);
  });

  it('keeps its exit status when the reader of its output leaves', async () => {
    const warnings = "for (let i = 0; i < 50; i++) { console.warn('w'); console.log('x'); }";
    for (const [source, status] of [
      [warnings, 0],
      [`${warnings} throw 1;`, 1],
    ]) {
      const child = spawn(process.execPath, [cli, 'run', put(project, 'work/n.ts', source)]);
      child.stdout.destroy();
      child.stderr.destroy();
      expect((await once(child, 'exit'))[0]).toBe(status);
    }
  });

  it.skipIf(!existsSync('/dev/full'))('says so when its output cannot be written', () => {
    const full = openSync('/dev/full', 'w');
    const result = spawnSync(process.execPath, [cli, 'run', put(project, 'work/n.ts', '')], {
      stdio: ['ignore', full, 'pipe'],
      encoding: 'utf8',
    });
    closeSync(full);
    expect(result).toMatchObject({ status: 1, stderr: 'error: Cannot write the output: no space left on device.\n' });
  });

  it('sends the terminal no escape sequence', () => {
    expect(run(String.raw`console.log('\x1b[2Jx');`).stdout).toContain('\uFFFD[2Jx');
  });

  it('says that it is no sandbox', () => {
    expect(kernelscope('run', '--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('no sandbox') });
  });
});

it.each([
  ['run', /missing required argument/],
  ['run absent.ts', /Cannot read absent.ts: no such file/],
  ['run work', /it is a folder/],
  ['run u.ts --fast', /unknown option/],
  ['run u.ts --set Cores', /name, then =/],
  ['run u.ts --set Cores=9', /Cores takes a number from 1 to 8/],
  ['run u.ts --set cores=2', /no control 'cores'. It has 'Cores'/],
  ['run u.ts --file x=absent.npy', /Cannot read absent.npy/],
  ['run u.ts --timeout soon', /number of seconds/],
  ['run u.ts --trace u.ts', /names the notebook itself/],
  ['link u.ts', /--base/],
  ['link u.ts --base javascript:x', /must begin with http/],
  ['serve --port 70000', /0 to 65535/],
  ['u.ts', /Unknown command 'u.ts'/],
])('exits 2 for bad usage: kernelscope %s', (args, message) => {
  put(project, 'u.ts', `${IMPORTS}slider('Cores', { min: 1, max: 8 });`);
  put(project, 'work/keep', '');
  expect(kernelscope(...args.split(' '))).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

describe('link', () => {
  const link = (source, ...args) =>
    kernelscope('link', put(project, 'work/l.ts', source), '--base', 'https://example.org/k', ...args);

  it("prints the page's link, a Markdown link or the embed code", () => {
    const source = '// %% [markdown]\n// # A title\n';
    const { hash } = encodeLink({ source, controls: {}, files: [] });
    expect(link(source).stdout).toBe(`https://example.org/k/${hash}\n`);
    expect(link(source, '--markdown').stdout).toBe(`[A title](https://example.org/k/${hash})\n`);
    expect(link(source, '--embed').stdout).toContain(hash);
  });

  it('takes small files along, names large ones, and leaves those outside the folder', () => {
    put(project, 'work/small.csv', '1');
    put(project, 'work/large.bin', new Uint8Array(LIMITS.linkFileBytes + 1));
    put(project, 'private.csv', '1');
    const { stdout, stderr } = link(
      "load('small.csv'); load(`large.bin`, {}); load('../private.csv');",
      '--set',
      'n=2',
    );
    expect(decodeLink(new URL(stdout).hash)).toMatchObject({
      controls: { n: '2' },
      files: [
        { name: 'small.csv', bytes: Uint8Array.of(0x31) },
        { name: 'large.bin', size: LIMITS.linkFileBytes + 1 },
      ],
    });
    expect(stderr).toMatch(/private.csv is not beside[^]*small.csv .* travels[^]*large.bin .* does not fit/);
  });
});

it('serves the playground on loopback, and nothing outside it', async () => {
  const url = await startServer(process.execPath, [cli, '--port', '0']);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  expect(await (await fetch(url)).text()).toContain('Playground');
  for (const path of ['..%2fpackage.json', '%', '%00']) expect((await fetch(url + path)).status).toBe(404);
  expect(kernelscope('serve', '--port', new URL(url).port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('in use'),
  });
});

it('a Node program shares tensors between the modules, and loads and saves in its working directory', () => {
  const program = `${IMPORTS}save('p.npy', gpu((y) => y.set(0, slider('n', { min: 7, max: 9 }))).output); console.log(compare(load('p.npy'), two).maxAbs);`;
  expect(node(put(project, 'program.mjs', program)).stdout).toBe('5\n');
});
