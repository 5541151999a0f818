// What a CMakeLists.txt gives its compiler when it is run with no options. It follows variables and conditions, as the
// vendor's samples need. Loops, functions and other files are passed over.
import { bracketed } from './cpp.ts';

export interface CMakeProject {
  /** The sources of its first executable, and its header folders. Both are relative to its own folder. */
  sources: string[];
  includes: string[];
  defines: Map<string, string>;
  variables: Map<string, string>;
}

const ARGUMENT = /(?:"(?:\\.|[^"\\])*"|[^\s"])+/g;

function* commandsIn(text: string): Generator<{ name: string; words: string[] }> {
  const code = text.replace(/"(?:\\.|[^"\\])*"|#.*/g, (token) => (token[0] === '#' ? '' : token));
  const start = /\b(\w+)\s*\(/g;
  for (let found; (found = start.exec(code));) {
    const list = bracketed(code, start.lastIndex - 1);
    start.lastIndex += list.length;
    yield { name: found[1].toLowerCase(), words: list.match(ARGUMENT) ?? [] };
  }
}

/** A word that uses an unknown variable keeps its `${…}`, by which it is left out later. */
function expand(word: string, variables: ReadonlyMap<string, string>): string[] {
  const text = word.replace(/\$\{(\w+)\}/g, (whole, name: string) => variables.get(name) ?? whole).slice(0, 4096);
  return /^".*"$/s.test(text) ? [text.slice(1, -1).replace(/\\(.)/g, '$1')] : text.split(';').filter(Boolean);
}

function firstMatch(pattern: string, text: string): string | undefined {
  try {
    return new RegExp(pattern).exec(text)?.[0];
  } catch {
    return undefined;
  }
}

function holds(words: readonly string[], variables: ReadonlyMap<string, string>): boolean {
  for (const joint of ['OR', 'AND']) {
    const at = words.indexOf(joint);
    if (at < 0) continue;
    const sides = [words.slice(0, at), words.slice(at + 1)].map((side) => holds(side, variables));
    return joint === 'OR' ? sides.includes(true) : !sides.includes(false);
  }
  if (words[0] === 'NOT') return !holds(words.slice(1), variables);
  if (words[0] === 'DEFINED') return variables.has(words[1]);
  const [left, right] = [words[0], words[2]].map((word) => variables.get(word) ?? word);
  if (words.length === 1) return /^(?:on|yes|true|y|[1-9]\d*)$/i.test(left);
  if (words[1] === 'STREQUAL') return left === right;
  if (words[1] === 'EQUAL') return Number(left) === Number(right);
  return words[1] === 'MATCHES' && firstMatch(words[2], left) !== undefined;
}

function carryOut(name: string, words: string[], project: CMakeProject): void {
  const { variables, defines } = project;
  const [first, ...rest] = words;
  const items = (name.startsWith('target_') || name === 'add_executable' ? rest : words).filter(
    (word) => !/^(?:PRIVATE|PUBLIC|INTERFACE|SYSTEM|BEFORE)$|\$[{<]/.test(word),
  );
  if (name === 'set') {
    const cache = rest.indexOf('CACHE');
    if (cache < 0 || !variables.has(first)) variables.set(first, (cache < 0 ? rest : rest.slice(0, cache)).join(';'));
  } else if (name === 'option' && !variables.has(first)) variables.set(first, rest[1] ?? 'OFF');
  else if (name === 'string' && first === 'REGEX' && rest[0] === 'MATCH') {
    variables.set(rest[2], firstMatch(rest[1], rest.slice(3).join('')) ?? '');
  } else if (name === 'add_executable' && project.sources.length === 0) project.sources = items;
  else if (name.endsWith('include_directories')) project.includes.push(...items);
  else if (/_definitions$|_compile_options$/.test(name)) {
    for (const item of items) {
      const found = (name.endsWith('compile_definitions') ? /^(?:-D)?(\w+)(?:=(.*))?$/ : /^-D(\w+)(?:=(.*))?$/).exec(
        item,
      );
      if (found) defines.set(found[1], found[2] ?? '1');
    }
  }
}

const OWN_FOLDER = ['CMAKE_CURRENT_SOURCE_DIR', 'CMAKE_CURRENT_LIST_DIR', 'CMAKE_SOURCE_DIR', 'PROJECT_SOURCE_DIR'];

export function readCMake(text: string): CMakeProject {
  const variables = new Map(OWN_FOLDER.map((name) => [name, '.']));
  const project: CMakeProject = { sources: [], includes: [], defines: new Map(), variables };
  /** For each block that is open: whether its commands run, and whether one of its branches has been taken. */
  const blocks: { runs: boolean; isDecided: boolean }[] = [];
  for (const { name, words: written } of commandsIn(text)) {
    const words = written.flatMap((word) => expand(word, variables));
    if (/^(?:if|foreach|while|function|macro)$/.test(name)) blocks.push({ runs: false, isDecided: false });
    const block = blocks.at(-1);
    if (block && /^(?:if|elseif|else)$/.test(name)) {
      block.runs = !block.isDecided && (name === 'else' || holds(words, variables));
      block.isDecided ||= block.runs;
    } else if (/^end(?:if|foreach|while|function|macro)$/.test(name)) blocks.pop();
    else if (blocks.every(({ runs }) => runs)) carryOut(name, words, project);
  }
  return project;
}
