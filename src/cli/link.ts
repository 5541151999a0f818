import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import CRC32 from 'crc-32';
import { formatBytes, LIMITS } from '../limits.ts';
import { headingOf } from '../notebook/cells.ts';
import { encodeLink, type LinkFile } from '../notebook/link.ts';
import { embedCode, linkUrl, markdownLink } from '../notebook/share.ts';
import { readDataFile } from './disk.ts';
import { namedSources } from './link-sources.ts';
import { printable } from './text.ts';
import { readNotebook, sizeOfArgument, type NotebookOptions, type Pairs } from './usage.ts';

interface LinkOptions extends NotebookOptions {
  base: string;
  embed?: boolean;
  markdown?: boolean;
}

const note = (text: string): void => console.error(printable(text));

const noteAbsent = (name: string): void =>
  note(`${name} is not beside the notebook, so the link goes without it. Add it with --file ${name}=PATH.`);

/** The files that `load('…')` and the calls that compile name, found without running anything. Those outside the notebook's folder stay private. */
function pathsToAttach(notebook: string, source: string, given: Pairs, held: readonly LinkFile[]): Map<string, string> {
  const paths = new Map(Object.entries(given));
  const code = source.replace(/^[ \t]*\/\/.*/gm, '');
  const named = (calls: string): Set<string> =>
    new Set(
      Array.from(
        code.matchAll(new RegExp(`\\b(?:${calls})\\(\\s*(['"\`])([^'"\`$\\n]+)\\1`, 'g')),
        (found) => found[2],
      ),
    );
  const saved = named('save');
  for (const name of named('load|loadAll')) {
    if (paths.has(name) || saved.has(name) || held.some((file) => file.name === name)) continue;
    const path = join(dirname(notebook), name);
    if (!isAbsolute(name) && !name.split(/[\\/]/).includes('..') && existsSync(path)) paths.set(name, path);
    else noteAbsent(name);
  }

  const findGiven = (name: string): Uint8Array | undefined =>
    Object.hasOwn(given, name) ? readDataFile(given[name]) : held.find((file) => file.name === name)?.bytes;
  const { found, absent } = namedSources(code, dirname(notebook), findGiven);
  for (const name of found) paths.set(name, join(dirname(notebook), name));
  for (const name of absent) if (!held.some((file) => file.name.startsWith(`${name}/`))) noteAbsent(name);
  return paths;
}

export function linkCommand(notebook: string, { base, embed, markdown, set = {}, file = {} }: LinkOptions): void {
  const { source, controls, files: attached } = readNotebook(notebook);
  const held = attached.filter(({ name }) => !Object.hasOwn(file, name));
  const fromDisk = [...pathsToAttach(notebook, source, file, held)].map(([name, path]): LinkFile => {
    const size = sizeOfArgument(path);
    return { name, size, bytes: size <= LIMITS.tensorBytes ? readDataFile(path) : undefined };
  });
  // The checksum lets the recipient of a file that is left out be told if they choose another.
  const files = [...held, ...fromDisk].map((one) => (one.bytes ? { ...one, checksum: CRC32.buf(one.bytes) } : one));
  const { hash, leftOut } = encodeLink({ source, controls: { ...controls, ...set }, files });

  const limit = formatBytes(LIMITS.linkFileBytes);
  for (const { name, size } of files) {
    const fate = !leftOut.includes(name)
      ? 'travels in the link'
      : `does not fit in a link's ${limit} of files. Send it too: the recipient is asked for it`;
    note(`${name} (${formatBytes(size)}) ${fate}.`);
  }
  const title = headingOf(source).title || basename(notebook);
  const url = linkUrl(base, hash);
  console.log(printable(embed ? embedCode(base, hash, { title }) : markdown ? markdownLink(title, url) : url));
}
