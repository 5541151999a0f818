// Makes the IR that Clang wrote for a GPU into IR for WebAssembly, in a form that LLVM may inline and put into registers
// without changing what the source does.
import {
  CUT_INDEX,
  ELEMENT_ADDRESS,
  GLOBAL,
  LOCAL,
  type IrFunction,
  type IrModule,
} from '../../../../compiler/ir/syntax.ts';
import { itemsOf, typed } from '../../../../compiler/ir/types.ts';
import { unwrapHalves } from './half-pairs.ts';
import { POINTER_ATOMIC, pointerAtomicMarker } from './pointer-atomics.ts';
import { isGlue, isMath, PIN, PLACES } from './symbols.ts';
import { hiddenDeclarations, hideUndefinedResults } from './undefined-results.ts';

const SPACE_CAST = new RegExp(String.raw`addrspacecast \(ptr addrspace\(\d\) (${GLOBAL}) to ptr\)`, 'g');

/** What lets LLVM assume that the code has no bug. `noalias` would also let it move loads across barriers. */
const PROMISES = / (?:noundef|noalias|nonnull|dereferenceable\(\d+\)|dead_on_\w+|writable|returned)(?=[ ,)])/g;
const ATTRIBUTE_GROUP = / #\d+(?= |$)/;
const LINKAGE = /^define (?:(?:linkonce_odr|weak_odr|weak|internal|dso_local|hidden|protected|ptx_kernel) )*/;

/**
 * `convergent` keeps a barrier from being duplicated, `sanitize_address` keeps loads from being made ahead of their branch, and
 * `optforfuzzing` keeps branches as they are written.
 */
export const AS_WRITTEN = 'convergent nounwind null_pointer_is_valid optforfuzzing sanitize_address "no-builtins"';
const PURE = 'memory(none) nounwind willreturn nobuiltin';

const ARRAY = new RegExp(`^(${LOCAL}) = alloca \\[`);

export const withoutSpaces = (text: string): string => text.replace(SPACE_CAST, '$1');

/** `linkage` replaces the function's own, and `attributes` those that follow its parameters. */
export function redefine(target: IrFunction, linkage: string, attributes: string): void {
  const signature = target.header.replace(LINKAGE, '').replace(PROMISES, '');
  const end = signature.search(/\)(?: (?:(?:local_)?unnamed_addr|#\d+|comdat(?:\(\S+\))?|align \d+))*$/);
  target.header = `define ${linkage} ${signature.slice(0, end + 1)} ${attributes}`;
}

/** Gives indices their 64 bits, so that a huge one cannot wrap round to a good address. */
function widenIndices({ body }: IrFunction): IrFunction['body'] {
  const wide = new Map<string, string>();
  return body.flatMap(({ text, location }, at) => {
    const cut = CUT_INDEX.exec(text);
    if (cut) wide.set(cut[1], cut[2]);
    const [, result, isUnsigned, operands] = ELEMENT_ADDRESS.exec(text) ?? [];
    if (!result) return [{ text, location }];
    const added: string[] = [];
    const items = itemsOf(operands).map((item, nth) => {
      const { type, value } = typed(item);
      if (nth < 2 || type !== 'i32' || value[0] !== '%') return item;
      const name = `%ks.wide.${at}.${nth}`;
      if (!wide.has(value)) added.push(`${name} = ${isUnsigned ? 'zext' : 'sext'} ${item} to i64`);
      return `i64 ${wide.get(value) ?? name}`;
    });
    return [...added, `${result} = getelementptr ${items.join(', ')}`].map((line) => ({ text: line, location }));
  });
}

/** LLVM would put a small array into registers, and drop an access past its end in silence. A use that it cannot see prevents that. */
function pinArrays({ body }: IrFunction): IrFunction['body'] {
  const pins = body.flatMap(({ text }) => ARRAY.exec(text)?.[1] ?? []).map((array) => `call void ${PIN}(ptr ${array})`);
  const firstWork = body.findIndex(({ text }, at) => at > 0 && !text.includes(' = alloca '));
  return body.toSpliced(firstWork, 0, ...pins.map((text) => ({ text })));
}

function retargetLine(line: string): string[] {
  if (/^(\$|attributes |target |@llvm\.)/.test(line)) return [];
  // No store changes a thread's place, so an index that is worked out twice is one value.
  if (PLACES.includes(line.split(' ')[0])) line = line.replace(/( externally_initialized)? global /, ' constant ');
  if (line[0] === '@') return [withoutSpaces(line).replace(/ addrspace\(\d\)(?= )|, comdat(\(\S+\))?(?=, align)/g, '')];
  if (!line.startsWith('declare ') || line.includes(' @llvm.')) return [line.replace(ATTRIBUTE_GROUP, '')];
  const isPure = /^declare \w+ @(?!_)\w+\((?=.*(float|double))(?!.*ptr)/.test(line.replace(PROMISES, ''));
  return [
    `${line.replace(PROMISES, '').replace(ATTRIBUTE_GROUP, '')} ${isPure ? PURE : 'convergent nounwind nobuiltin'}`,
  ];
}

/** `isKept` says which functions must keep a body of their own, and `isUsers` which the user wrote. */
export function retarget(
  module: IrModule,
  isKept: (name: string) => boolean,
  isUsers: (target: IrFunction) => boolean,
): void {
  module.lines = [
    'target triple = "wasm32-unknown-wasip1"',
    ...module.lines.flatMap(retargetLine),
    ...hiddenDeclarations(PURE),
    `declare void ${PIN}(ptr) memory(inaccessiblemem: readwrite) nounwind willreturn`,
    `declare void ${POINTER_ATOMIC}() convergent nounwind`,
  ];
  const markPointerAtomics = pointerAtomicMarker(module);
  for (const target of module.functions.values()) {
    const { name } = target;
    target.body = target.body.map(({ text, location }) => ({
      text: withoutSpaces(text).replace(PROMISES, '').replace(ATTRIBUTE_GROUP, ''),
      location,
    }));
    const linkage = isKept(name) ? 'hidden' : 'internal';
    if (isGlue(name)) redefine(target, 'hidden', 'noinline nounwind');
    else if (isMath(name)) redefine(target, linkage, `noinline ${PURE}`);
    else {
      redefine(target, linkage, `alwaysinline ${AS_WRITTEN}`);
      target.body = widenIndices(target);
      target.body = markPointerAtomics(target);
      target.body = unwrapHalves(target);
      target.body = hideUndefinedResults(target);
      if (isUsers(target)) target.body = pinArrays(target);
    }
  }
}
