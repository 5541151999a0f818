// The licences of all that a build bundles. Vite's own list sees one module graph, and the site is made of six:
// the pages, the notebook's and the compiler's workers, embed.js and Monaco's two workers.
import { readdirSync, readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { normalizePath, type Plugin } from 'vite';
import { fromRoot } from './bundle.ts';
import { CLANG_PACKAGE } from './compiler-files.ts';

const installed = (name: string): string => `node_modules/${name}`;
const manifestOf = (folder: string) => JSON.parse(readFileSync(fromRoot(`${folder}/package.json`), 'utf8'));

/** Code that a tool writes into the output: the bundlers' helpers, and AssemblyScript's library in the SIMD loops. */
const GENERATED: [RegExp, string][] = [
  [/^\0vite\//, 'vite'],
  [/^\0rolldown\//, 'rolldown'],
  [/\/loops\.generated\.ts$/, 'assemblyscript'],
];

/** Fonts whose terms are not in their package's licence files. KaTeX's are stated inside each font. */
const FONT_TERMS: Record<string, string> = {
  katex: `The KaTeX fonts are Copyright (c) 2009-2010 Design Science, Inc. and Copyright (c) 2014-2018 Khan Academy, with
their names reserved. They are licensed under the SIL Open Font License, Version 1.1, whose text is given above for Inter.`,
  'monaco-editor': `The codicon font (https://github.com/microsoft/vscode-codicons) is Copyright (c) Microsoft Corporation, and is
licensed under Creative Commons Attribution 4.0 International (https://creativecommons.org/licenses/by/4.0/).`,
};

/** Both builds use the compiler in dist/. Its package has no licence texts, so they are kept in vite/licences. */
function compilerNotices(): string[] {
  const { name, version } = manifestOf(CLANG_PACKAGE);
  const text = (file: string): string => readFileSync(fromRoot(`vite/licences/${file}`), 'utf8').trim();
  return [
    `## LLVM, Clang and libc++, from ${name} - ${version} (Apache-2.0 WITH LLVM-exception)\n\n${text('llvm.txt')}`,
    `## wasi-libc, from ${name} - ${version} (MIT, and others below)\n\n${text('wasi-libc.txt')}`,
  ];
}

/** The packages that a bundled file comes from, as folders below the checkout. */
function packagesOf(file: string): string[] {
  const tool = GENERATED.find(([pattern]) => pattern.test(file))?.[1];
  if (tool) return [installed(tool)];
  // The checkout may itself lie in a node_modules folder, so only the path below it counts.
  const below = normalizePath(relative(fromRoot(''), resolve(fromRoot(''), file)));
  const folder = /^(?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+/.exec(below)?.[0];
  if (!folder || file.startsWith('\0')) return [];
  // Monaco ships copies of its dependencies among its own files.
  const copies = folder.endsWith('/monaco-editor') ? Object.keys(manifestOf(folder).dependencies) : [];
  return [folder, ...copies.map(installed)];
}

function noticeOf(folder: string): string {
  const { name, version, license, author } = manifestOf(folder);
  const texts = readdirSync(fromRoot(folder))
    .filter((file) => /licen[cs]e|notice|copying/i.test(file))
    .sort()
    .map((file) => readFileSync(fromRoot(`${folder}/${file}`), 'utf8'))
    // Vite's file goes on to what Vite itself bundles, of which nothing is shipped.
    .map((text) => text.split('# Licenses of bundled dependencies')[0].trim());
  if (texts.length === 0)
    texts.push(
      `By ${author?.name ?? author ?? 'its authors'}, under the ${license} licence. The package ships no text of it.`,
    );
  return [`## ${name} - ${version} (${license})`, ...texts, FONT_TERMS[name] ?? []].flat().join('\n\n');
}

/** Put `collect()` in every build whose output is shipped, and `write` in the outermost. */
export function notices(fileName: string): { collect(): Plugin; write: Plugin } {
  const folders = new Set<string>();
  return {
    collect: () => ({
      name: 'kernelscope:collect-notices',
      generateBundle(_, outputs) {
        const files = Object.values(outputs).flatMap((output) =>
          output.type === 'chunk' ? output.moduleIds : output.originalFileNames,
        );
        for (const folder of files.flatMap(packagesOf)) folders.add(folder);
      },
    }),
    write: {
      name: 'kernelscope:write-notices',
      generateBundle: {
        order: 'post',
        handler() {
          const head = '# Third-party licences\n\nKernelscope bundles code or fonts from these packages.';
          this.emitFile({
            type: 'asset',
            fileName,
            source: `${[head, ...[...folders].map(noticeOf).sort(), ...compilerNotices()].join('\n\n')}\n`,
          });
        },
      },
    },
  };
}
