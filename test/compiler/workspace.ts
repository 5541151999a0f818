import { build } from '../build.ts';

/** A workspace over files in memory, given as text or bytes. It keeps what is printed and saved. */
export function workspaceOf(files = {}) {
  const bytesOf = (content) => (typeof content === 'string' ? new TextEncoder().encode(content) : content);
  const held = new Map(Object.entries(files).map(([name, content]) => [name, bytesOf(content)]));
  const printed = [];
  return {
    files: held,
    printed,
    build,
    findFile: (name) => held.get(name),
    readFile(name) {
      if (held.has(name)) return held.get(name);
      throw new Error(`Attach ${name}.`);
    },
    listFiles: (folder) => [...held.keys()].filter((name) => folder === '' || name.startsWith(`${folder}/`)),
    saveFile: (name, bytes) => void held.set(name, bytes),
    print: (_, line) => void printed.push(line),
  };
}

/** The number of the line that has this text. */
export function lineWith(source, text) {
  const lines = source.split('\n').flatMap((line, i) => (line.includes(text) ? i + 1 : []));
  if (lines.length !== 1) throw new Error(`${lines.length} lines have ${text}.`);
  return lines[0];
}

/** What a call throws, or its promise rejects with. */
export async function thrownBy(call) {
  try {
    await call();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}
