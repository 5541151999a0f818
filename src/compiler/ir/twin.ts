// A unit that is compiled a second time, for another kind of core. Only its kernels are wanted, and it is linked beside
// the first, so none of its names may be seen from outside.
import type { CallGraph } from './call-graph.ts';
import { GLOBAL, GLOBALS, type IrModule } from './syntax.ts';
import { makeInternal } from './waits.ts';

/** Lines whose only job is to keep a function alive. */
const KEEPER = /^@(?:llvm\.(?:compiler\.)?used|__main_void|__ks_chosen) = /;

const VISIBLE_DEFINITION = new RegExp(
  `^(${GLOBAL}) = (?!private|internal|extern|appending|available_)(?:(?:linkonce_odr|weak_odr|weak|dso_local|hidden|protected) )*`,
);

/** Drops the functions that the kernels and the variables do not need, and hides the rest. */
export function keepOnlyKernels(module: IrModule, graph: CallGraph, kernels: Iterable<string>): void {
  module.lines = module.lines
    .filter((line) => !KEEPER.test(line))
    .map((line) =>
      line[0] === '@'
        ? line.replace(VISIBLE_DEFINITION, '$1 = internal ').replace(/, comdat(\(\S+\))?(?=, |$)/, '')
        : line,
    );
  const inVariables = module.lines.flatMap((line) => (line[0] === '@' ? line.match(GLOBALS)! : []));
  const needed = graph.reachedFrom([...kernels, ...inVariables]);
  for (const target of [...module.functions.values()]) {
    if (!needed.has(target.name)) module.functions.delete(target.name);
    else if (!target.header.startsWith('define available_externally ')) makeInternal(target);
  }
}
