// The rules of ibShare, with which a group's two vector cores use one copy of an operand in L1.
import { GlobalTensor, type AnyTensor } from '../ascendc/global-tensor.ts';
import type { Block } from '../block.ts';
import { traitsOf } from '../cube/chip.ts';
import { notModelled } from '../support.ts';
import { reportSetUp } from './checks.ts';
import { stepsOf } from './constraints.ts';
import type { Job, Plan, Target } from './job.ts';
import { isInL1, type MatmulTypes } from './types.ts';

/** With ibShare on both operands the two vector cores ask for the same product. */
export const isAskedTwice = ({ types }: { readonly types: MatmulTypes }): boolean => types.a.ibShare && types.b.ibShare;

/** With ibShare on one, their IterateAlls are served in turn, from the first core's on. */
export const takesTurns = ({ types }: Plan): boolean => types.a.ibShare !== types.b.ibShare;

/** What two requests for the same product agree in. */
export function productOf(block: Block, job: Job, { tensor, columns }: Target): Record<string, string> {
  const place = (of: AnyTensor): string =>
    GlobalTensor.is(of) ? `byte ${of.view(block, 'Matmul', 0).address} of ${of.allocation.name}` : 'L1';
  return {
    A: place(job.a.tensor),
    B: place(job.b.tensor),
    C: place(tensor),
    shape: [job.m, job.n, job.k].join(' × '),
    pitches: [job.a.columns, job.b.columns, columns].join(', '),
  };
}

/** A vector core's call that computes, or gives a result. */
export function checkSharedCall({ core, profile }: Block, plan: Plan, call: string, isForUb: boolean): void {
  if (!isAskedTwice(plan)) return;
  if (!traitsOf(profile).hasNewerForms && (isForUb || call !== 'IterateAll'))
    throw core.fault(
      'unsupported-mode',
      `With ibShare on both A and B, ${profile.id} has only IterateAll into global memory, and this is ${call}${isForUb ? ' into UB' : ''}. Use that, or share one operand at most.`,
    );
  if (isForUb)
    throw core.fault('not-modelled', notModelled('A result in UB that ibShare on both A and B splits along m'));
}

/** The second core finds the operand in L1 only if all of it stays there. */
export function checkSharedFits(block: Block, plan: Plan, { m, n, k }: Pick<Job, 'm' | 'n' | 'k'>): void {
  const side = plan.types.a.ibShare ? 'a' : 'b';
  if (!takesTurns(plan) || isInL1(plan.types[side])) return;
  const [{ base, depth }, name] = [stepsOf(plan.tiling, side), side.toUpperCase()];
  const tiles = Math.ceil((side === 'a' ? m : n) / base) * Math.ceil(k / plan.tiling.baseK);
  if (tiles <= depth) return;
  reportSetUp(block, 'ibShare depth', () => {
    return `ibShare needs all of ${name} in L1. It has ${tiles} base tiles, and depth${name}1 is ${depth}. Raise that, or make the share smaller.`;
  });
}
