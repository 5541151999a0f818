// State that a call keeps beside a core or a launch, so that only the notebooks which use the call download it.
import type { Block } from './block.ts';

/** Something that each owner has one of. It is made when a block first asks for it, and ends with its owner. */
function perOwner<T>(ownerOf: (block: Block) => object, make: (block: Block) => T): (block: Block) => T {
  const made = new WeakMap<object, T>();
  return (block) => {
    const owner = ownerOf(block);
    return made.get(owner) ?? made.set(owner, make(block)).get(owner)!;
  };
}

/** One for each core's run of the kernel. */
export const perCore = <T>(make: (block: Block) => T): ((block: Block) => T) => perOwner((block) => block, make);

/** One that all cores of a launch share. */
export const perLaunch = <T>(make: (block: Block) => T): ((block: Block) => T) =>
  perOwner(({ core }) => core.machine, make);
