// Each kernel becomes three things, as in CUDA: its body; a stub under its own name, which keeps the arguments of a
// launch in slots; and an entry, which the runtime calls for each block, and which passes the slots to the body.
import { entryExport, resumeExport, slotsExport, type KernelParameter, type ValueType } from '../manifest.ts';
import { copiedType, GLOBAL, listAt, sizeOf, valueOf, type IrFunction, type IrModule } from './syntax.ts';
import { asCoroutine, makeInternal } from './waits.ts';

const ANNOTATION = new RegExp(`\\{ ptr (${GLOBAL}), ptr (${GLOBAL}),`, 'g');

/** The number of a group of attributes. It is higher than any that Clang gives. */
const ENTRY_ATTRIBUTES = 999_999;
const PLAIN_ENTRY = new RegExp(`^@__ks_entry = .* ptr (${GLOBAL}),`);
/** Clang renames `main` by its parameters. A prelude may define the second, to hear what it returns. */
const [MAIN, MAIN_RETURNS] = [/^@(?:main|__main_argc_argv)$/, '@__ks_mainReturns'];

const declaredIn = ({ name, header }: IrFunction): string[] =>
  listAt(header, header.indexOf(`${name}(`) + name.length).items;

/**
 * C has no kernels, so `__ks_entry` points at a plain function. That may have a result and other callers, and so it gets
 * a kernel that calls it. Gives that kernel's name, if there is one.
 */
function wrapPlainEntry(module: IrModule): string[] {
  const at = module.lines.findIndex((line) => PLAIN_ENTRY.test(line));
  const target = module.functions.get(PLAIN_ENTRY.exec(module.lines[at])?.[1] ?? '');
  if (!target) return [];
  const name = '@ks.entry';
  const result = target.header
    .slice(0, target.header.indexOf(` ${target.name}(`))
    .split(' ')
    .at(-1);
  const declared = declaredIn(target);
  // A struct is returned through a first parameter, which `launch` does not pass.
  const returned = /sret\((.*?)\).* (%\S+)$/.exec(declared[0]);
  const hasStatus = result === 'i32' && MAIN.test(target.name) && module.functions.has(MAIN_RETURNS);
  const body = [
    ...(returned ? [`${returned[2]} = alloca ${returned[1]}`] : []),
    `${hasStatus ? '%ks.status = ' : ''}call ${result} ${target.name}(${declared.join(', ')})`,
    ...(hasStatus ? [`call void ${MAIN_RETURNS}(i32 %ks.status)`] : []),
    'ret void',
  ];
  module.functions.set(name, {
    name,
    header: `define internal void ${name}(${declared.slice(returned ? 1 : 0).join(', ')}) #${ENTRY_ATTRIBUTES}`,
    subprogram: target.subprogram,
    body: ['entry:', ...body].map((text) => ({ text })),
  });
  module.lines.splice(
    at,
    1,
    `@__ks_chosen = global ptr ${name}, align 4`,
    `attributes #${ENTRY_ATTRIBUTES} = { nounwind }`,
  );
  // Clang's second name for `int main()` would keep it alive by itself, which a function that waits cannot be.
  module.lines = module.lines.filter((line) => !line.startsWith('@__main_void = '));
  return [name];
}

/** Takes the annotations out of the module. Gives the marks of each function that has any, by its name. */
export function takeAnnotations(module: IrModule, strings: ReadonlyMap<string, string>): Map<string, string[]> {
  const line = module.lines.find((text) => text.startsWith('@llvm.global.annotations ')) ?? '';
  module.lines = module.lines.filter((text) => text !== line);
  const marks = new Map<string, string[]>();
  for (const [, name, mark] of line.matchAll(ANNOTATION))
    marks.set(name, [...(marks.get(name) ?? []), strings.get(mark)!]);
  return marks;
}

export function findKernels(module: IrModule, annotations: ReadonlyMap<string, readonly string[]>): Set<string> {
  const marked = [...annotations].filter(([name, marks]) => marks.includes('kernel') && module.functions.has(name));
  return new Set([...marked.map(([name]) => name), ...wrapPlainEntry(module)]);
}

const isEmpty = (type: ValueType): boolean =>
  type.kind === 'struct' && type.fields.every((field) => isEmpty(field.type));

/** `described` comes from the debug information, if that has it. */
export function parametersOf(
  kernel: IrFunction,
  described: { name?: string; type: ValueType }[] | undefined,
): KernelParameter[] {
  const declared = declaredIn(kernel).map((parameter): { name?: string; type: ValueType } => ({
    name: /^%([a-z_]\w*)/i.exec(valueOf(parameter)!)?.[1],
    type: /^ptr (?!.*(byval|dead_on_return))/.test(parameter)
      ? { kind: 'pointer' }
      : { kind: 'other', name: 'a value' },
  }));
  let slots = 0;
  return (described ?? declared).map(({ name, type }, i) => {
    const slot = isEmpty(type) ? undefined : slots++;
    // A class with a copy constructor or a destructor of its own is passed by its address.
    const isByAddress =
      type.kind === 'struct' && slot !== undefined && /^ptr .*dead_on_return(?!.*byval)/.test(declaredIn(kernel)[slot]);
    return { name: name ?? `argument ${i + 1}`, slot, type: isByAddress ? { kind: 'other', name: type.name } : type };
  });
}

function define({ functions }: IrModule, name: string, header: string, lines: string[]): void {
  functions.set(name, { name, header, body: lines.map((text) => ({ text })) });
}

function defineExport(
  module: IrModule,
  name: string,
  parameters: string,
  lines: string[],
  attribute: string = '',
): void {
  define(module, name, `define ptr @"${name}"(${parameters}) ${attribute} "wasm-export-name"="${name}"`, lines);
}

/** Where one argument is kept, with the code that puts it there and the code that passes it on. */
interface Slot {
  readonly slot: string;
  readonly type: string;
  readonly keep: string;
  readonly fetch: string[];
  readonly pass: string;
}

function slotsOf(kernel: IrFunction, index: number): Slot[] {
  return declaredIn(kernel).map((parameter, i) => {
    const [slot, value, copied] = [`@ks.slot.${index}.${i}`, valueOf(parameter)!, copiedType(parameter)];
    const type = copied ?? parameter.split(' ')[0];
    const passed = parameter.slice(0, -value.length);
    const keep = copied
      ? `call void @ks.copy(ptr ${slot}, ptr ${value}, i32 ${sizeOf(type)})`
      : `store ${type} ${value}, ptr ${slot}`;
    const fetch = copied ? [] : [`%a${i} = load ${type}, ptr ${slot}`];
    return { slot, type, keep, fetch, pass: copied ? passed + slot : `${passed}%a${i}` };
  });
}

function defineEntry(
  module: IrModule,
  body: string,
  slots: Slot[],
  index: number,
  waits: boolean,
  isTwin: boolean,
): void {
  const [entry, resume, resumed] = [entryExport(index, isTwin), resumeExport(index, isTwin), `@ks.resumed.${index}`];
  const work = [
    ...slots.flatMap(({ fetch }) => fetch),
    `call void ${body}(${slots.map(({ pass }) => pass).join(', ')})`,
  ];
  if (!waits) return defineExport(module, entry, 'ptr %holder', [...work, 'ret ptr null']);
  module.lines.push(`declare ptr ${resumed}(ptr, i1)`);
  defineExport(module, entry, 'ptr %holder', asCoroutine(work, resumed), 'presplitcoroutine');
  defineExport(module, resume, 'ptr %holder, ptr %next', [
    '%later = call ptr %next(ptr %holder, i1 false)',
    'ret ptr %later',
  ]);
}

/** `stubHeader` is the kernel's header as Clang wrote it. `index` is its place in the manifest. */
export function addEntry(
  module: IrModule,
  kernel: IrFunction,
  stubHeader: string,
  index: number,
  waits: boolean,
): void {
  const slots = slotsOf(kernel, index);
  const [table, body] = [`@ks.slots.${index}`, `@ks.body.${index}`];
  module.lines.push(
    ...slots.map(({ slot, type }) => `${slot} = hidden global ${type} zeroinitializer, align 16`),
    `${table} = internal global [${slots.length} x ptr] [${slots.map(({ slot }) => `ptr ${slot}`).join(', ')}]`,
  );
  defineExport(module, slotsExport(index), '', [`ret ptr ${table}`]);

  makeInternal(kernel);
  module.functions.set(body, {
    ...kernel,
    name: body,
    header: kernel.header.replace(`${kernel.name}(`, () => `${body}(`),
  });
  define(module, kernel.name, stubHeader, [
    ...slots.map(({ keep }) => keep),
    `call void @__ks_stage(i32 ${index})`,
    'ret void',
  ]);
  defineEntry(module, body, slots, index, waits, false);
}

/** An entry for the same kernel in another unit, which takes its arguments from the first one's slots. */
export function addTwinEntry(module: IrModule, kernel: IrFunction, index: number, waits: boolean): void {
  const slots = slotsOf(kernel, index);
  module.lines.push(...slots.map(({ slot, type }) => `${slot} = external hidden global ${type}, align 16`));
  defineEntry(module, kernel.name, slots, index, waits, true);
}
