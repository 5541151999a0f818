// The walk back: which elements of which instructions went into one output element.
import { LimitError, LIMITS } from '../../limits.ts';
import { feedsOf, type Instruction } from '../../machine/instruction.ts';
import type { Memory } from '../../machine/memory.ts';
import { RangeMap } from '../../machine/range-map.ts';
import { addressOf, forEachRange, widthOf, type View } from '../../machine/view.ts';

/** An instruction, and those of its results that matter. */
export interface Part {
  readonly instruction: Instruction;
  readonly elements: readonly number[];
  /** One that reaches the output without passing through a reduction, if any does. */
  readonly direct: number | undefined;
}

const Want = { No: 0, Indirectly: 1, Directly: 2 } as const;

/** More operands than this make an instruction a reduction. */
export const FEW_OPERANDS = 4;

/** Takes the wanted elements of `dst` out of `wanted`, each with how it was wanted. */
function claim(wanted: RangeMap<number>, dst: View): Map<number, number> {
  const width = widthOf(dst.dtype);
  const ranges: [start: number, end: number, first: number][] = [];
  forEachRange(dst, (...range) => ranges.push(range));
  const claimed = new Map<number, number>();
  // Where a destination overlaps itself, the later element is the one that stays.
  for (const [start, end, first] of ranges.reverse()) {
    const before = claimed.size;
    wanted.forEach(start, end, (want, from, to) => {
      if (want === Want.No) return;
      for (let i = Math.floor((from - start) / width); i * width < to - start; i++) claimed.set(first + i, want);
    });
    if (claimed.size > before) wanted.set(start, end, Want.No);
  }
  return claimed;
}

export interface Slice {
  /** In the order in which they ran. */
  readonly parts: readonly Part[];
  /** How many values the parts read, and one for the output's element. */
  readonly operations: number;
}

export function sliceFor(instructions: readonly Instruction[], output: View, index: number): Slice {
  const wanted = new Map<Memory, RangeMap<number>>();
  let operations = 0;
  const want = (view: View, element: number, how: number): void => {
    if (++operations > LIMITS.explainedOperations) {
      throw new LimitError(
        `This element depends on more than ${LIMITS.explainedOperations} values, which is the limit for explain. ` +
          'Run the kernel on less data.',
      );
    }
    const map = wanted.get(view.memory) ?? wanted.set(view.memory, new RangeMap<number>(Want.No)).get(view.memory)!;
    const address = addressOf(view, element);
    map.update(address, address + widthOf(view.dtype), (known) => Math.max(known, how));
  };
  want(output, index, Want.Directly);

  const parts: Part[] = [];
  const follow = (instruction: Instruction): void => {
    const map = wanted.get(instruction.dst.memory);
    const claimed = map && claim(map, instruction.dst);
    if (!claimed?.size) return;
    const feeds = feedsOf(instruction.row, instruction);
    let direct: number | undefined;
    for (const [element, how] of claimed) {
      let operands = 0;
      if (how === Want.Directly) {
        direct = element;
        feeds(element, () => operands++);
      }
      const onward = operands > FEW_OPERANDS ? Want.Indirectly : how;
      feeds(element, (source, at) => want(instruction.sources[source], at, onward));
    }
    parts.push({ instruction, elements: [...claimed.keys()], direct });
  };
  for (let i = instructions.length - 1; i >= 0; i--) {
    const instruction = instructions[i];
    const retyped = instruction.row.retyped?.(instruction);
    if (retyped) follow({ ...instruction, ...retyped });
    follow(instruction);
  }
  return { parts: parts.reverse(), operations };
}
