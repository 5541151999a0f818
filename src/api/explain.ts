import { textAt } from '../analysis/compare/elements.ts';
import { checkHasValues } from '../analysis/compare/pair.ts';
import { explainElement } from '../analysis/explain.ts';
import { referenceOf } from '../analysis/explain/references.ts';
import type { Explanation } from '../analysis/explanation.ts';
import { detailsOf, type Run } from '../machine/run.ts';
import { checkInteger } from '../numeric/arguments.ts';
import { checkDisplayOptions } from './displays.ts';
import { host } from './host.ts';

/**
 * The instructions that made one element of `run.output`, in order, each beside its float64 value. `worst` is the
 * step that cost the result most, and `summary` says in words what went wrong. After a `compare` of the run, it also says
 * when the kernel computes something other than the reference. `index` is flat and row-major; `output` picks another of
 * `run.outputs`.
 */
export function explain(run: Run, index: number, options: { output?: number; title?: string } = {}): Explanation {
  checkDisplayOptions(options, 'explain', ['output']);
  detailsOf(run, "explain's first argument");
  checkHasValues(run, 'The element to explain');
  const output = checkInteger(options.output ?? 0, "explain's output", 0, Math.max(0, run.outputs.length - 1));
  const tensor = run.outputs[output] ?? run.output;
  if (tensor.size === 0) throw new RangeError('The output has no elements to explain.');
  checkInteger(index, "explain's index", 0, tensor.size - 1);
  const explanation = explainElement(run, index, output, referenceOf(tensor));
  const { dtype, shape } = tensor;
  const value = textAt(tensor, index);
  host().display({
    kind: 'explain',
    title: options.title,
    device: run.device,
    dtype,
    shape: [...shape],
    index,
    value,
    explanation,
  });
  return explanation;
}
