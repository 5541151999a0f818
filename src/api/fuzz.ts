import type { Tolerance } from '../analysis/compare/tolerance.ts';
import type { IntegerRange } from '../analysis/fuzz/range.ts';
import { ambient } from '../machine/ambient.ts';
import type { Run } from '../machine/run.ts';
import type { Tensor } from '../numeric/tensor.ts';
import { host } from './host.ts';

/** One value of each parameter. */
type Drawn<P> = { [K in keyof P]: P[K] extends readonly (infer T)[] ? T : number };

/** What one case gives. Its `tolerance` replaces the one in the options. */
type Attempt = { run: Run; expected?: Tensor; tolerance?: Tolerance };

/**
 * Calls `attempt` with seeded combinations of the parameters, smallest first and leaning to the sizes where kernels
 * break, and shrinks each kind of failure to a small case. A case fails by an error finding, a throw, or a missed
 * tolerance. Without `expected`, only the checks judge it. A failure fails `kernelscope run`.
 *
 * `cases` is 200 unless given. Without a `tolerance` there is a loose one for each dtype, which the display states.
 *
 * ```ts
 * await fuzz({ length: range(1, 50_000), dtype: ['float16', 'float32'] }, async ({ length, dtype }) => {
 *   const x = randn(length, dtype);
 *   return { run: await op.run([x]), expected: x.map(Math.abs) };
 * });
 * ```
 */
export async function fuzz<const P extends Record<string, IntegerRange | readonly unknown[]>>(
  parameters: P,
  attempt: (values: Drawn<P>) => Attempt | Promise<Attempt>,
  options: { title?: string; cases?: number; seed?: number; tolerance?: Tolerance } = {},
): Promise<{ passed: boolean; cases: number; failures: { parameters: Drawn<P>; message: string }[] }> {
  const caller = { host: host(), site: ambient.site };
  const work = import('./fuzzing/index.ts').then(({ runFuzz }) => runFuzz(caller, parameters, attempt, options));
  caller.host.waitFor(work);
  return await work;
}
