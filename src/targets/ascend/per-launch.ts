import type { Block } from './block.ts';

/** Something that all cores of a launch share, made when one of them first asks for it. */
export function perLaunch<T>(make: (block: Block) => T): (block: Block) => T {
  const made = new WeakMap<Block['seating'], T>();
  return (block) => made.get(block.seating) ?? made.set(block.seating, make(block)).get(block.seating)!;
}
