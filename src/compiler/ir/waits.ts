// A kernel that waits for other cores is an LLVM coroutine: https://llvm.org/docs/Coroutines.html. A coroutine can
// pause only in its own body, so every function on the way to a wait is inlined into it.
import { FRAME_HOLDER_BYTES } from '../manifest.ts';
import type { CallGraph } from './call-graph.ts';
import { calleeOf, GLOBAL, LOCAL, sizeOf, type Instruction, type IrFunction, type IrModule } from './syntax.ts';

/** Headers call this where the simulator may have to run other cores. */
export const WAIT = '@__ks_wait';

const THROUGH_POINTER = 'through a pointer to a function';
const POINTED_AT = new RegExp(`(?<=ptr )${GLOBAL}`, 'g');

/** The line of a global variable that starts out with a function's address in it. */
const variableWith = ({ lines }: IrModule, name: string): string | undefined =>
  lines.find(
    (line) =>
      line.includes(name) && /^@(?!llvm\.).* (?:global|constant) /.test(line) && line.match(POINTED_AT)?.includes(name),
  );

const VARIABLE_ARRAY = new RegExp(`^(${LOCAL}) = alloca (.+), i32 (${LOCAL}),`);

/** A coroutine's frame has a fixed size, so its variable-length arrays cannot lie there. `support.ll` keeps them. */
function withArraysOnHeap(body: Instruction[]): Instruction[] {
  if (!body.some(({ text }) => VARIABLE_ARRAY.test(text))) return body;
  const list = 'ptr %ks.arrays';
  const [label, ...rest] = body.flatMap(({ text }, at) => {
    const [, array, type, count] = VARIABLE_ARRAY.exec(text) ?? [];
    const bytes = `%ks.bytes.${at}`;
    if (array)
      return [`${bytes} = mul i32 ${count}, ${sizeOf(type)}`, `${array} = call ptr @ks.push(${list}, i32 ${bytes})`];
    return text
      .replace('call ptr @llvm.stacksave.p0()', `load ptr, ${list}`)
      .replace('@llvm.stackrestore.p0(', `@ks.pop(${list}, `);
  });
  return [label, '%ks.arrays = alloca ptr', `store ptr null, ${list}`, ...rest].map((text) => ({ text }));
}

/** The same function for this unit alone. */
export function makeInternal(target: IrFunction): void {
  target.header = target.header
    .replace(/^define (?:(?:linkonce_odr|weak_odr|weak|internal|dso_local|hidden|protected) )*/, 'define internal ')
    .replace(/ comdat(?:\(\S+\))?(?=(?: align \d+)?$)/, '');
}

/** Why a function on the way to a wait cannot be inlined, with the node of a line that shows it. */
function obstacleTo(
  module: IrModule,
  graph: CallGraph,
  name: string,
): [reason: string, location: string | undefined] | undefined {
  for (const { user, instruction, isCall } of graph.usesOf(name)) {
    if (!isCall) return [THROUGH_POINTER, instruction.location];
    if (graph.isRecursive(user)) return ['inside a recursive function', instruction.location];
  }
  const table = variableWith(module, name);
  if (!table) return undefined;
  return [
    table.startsWith('@_ZTV') ? 'inside a virtual function' : THROUGH_POINTER,
    module.functions.get(name)?.subprogram,
  ];
}

/** A function and all that lead to it from a kernel. Host code calls a kernel's stub, which never waits. */
function wayTo(graph: CallGraph, kernels: ReadonlySet<string>, name: string): Set<string> {
  const way = new Set([name]);
  for (const callee of way) if (!kernels.has(callee)) for (const { user } of graph.usesOf(callee)) way.add(user);
  return way;
}

export function canWaitIn(module: IrModule, graph: CallGraph, kernels: ReadonlySet<string>, name: string): boolean {
  return [...wayTo(graph, kernels, name)].every((each) => kernels.has(each) || !obstacleTo(module, graph, each));
}

/**
 * Gives the functions that can wait. `refuse` hears of one that cannot be inlined, with the reason and the node of a line
 * that shows it.
 */
export function inlineWaits(
  module: IrModule,
  graph: CallGraph,
  kernels: ReadonlySet<string>,
  refuse: (reason: string, location: string | undefined) => never,
): Set<string> {
  const waiting = wayTo(graph, kernels, WAIT);
  for (const name of waiting) {
    const obstacle = kernels.has(name) ? undefined : obstacleTo(module, graph, name);
    if (obstacle) refuse(...obstacle);
  }
  waiting.delete(WAIT);

  for (const name of waiting) {
    const target = module.functions.get(name)!;
    makeInternal(target);
    target.header = target.header.replace(/ #\d+(?= |$)/, ' alwaysinline');
    target.body = withArraysOnHeap(target.body).map((instruction, at) =>
      calleeOf(instruction.text) === WAIT
        ? { text: `%ks.wait.${at} = call i1 (...) @llvm.coro.suspend.retcon.i1()` }
        : instruction,
    );
  }
  return waiting;
}

/**
 * The body of a kernel's entry, which takes `%holder`. It returns the function to go on with, or null at the end.
 * `resume` is a function of that one's type.
 */
export function asCoroutine(work: readonly string[], resume: string): string[] {
  return [
    `%id = call token @llvm.coro.id.retcon(i32 ${FRAME_HOLDER_BYTES}, i32 4, ptr %holder, ptr ${resume}, ptr @malloc, ptr @free)`,
    '%frame = call ptr @llvm.coro.begin(token %id, ptr null)',
    ...work,
    'call void @llvm.coro.end(ptr %frame, i1 false, token none)',
    'unreachable',
  ];
}

/** What `asCoroutine` uses, by name. A unit may have declared them already. */
export const COROUTINE_NEEDS: Record<string, string> = {
  '@malloc': 'declare ptr @malloc(i32)',
  '@free': 'declare void @free(ptr)',
};
