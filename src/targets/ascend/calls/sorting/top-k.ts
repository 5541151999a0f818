// TopK: its arguments and its checks.
import { partOf, readValues, type View } from '../../../../machine/view.ts';
import { checkInteger, checkOptions } from '../../../../numeric/arguments.ts';
import { BYTES } from '../../../../numeric/dtype.ts';
import { roundUp } from '../../../../numeric/partition.ts';
import { checkEnum } from '../../ascendc/enums.ts';
import { checkFlag } from '../../ascendc/library.ts';
import { discard, temporarySpace, tooLittleSpace } from '../../ascendc/temporary-space.ts';
import { checkLocal, type LocalTensor } from '../../ascendc/local-tensor.ts';
import { checkApart } from '../../ascendc/overlap.ts';
import { structOf, UINT8_MAX } from '../../ascendc/parameters.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import type { Block } from '../../block.ts';
import { BLOCK_BYTES } from '../../cost.ts';
import { unsetIn } from '../../picks.ts';
import { refuseProposals } from './chips.ts';
import { GROUP, keyOf } from './pairs.ts';
import { TopKMode, topKSpace, type TopKShape } from './sizes.ts';
import { SORTING_CALLS } from './table.ts';
import { checkTiling } from './tiling-check.ts';
import { topKSteps, type TopKWork } from './top-k-steps.ts';
import type { Fields } from './top-k-tiling.ts';

const resolve = resolverOf(SORTING_CALLS);

/** `outter` rows (by default 1) of `inner` elements, a multiple of 32. The first `n` of each are data, and the rest padding. */
export type TopKInfo = { outter?: number; inner: number; n: number } | readonly number[];

export interface TopKModes {
  /** `srcIndex` has the indices: one row of them, or in the small mode one for each row. Otherwise they count from 0. */
  isInitIndex?: boolean;
  /** `finish` has a byte for each row. Where it is not 0, the row's indices all become `n`. */
  isHasfinish?: boolean;
  /** It allows the library to change `src`, and makes no difference. */
  isReuseSrc?: boolean;
  topkMode?: TopKMode;
  /** @internal The fields of the TopkTiling that compiled code passed. */
  tiling?: Fields;
}

const LONGEST_ROW = 4096;

function checkShape({ core }: Block, { inner, outter, isSmall }: TopKShape, n: number, k: number): void {
  const refuse = (message: string): never => {
    throw core.fault('invalid-value', `TopK's ${message}`);
  };
  if (inner % GROUP !== 0)
    refuse(
      `inner is ${inner}, which is no multiple of 32. Pad each row to ${roundUp(inner, GROUP)}, and pass its real length as n.`,
    );
  if (isSmall && inner !== GROUP) refuse(`inner is ${inner}, and TOPK_NSMALL takes only 32. Use TOPK_NORMAL.`);
  if (isSmall && outter > UINT8_MAX)
    refuse(`outter is ${outter}, and TOPK_NSMALL sorts 255 rows at most. Call it for each part.`);
  if (inner > LONGEST_ROW)
    refuse(
      `inner is ${inner}, and the most is ${LONGEST_ROW}. Take the best of each part, and then the best of those.`,
    );
  if (n < 1 || n > inner) refuse(`n is ${n}. It is a row's real length: pass 1 to inner, which is ${inner}.`);
  if (k < 1 || k > n) refuse(`k is ${k}. Pass 1 to n, which is ${n}.`);
}

/** The padding is sorted with the data. Where it is uninitialised, so is the result, and initcheck follows that. */
function checkPadding({ block, src, inner, outter, n, k, isLargest }: TopKWork): void {
  if (n === inner || !block.core.machine.computesValues || unsetIn(src)) return;
  const values = readValues(src);
  const keys = values.map((value) => keyOf(isLargest ? value : -value));
  for (let row = 0; row < outter; row++) {
    const [data, padding] = [
      keys.subarray(row * inner, row * inner + n),
      keys.subarray(row * inner + n, (row + 1) * inner),
    ];
    const best = Math.max(...padding);
    if (data.filter((key) => key >= best).length >= k) continue;
    return block.core.report({ code: 'outside-domain' }, () => {
      const at = n + padding.indexOf(best);
      const takes = `TopK takes element ${at} of row ${row}, which is ${values[row * inner + at]}, although n is ${n}`;
      return `${takes}: it sorts all ${inner}. Fill the padding with ${isLargest ? '-Infinity' : 'Infinity'}.`;
    });
  }
}

/** The same, with temporary space of its own (uint8). GetTopKMaxMinTmpSize gives its size. */
export function TopK(
  dstValue: LocalTensor,
  dstIndex: LocalTensor,
  src: LocalTensor,
  srcIndex: LocalTensor | undefined,
  finish: LocalTensor | undefined,
  sharedTmpBuffer: LocalTensor,
  k: number,
  info: TopKInfo,
  isLargest?: boolean,
  modes?: TopKModes,
): void;
/**
 * The `k` largest of each row, or with `isLargest` false the smallest, in order and with their int32 indices. Equal values
 * keep their order, and NaN comes first. Each row of a result is padded to 32 bytes, except in the small mode. Pad the rows
 * of `src` yourself, with a value that cannot win. Every chip runs A2's steps here, which sort the whole row.
 */
export function TopK(
  dstValue: LocalTensor,
  dstIndex: LocalTensor,
  src: LocalTensor,
  srcIndex: LocalTensor | undefined,
  finish: LocalTensor | undefined,
  k: number,
  info: TopKInfo,
  isLargest?: boolean,
  modes?: TopKModes,
): void;
export function TopK(...args: unknown[]): void {
  const call = resolve('TopK', args);
  const { block, name } = call;
  refuseProposals(block.profile, name);
  const { tiling, ...flags } = (call.modes ?? {}) as TopKModes;
  const modes = checkOptions(flags, "TopK's modes", ['isInitIndex', 'isHasfinish', 'isReuseSrc', 'topkMode']);
  const info = structOf(call.info, "TopK's info", ['outter', 'inner', 'n']);
  const [outter, inner, n, k] = Object.entries({
    outter: info.outter ?? 1,
    inner: info.inner,
    n: info.n,
    k: call.k,
  }).map(([field, value]) => checkInteger(value, `TopK's ${field}`));
  const width = BYTES[call.src.dtype];
  const isSmall = checkEnum(modes.topkMode ?? 'TOPK_NORMAL', "TopK's topkMode", TopKMode) === 'TOPK_NSMALL';
  const [isInitIndex, isLargest] = [
    checkFlag(modes.isInitIndex, "TopK's isInitIndex"),
    Boolean(call.isLargest ?? true),
  ];
  const hasFinish = checkFlag(modes.isHasfinish, "TopK's isHasfinish");
  if (outter === 0 || !block.runs('vector', name)) return;
  const shape = { inner, outter, width, isInitIndex, isSmall, isLargest };
  checkShape(block, shape, n, k);
  if (hasFinish && isSmall)
    block.core.report(
      { code: 'ignored-mode' },
      () => 'TopK ignores isHasfinish in the mode TOPK_NSMALL. Use TOPK_NORMAL.',
    );

  const [valuePitch, indexPitch] = [width, BYTES.int32].map((bytes) => (isSmall ? k : roundUp(k, BLOCK_BYTES / bytes)));
  const viewOf = (role: 'dstValue' | 'dstIndex' | 'src' | 'srcIndex' | 'finish', count: number): View =>
    checkLocal(block, call[role], name, role).view(block, name, role, count);
  const inputs = {
    src: viewOf('src', outter * inner),
    ...(isInitIndex && { srcIndex: viewOf('srcIndex', isSmall ? outter * inner : inner) }),
    ...(hasFinish && !isSmall && { finish: viewOf('finish', outter) }),
  };
  // Only the last Muls touches the padding of the last row.
  const dstValue = viewOf('dstValue', (outter - 1) * valuePitch + (isLargest ? k : valuePitch));
  const dstIndex = viewOf('dstIndex', (outter - 1) * indexPitch + k);
  checkApart(block, name, ['dstValue', dstValue], Object.entries({ ...inputs, dstIndex }));
  checkApart(block, name, ['dstIndex', dstIndex], Object.entries(inputs));
  const space = topKSpace(block.profile, shape);
  const tmp = temporarySpace(call, { ...inputs, dstValue, dstIndex });
  if (tmp.count < space.end) throw tooLittleSpace(call, tmp, space.end);
  const room = { dstValue: (call.dstValue.region.end - dstValue.address) / width, tmp: tmp.count / width };
  const followsTiling = tiling && checkTiling(block, tiling, shape, k, room);

  const work = {
    ...shape,
    ...inputs,
    block,
    k,
    n,
    values: dstValue,
    indices: dstIndex,
    negated: followsTiling ? partOf(dstValue, 0, tiling.maskOffset) : dstValue,
    valuePitch,
    indexPitch,
    tmp,
    space,
  };
  checkPadding(work);
  block.call(name, () => topKSteps(work), !isLargest);
  discard(block, name, partOf(tmp, 0, space.end));
}
