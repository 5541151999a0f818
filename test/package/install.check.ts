// The package as users get it. Everything here works on a copy of the files that git would have, outside the checkout.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { fromRoot } from '../../scripts/project.js';
import { startServer } from '../cli/server.ts';
import { shared, sharedPath } from '../shared.ts';
import { scaleProgram } from '../sources.js';
import { put, scratchFolder } from './built.ts';
import { typeErrors } from './typecheck.ts';

const scratch = scratchFolder();
const clone = join(scratch, 'fresh clone');
const repository = join(scratch, 'repository');
// vitest sets NODE_ENV to 'test', which would give a development build of React.
const env = {
  ...process.env,
  KERNELSCOPE_CACHE: join(scratch, 'cache'),
  NODE_ENV: undefined,
  KERNELSCOPE_DIST: undefined,
  npm_config_local_prefix: undefined,
};
const sh = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

beforeAll(() => {
  const files = sh(fromRoot('.'), 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files) if (file && existsSync(fromRoot(file))) cpSync(fromRoot(file), join(repository, file));
  sh(repository, 'git', 'init');
  sh(repository, 'git', 'add', '.');
  sh(
    repository,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@localhost',
    'commit',
    '--no-gpg-sign',
    '-m',
    'Copy',
  );
  sh(scratch, 'git', 'clone', repository, clone);
});

async function expectPlayground(url) {
  const page = await (await fetch(url)).text();
  const script = /<script[^>]* src="(\.\/[^"]+)"/.exec(page)[1];
  for (const path of [script, 'embed.html', 'embed.js']) expect((await fetch(new URL(path, url))).status).toBe(200);
}

it('from a fresh clone, npm start alone installs, builds and serves', async () => {
  await expectPlayground(await startServer('npm', ['start', '--', '--port', '0'], { cwd: clone, env }));
});

const PROGRAM = `
import { compare, linspace, reference } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';
import { sizeof } from 'kernelscope/cuda';
import 'kernelscope/dsp';
import 'kernelscope/kml';
import 'kernelscope/tbe';

const x = linspace(-4, 4, 100, 'float16');
const run = elementwise({ device: 'atlas-a2' }, [x], (dst, src, count) => Gelu(dst, src, count));
const { passed } = compare(run, reference.gelu(x, { approximate: 'tanh' }), { tolerance: { maxAbs: 0.003 } });
console.log(passed, sizeof('float4'));
`;

const SOURCES = {
  'npm pack'() {
    if (!existsSync(join(clone, 'node_modules'))) sh(clone, 'npm', 'ci', '--ignore-scripts');
    sh(clone, 'npm', 'pack', '--pack-destination', scratch);
    return join(
      scratch,
      readdirSync(scratch).find((name) => name.endsWith('.tgz')),
    );
  },
  'a git URL': () => `git+file://${repository}`,
};

const OPERATOR = `
import { compare, randn } from 'kernelscope';
import { loadOperator } from 'kernelscope/ascendc';

const x = randn(4097, 'float16');
const run = await (await loadOperator('softplus')).run([x], { attributes: { beta: 2 } });
const expected = x.map((value) => Math.log1p(Math.exp(2 * value)) / 2);
console.log(compare(run, expected, { tolerance: { atol: 1e-3, rtol: 1e-3 } }).passed);
`;

describe.each(Object.keys(SOURCES))('installed from %s', (source) => {
  const project = join(scratch, source);

  beforeAll(() => {
    put(project, 'package.json', '{ "type": "module" }');
    sh(project, 'npm', 'install', '--no-audit', '--no-fund', SOURCES[source]());
  });

  it('brings no other package', () => {
    expect(readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['kernelscope']);
  });

  it('npx kernelscope serves the playground', async () => {
    await expectPlayground(
      await startServer('npx', ['--no', '--', 'kernelscope', '--port', '0'], { cwd: project, env }),
    );
  });

  it('kernelscope run works in a folder that has no node_modules', () => {
    put(scratch, 'elsewhere/n.ts', PROGRAM);
    expect(sh(join(scratch, 'elsewhere'), join(project, 'node_modules/.bin/kernelscope'), 'run', 'n.ts')).toMatch(
      /true 16\n\nn.ts: ok/,
    );
  });

  const run = (file) => sh(project, join(project, 'node_modules/.bin/kernelscope'), 'run', file);

  it('carries the compiler once, with its licences, and compiles with it', () => {
    const installed = join(project, 'node_modules/kernelscope');
    const sizes = readdirSync(installed, { recursive: true }).map((name) => statSync(join(installed, name)).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(50e6);
    expect(Math.max(...sizes)).toBeLessThan(10e6);
    for (const notices of ['lib/THIRD-PARTY-LICENSES.md', 'dist/third-party-licenses.txt'])
      expect(readFileSync(join(installed, notices), 'utf8')).toMatch(/LLVM Exceptions[^]*wasi-libc[^]*musl/);
    // Each install has a source of its own, so that neither finds the other's module.
    expect(run(put(project, 'scale.asc', `// ${source}\n${scaleProgram()}`))).toBe('first is 2\n');
  });

  it.skipIf(!shared)('runs the acceptance program and operator unchanged', () => {
    for (const name of ['rms_norm.asc', 'softplus'])
      cpSync(sharedPath(`notebooks/${name}`), join(project, name), { recursive: true });
    expect(run('rms_norm.asc')).toBe('passed\n');
    expect(sh(project, process.execPath, put(project, 'operator.js', OPERATOR))).toBe('true\n');
  });

  it('the modules import, with their types', () => {
    expect(sh(project, process.execPath, put(project, 'program.js', PROGRAM))).toBe('true 16\n');
    expect(typeErrors([put(project, 'program.ts', `${PROGRAM}run.cycles satisfies string;`)])).toEqual([
      expect.stringContaining("'number' does not satisfy"),
    ]);
  });
});
