import type { Block, Loop, Node } from '../../../../compiler/ir/flow.ts';
import type { Types } from '../../../../compiler/ir/types.ts';
import type { Details, Step } from '../details.ts';

/** What the lowering of a function needs to know of its unit. */
export interface UnitContext {
  readonly details: Details;
  readonly types: Types;
  readonly strings: ReadonlyMap<string, string>;
  /** The types of the unit's tables of constants, by name. */
  readonly constants: ReadonlyMap<string, string>;
  readonly isFastMath: boolean;
  /** Whether floats that are subnormal count as zero. */
  readonly flushes: boolean;
  /** The user's line that it comes from, or that has called it. 0 if there is none. */
  siteOf(node: Node): number;
  /** Whether the user wrote this very instruction. */
  isUsers(node: Node): boolean;
  /** Whether it is from one of our headers. */
  isOurs(node: Node): boolean;
  /** The count in its `#pragma unroll`, if it has one. */
  unrollCountOf(loop: Loop): number | undefined;
  /** Whether a function is device code that is checked too. */
  isDeviceFunction(name: string): boolean;
  /** Adds a declaration, unless the unit has that function. */
  declare(name: string, line: string): void;
}

/** The last of the user's lines in a block. 0 if there is none. */
export const siteIn = (context: UnitContext, { nodes }: Block): number =>
  nodes.map((node) => context.siteOf(node)).findLast(Boolean) ?? 0;

/** Adds a step to the module's table, and gives the i64 that a thread logs for it. */
export function addStep({ details }: UnitContext, step: Step, code: number): string {
  const number = details.steps.push(step) - 1;
  return `${(BigInt(number) << 32n) | BigInt(code >>> 0)}`;
}

/** A thread that reaches `node` ends the launch with this sentence. */
export function refuse(context: UnitContext, node: Node, sentence: string): void {
  const number = context.details.refusals.push(sentence) - 1;
  node.before.push(`call void @__ks_gpu_refuse(i32 ${context.siteOf(node)}, i32 ${number})`);
}
