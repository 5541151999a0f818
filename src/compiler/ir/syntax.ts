// As much of the syntax of LLVM's text form as the pass needs. It is the form that Clang's front end prints, one
// instruction to a line: https://llvm.org/docs/LangRef.html

const NAME = String.raw`(?:"[^"]*"|[\w.$-]+)`;
/** Patterns for a local value, and for a function or a global variable. */
export const LOCAL = `%${NAME}`;
export const GLOBAL = `@${NAME}`;
/** For `match`, to find all of them in a line. */
export const LOCALS = new RegExp(LOCAL, 'g');
export const GLOBALS = new RegExp(GLOBAL, 'g');

/** It captures the result, whether the indices are unsigned, and the operands. */
export const ELEMENT_ADDRESS = new RegExp(`^(${LOCAL}) = getelementptr (?:inbounds )?(nuw )?(.+)`);
/** Clang gives these names to an index that it cuts to a pointer's width. It captures the cut index and the whole one. */
export const CUT_INDEX = new RegExp(`^(%(?:idxprom|idx\\.ext)\\d*) = trunc i64 (${LOCAL}) to i32`);

export interface Instruction {
  /** Without its indentation and its metadata. A label is here too, with its colon. */
  readonly text: string;
  /** The node that says where it comes from. */
  readonly location?: string;
}

export interface IrFunction {
  /** With its `@`. */
  readonly name: string;
  /** The `define` line, without its metadata and its brace. */
  header: string;
  /** The node that describes it. */
  readonly subprogram?: string;
  body: Instruction[];
}

export interface IrModule {
  /** All lines outside functions, but for metadata. */
  lines: string[];
  readonly functions: Map<string, IrFunction>;
  /** The text of each numbered node, by names such as '!12'. */
  readonly metadata: Map<string, string>;
}

const ATTACHMENTS = /,? ![a-z][\w.]* !\d+/g;
const FIRST_GLOBAL = new RegExp(GLOBAL);
const locationIn = (line: string): string | undefined => /!dbg (!\d+)/.exec(line)?.[1];

export function parseModule(text: string): IrModule {
  const module: IrModule = { lines: [], functions: new Map(), metadata: new Map() };
  let current: IrFunction | undefined;
  for (const line of text.split('\n')) {
    if (line === '' || line[0] === ';' || line.startsWith('    #dbg_')) continue;
    if (line === '}') current = undefined;
    else if (current) current.body.push({ text: line.replace(ATTACHMENTS, '').trim(), location: locationIn(line) });
    else if (line[0] === '!') module.metadata.set(line.slice(0, line.indexOf(' ')), line);
    else if (line.startsWith('define ')) {
      const header = line.replace(ATTACHMENTS, '').slice(0, -' {'.length);
      current = { name: FIRST_GLOBAL.exec(line)![0], header, subprogram: locationIn(line), body: [] };
      module.functions.set(current.name, current);
    } else module.lines.push(line[0] === '@' ? line.replace(/(, ![a-z]+ !\d+)+$/, '') : line.replace(ATTACHMENTS, ''));
  }
  return module;
}

/** Debug information is left out, unless `hasLocations` says that LLVM is to carry the code's places along. */
export function printModule({ lines, functions, metadata }: IrModule, hasLocations: boolean = false): string {
  const at = (separator: string, node: string | undefined): string =>
    hasLocations && node ? `${separator}!dbg ${node}` : '';
  const printed = [...functions.values()].map(
    ({ header, subprogram, body }) =>
      `${header}${at(' ', subprogram)} {\n${body.map(({ text, location }) => text + at(', ', location)).join('\n')}\n}`,
  );
  return `${[...lines, ...printed, ...(hasLocations ? metadata.values() : [])].join('\n')}\n`;
}

const STRING_OR_GLOBAL = new RegExp(` c"[^"]*"|${GLOBAL}`, 'g');

export function renameGlobals(module: IrModule, names: ReadonlyMap<string, string>): void {
  const renamed = (text: string): string => text.replace(STRING_OR_GLOBAL, (found) => names.get(found) ?? found);
  const functions = [...module.functions.values()];
  module.lines = module.lines.map(renamed);
  module.functions.clear();
  for (const { name, header, subprogram, body } of functions) {
    const instructions = body.map(({ text, location }) => ({ text: renamed(text), location }));
    module.functions.set(renamed(name), {
      name: renamed(name),
      header: renamed(header),
      subprogram,
      body: instructions,
    });
  }
}

/** The items of the list whose opening bracket is at `open`, and the index after its closing one. */
export function listAt(text: string, open: number): { items: string[]; end: number } {
  const items: string[] = [];
  let [depth, start] = [0, open + 1];
  for (let at = open; ; at++) {
    const mark = text[at];
    if (mark === '"') at = text.indexOf('"', at + 1);
    else if ('([{<'.includes(mark)) depth++;
    else if (')]}>'.includes(mark)) depth--;
    if (depth > 1 || (depth === 1 && mark !== ',')) continue;
    if (at > start) items.push(text.slice(start, at).trim());
    start = at + 1;
    if (depth === 0) return { items, end: start };
  }
}

export interface Call {
  /** Up to the bracket before the arguments. */
  readonly head: string;
  readonly callee: string;
  readonly args: string[];
  readonly tail: string;
}

const CALL = new RegExp(String.raw`^(?:${LOCAL} = )?(?:tail )?call .*? (${GLOBAL}|${LOCAL})\(`);

export const calleeOf = (text: string): string | undefined => CALL.exec(text)?.[1];

export function parseCall(text: string): Call | undefined {
  const found = CALL.exec(text);
  if (!found) return undefined;
  const { items, end } = listAt(text, found[0].length - 1);
  return { head: found[0].slice(0, -1), callee: found[1], args: items, tail: text.slice(end) };
}

export const printCall = ({ head, args, tail }: Call): string => `${head}(${args.join(', ')})${tail}`;

const LAST_VALUE = new RegExp(`(?:${LOCAL}|${GLOBAL}|[\\w-]+)$`);

/** The value of an argument or a parameter. Undefined for a constant expression. */
export const valueOf = (argument: string): string | undefined => LAST_VALUE.exec(argument)?.[0];

/** The type of an argument that is passed as a pointer to a copy. */
export function copiedType(argument: string): string | undefined {
  const at = argument.indexOf(' byval(');
  return at < 0 ? undefined : listAt(argument, at + ' byval'.length).items[0];
}

/** A constant expression for the size of a type in bytes. */
export const sizeOf = (type: string, width: 'i32' | 'i64' = 'i32'): string =>
  `ptrtoint (ptr getelementptr (${type}, ptr null, i32 1) to ${width})`;

/** A quoted string's text, in which `\XX` is one byte of UTF-8. */
export function unescape(quoted: string): string {
  const escaped = quoted.replace(/\\\\|\\(\w\w)|%/g, (all, hex) => (hex ? `%${hex}` : encodeURIComponent(all[0])));
  return new URLSearchParams(`text=${escaped.replace(/[+&]/g, encodeURIComponent)}`).get('text')!;
}

/** The module's string constants by name, without their closing zeros. */
export function stringsOf({ lines }: IrModule): Map<string, string> {
  const found = lines.map((line) => /^(@\S+) = .*? c"(.*?)\\00"/.exec(line)).filter((match) => match !== null);
  return new Map(found.map(([, name, text]) => [name, unescape(text)]));
}
