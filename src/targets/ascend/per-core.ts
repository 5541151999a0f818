import type { Block } from './block.ts';

/** Something that each core has one of, made when it is first asked for. */
export function perCore<T>(make: (block: Block) => T): (block: Block) => T {
  const made = new WeakMap<Block, T>();
  return (block) => made.get(block) ?? made.set(block, make(block)).get(block)!;
}
