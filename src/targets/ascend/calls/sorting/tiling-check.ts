// The vendor's TopK takes its counts and offsets from the tiling, where ours works them out. A tiling that was made for
// another call may still serve, as a full tile's often does for a tail, so only what would go wrong is reported.
import type { Block } from '../../block.ts';
import { sortsAs950 } from './chips.ts';
import { INDEX_BYTES, PATTERN_BYTES, type TopKShape } from './sizes.ts';
import { tilingFor, type Fields } from './top-k-tiling.ts';

/** What the call has room for, in elements of the scores' type. */
interface Room {
  readonly dstValue: number;
  readonly tmp: number;
}

/** Every other field that the call uses has only one right value. */
const GROW_WITH_ROWS = ['maskOffset', 'allDataSize', 'topkMrgSrc1MaskSizeOffset', 'topkNSmallSrcIndexOffset'];

type Bounds = Record<string, readonly [least: number, most: number]>;

/** The small mode keeps all rows in its temporary space, whose parts may lie further apart than they need to. */
function smallBounds({ profile }: Block, given: Fields, right: Fields, shape: TopKShape, room: Room): Bounds {
  const { width, isLargest, isInitIndex } = shape;
  const pairsEnd = right.innerDataSize;
  const lastForIndices = room.tmp - (right.allDataSize * INDEX_BYTES) / width;
  if (sortsAs950(profile)) return isInitIndex ? {} : { innerDataSize: [pairsEnd, lastForIndices] };
  const negatedEnd = isLargest ? pairsEnd : given.innerDataSize + given.allDataSize;
  return {
    ...(!isLargest && {
      allDataSize: [right.allDataSize, Infinity],
      innerDataSize: [pairsEnd, room.tmp - given.allDataSize],
    }),
    topkMrgSrc1MaskSizeOffset: [pairsEnd, room.tmp - PATTERN_BYTES / width],
    ...(!isInitIndex && { topkNSmallSrcIndexOffset: [negatedEnd, lastForIndices] }),
  };
}

/** Whether the tiling serves this call. */
export function checkTiling(block: Block, given: Fields, shape: TopKShape, k: number, room: Room): boolean {
  const right = tilingFor(block.profile, shape, k);
  const growing = shape.isSmall ? [...GROW_WITH_ROWS, 'innerDataSize'] : GROW_WITH_ROWS;
  const fixed = Object.keys(given).filter((field) => right[field] && !growing.includes(field));
  const bounds: Bounds = {
    ...Object.fromEntries(fixed.map((field) => [field, [right[field], right[field]]])),
    // The last Muls puts back the sign of this many results.
    ...(!shape.isLargest && { maskOffset: [right.maskOffset, Math.max(right.maskOffset, room.dstValue)] }),
    ...(shape.isSmall && smallBounds(block, given, right, shape, room)),
  };
  const wrong = Object.entries(bounds).find(([field, [least, most]]) => given[field] < least || given[field] > most);
  if (!wrong) return true;
  block.core.report({ code: 'bad-tiling' }, () => {
    const [field, [least, most]] = wrong;
    const isTooFar = given[field] > most && !fixed.includes(field);
    const harm = isTooFar
      ? `so the device writes past the end of ${field === 'maskOffset' ? "dstValue's buffer" : 'the temporary space'}`
      : `and this call needs ${fixed.includes(field) ? '' : 'at least '}${least}. The device follows the tiling, so its result is not the one shown`;
    const { inner, outter, width, isInitIndex, isLargest } = shape;
    const same = `inner ${inner}, outter ${outter}, k ${k}, type size ${width}, isInitIndex ${isInitIndex}, isLargest ${isLargest}`;
    return `TopK's tiling has ${field} = ${given[field]}, ${harm}. Give TopKTilingFunc this call's ${same} and mode.`;
  });
  return false;
}
