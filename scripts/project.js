// What the scripts share. It imports only Node's own modules, because it also runs before anything is installed.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

const readJson = (path) => JSON.parse(readFileSync(fromRoot(path), 'utf8'));

export const manifest = readJson('package.json');

/** Runs a program in the checkout, and ends this script if it fails. */
function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: fromRoot('.'), stdio: 'inherit', ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

export const node = (script, ...args) => run(process.execPath, [fromRoot(script), ...args]);

/** The script of an installed package's program. */
export function programOf(name) {
  const { bin } = readJson(`node_modules/${name}/package.json`);
  return `node_modules/${name}/${typeof bin === 'string' ? bin : Object.values(bin)[0]}`;
}

export const tool = (name, ...args) => node(programOf(name), ...args);

/** Runs scripts side by side, each given with its arguments. Once all are done, it ends this script if one has failed. */
export async function together(...commands) {
  const options = { cwd: fromRoot('.'), stdio: 'inherit' };
  const ends = await Promise.all(commands.map((command) => once(spawn(process.execPath, command, options), 'exit')));
  for (const [index, [status]] of ends.entries())
    if (status !== 0) console.error(`FAILED: ${commands[index].join(' ')}`);
  if (ends.some(([status]) => status !== 0)) process.exit(1);
}

/** Installs the locked dependencies, unless they are there already. */
export function install() {
  const { packages } = readJson('package-lock.json');
  const isCurrent = (folder) =>
    existsSync(fromRoot(`${folder}/package.json`)) &&
    readJson(`${folder}/package.json`).version === packages[folder]?.version;
  // npm writes this file last, so an install that was interrupted has none.
  const finished = existsSync(fromRoot('node_modules/.package-lock.json'));
  if (finished && Object.keys(manifest.devDependencies).every((name) => isCurrent(`node_modules/${name}`))) return;
  console.log('Installing dependencies…');
  // Without --ignore-scripts npm would run `prepare`, which builds everything.
  run('npm ci --ignore-scripts --include=dev --no-audit --no-fund', [], { shell: true });
}
