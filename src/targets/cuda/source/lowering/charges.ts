// What each instruction of a function costs, and where a GPU would pay for it once the code is optimised.
import type { Block, Flow, Node } from '../../../../compiler/ir/flow.ts';
import type { Access } from './accesses.ts';
import { Arithmetic } from './arithmetic.ts';
import { siteIn, type UnitContext } from './context.ts';
import { scaled, type Charge } from './costs.ts';
import { Hoisting } from './hoisting.ts';
import { unrolledShares } from './unrolling.ts';

/** By the block in which a GPU would do the work. */
export function chargesOf(
  flow: Flow,
  context: UnitContext,
  accessesAt: ReadonlyMap<Node, readonly Access[]>,
): Map<Block, Charge[]> {
  const isFixed = (load: Node): boolean => accessesAt.get(load)?.[0].origin.kind === 'unchecked';
  const hoisting = new Hoisting(flow, isFixed, (loop) => context.unrollCountOf(loop) === undefined);
  const shares = unrolledShares(flow, (loop) => context.unrollCountOf(loop));
  const arithmetic = new Arithmetic(flow, context, hoisting);
  const charges = new Map<Block, Charge[]>(flow.blocks.map((block) => [block, []]));
  for (const node of flow.nodes) {
    const site = context.siteOf(node) || siteIn(context, node.block);
    charges
      .get(hoisting.blockOf(node))!
      .push({ node, site, instructions: scaled(arithmetic.instructionsOf(node), shares.get(node)) });
  }
  return charges;
}
