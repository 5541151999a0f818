// The notices against the built files themselves. Nothing here asks the bundler what it bundled.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { DIST } from './serve.js';

const read = (path) => readFileSync(path, 'utf8');
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => pattern.test(path) && !path.includes('node_modules'))
    .map((path) => join(folder, path));
const manifestOf = (name) => JSON.parse(read(`node_modules/${name}/package.json`));

/** The packages that these folders' code imports by name, for their values. */
function importedBy(...folders) {
  const imports = /^(?:import|export) (?!type )(?:[^;']*from )?'((?:@[\w-]+\/)?[\w-]+)[/']/gm;
  const files = folders.flatMap((folder) => filesIn(folder, /(?<!\.d)\.tsx?$/));
  const names = files.flatMap((file) => [...read(file).matchAll(imports)].map(([, name]) => name));
  return [...new Set(names)].filter((name) => name !== 'kernelscope');
}

function withDependencies(names) {
  const all = new Set(names);
  for (const name of all) {
    for (const next of Object.keys(manifestOf(name).dependencies ?? {}))
      if (existsSync(`node_modules/${next}`)) all.add(next);
  }
  return [...all];
}

/** Runs of six or more words. In built code they are messages, which survive minifying and the worker's quoting. */
const phrasesIn = (files) => new Set(files.flatMap((file) => read(file).match(/\b[A-Za-z]+(?: [A-Za-z]+){5,}/g) ?? []));

/** The packages of which a built script holds a phrase that neither another package nor Kernelscope has. */
function quotedIn(folder, candidates) {
  const owners = new Map([...phrasesIn(filesIn(folder, /\.js$/))].map((phrase) => [phrase, []]));
  for (const phrase of phrasesIn(filesIn('src', /\.tsx?$/))) owners.delete(phrase);
  for (const name of candidates) {
    const scripts = filesIn(`node_modules/${name}`, /^(?!dev|min).*[^/]\.[cm]?js$/);
    for (const phrase of phrasesIn(scripts)) owners.get(phrase)?.push(name);
  }
  return [...new Set([...owners.values()].filter((names) => names.length === 1).flat())];
}

function expectNotices(notices, names) {
  const lacking = names.flatMap((name) => {
    const files = readdirSync(`node_modules/${name}`).filter((file) =>
      /^(licen[cs]e|notice|thirdpartynotices)/i.test(file),
    );
    const texts = [`## ${name} - `, ...files.map((file) => read(`node_modules/${name}/${file}`).trim())];
    return texts.every((text) => notices.includes(text)) ? [] : name;
  });
  expect([...new Set(lacking)], 'bundled without their whole notice').toEqual([]);
}

test("the site's notices cover its scripts and fonts", () => {
  const imported = importedBy(
    ...readdirSync('src')
      .filter((name) => !/^cli$|\./.test(name))
      .map((name) => `src/${name}`),
    'workers',
  );
  const candidates = withDependencies(imported);
  const quoted = quotedIn(DIST, candidates);
  expect(quoted).toEqual(expect.arrayContaining(['sucrase', 'acorn', 'react-dom', 'monaco-editor']));

  const FONT = /\.(woff2?|ttf)$/;
  const fontOwners = new Map(
    candidates.flatMap((name) =>
      filesIn(`node_modules/${name}`, FONT).map((file) => [readFileSync(file, 'base64'), name]),
    ),
  );
  const fonts = filesIn(DIST, FONT).map((file) => fontOwners.get(readFileSync(file, 'base64')) ?? file);
  const notices = read(join(DIST, 'third-party-licenses.txt'));
  expectNotices(notices, [...imported, ...quoted, ...fonts, 'assemblyscript', 'dompurify']);
  expect(notices).toMatch(/KaTeX fonts[^#]*Open Font License/);
  expect(notices).toMatch(/codicon font[^#]*Creative Commons/);
});

test("the library's notices cover its scripts", () => {
  // lib/ is not minified, so each piece of it still says which file it came from.
  const origins = filesIn('lib', /\.js$/).flatMap((file) => [
    ...read(file).matchAll(/^\/\/ ?(?:#region )?\S*node_modules\/((?:@[^/]+\/)?[^/]+)/gm),
  ]);
  const names = [...new Set(origins.map(([, name]) => name))];
  expect(names).toEqual(expect.arrayContaining(['sucrase', 'commander']));
  expectNotices(read('lib/THIRD-PARTY-LICENSES.md'), [...names, 'assemblyscript']);
});
