// DataCopy's forms for the cube: into L1, from there to global memory or the two small buffers, and out of L0C.
import { copyRow } from '../../../machine/instruction.ts';
import { rows } from '../../../machine/view.ts';
import { checkInteger } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import { checkAtomic, MOST_ROWS, rowFields, stridedRows, wholeBlocks } from '../ascendc/copy-arguments.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { checkField, UINT16_MAX } from '../ascendc/parameters.ts';
import type { Resolved } from '../ascendc/table/resolve.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { notModelled } from '../support.ts';
import { copyRowOn, issueTransfer } from '../transfer.ts';
import { traitsOf } from './chip.ts';
import { issueInside } from './cost.ts';
import { copyOutOfL0C } from './fixpipe.ts';
import { notePlainCopy } from './lineage.ts';
import { copyDnToNz, copyNdToNz } from './nd-to-nz.ts';
import { checkSameElements, operand, spaceOf } from './operands.ts';
import { convertingRow } from './rearrange.ts';

type Call = Resolved<'DataCopy'>;
type SmallBuffer = 'bias table' | 'fixpipe buffer';

/** Between global memory and L1, with the layout kept. */
function copyPlainly({ block, dst, src, count: asked, params }: Call): void {
  const route = block.core.route(spaceOf(src), spaceOf(dst), 'DataCopy');
  const perElement = dst.element === 'int4' ? 1 / 2 : 1;
  const [count, dstLayout, srcLayout] = params
    ? stridedRows(block, params, dst.dtype)
    : [wholeBlocks(block, Math.floor(checkInteger(asked, "DataCopy's count") * perElement), dst.dtype)];
  if (count === 0) return;
  if (GlobalTensor.is(dst) && block.atomic) {
    checkAtomic(block, 'DataCopy', dst);
    throw block.core.fault('not-modelled', notModelled('An atomic DataCopy from L1'));
  }
  const to = operand(block, 'DataCopy', 'dst', dst, count, dstLayout);
  const from = operand(block, 'DataCopy', 'src', src, count, srcLayout);
  issueTransfer(block, copyRowOn(route, 'DataCopy'), { dst: to, sources: [from] });
  if (GlobalTensor.is(src)) notePlainCopy(block, src, to, from);
}

function checkSmallTypes({ core, profile }: Block, space: SmallBuffer, dst: LocalTensor, src: LocalTensor): void {
  const widened = traitsOf(profile).hasNewerForms ? ['float16', 'bfloat16'] : ['float16'];
  const sources: Partial<Record<string, string[]>> =
    space === 'bias table' ? { float32: ['float32', ...widened], int32: ['int32'] } : { [src.dtype]: [src.dtype] };
  if (sources[dst.dtype]?.includes(src.dtype)) return;
  const fix =
    space === 'bias table'
      ? `The table holds int32 from int32, or float32 from ${['float32', ...widened].join(' or ')}.`
      : 'Use uint64 for both.';
  throw core.fault(
    'unsupported-type',
    `DataCopy cannot take ${src.dtype} into a ${dst.dtype} tensor in the ${space}. ${fix}`,
  );
}

/** blockLen and dstGap count bursts of the destination, and srcGap blocks of L1. */
function copyToSmallBuffer(call: Call, space: SmallBuffer, dst: LocalTensor, src: LocalTensor): void {
  const { block, params } = call;
  checkSmallTypes(block, space, dst, src);
  const burst = traitsOf(block.profile).burstBytes[space];
  const [dstWidth, srcWidth] = [BYTES[dst.dtype], BYTES[src.dtype]];
  const asked = params ? 0 : checkInteger(call.count, "DataCopy's count");
  const blockLen = wholeBlocks(block, asked, src.dtype, burst) / (burst / srcWidth);
  const fields = { blockCount: 1, ...rowFields(block, 'DataCopy', params ?? { blockLen }) };
  const field = (key: keyof typeof fields, most: number = UINT16_MAX): number =>
    checkField(block, fields[key], `DataCopy's ${key}`, most);
  const length = (field('blockLen') * burst) / srcWidth;
  const count = field('blockCount', MOST_ROWS) * length;
  if (count === 0) return;
  const room = (dst.region.end - dst.GetPhyAddr()) / dstWidth;
  if (count > room) {
    const copies = `DataCopy puts ${count} elements into a tensor of ${room} in the ${space}`;
    const unit = `On ${block.profile.id}, blockLen counts ${burst} bytes of the source here`;
    throw block.core.fault('out-of-bounds', `${copies}. ${unit}, and the ${space} has ${block.bytesOf(space)} bytes.`);
  }
  const to = operand(
    block,
    'DataCopy',
    'dst',
    dst,
    count,
    rows(length, length * dstWidth + field('dstStride') * burst),
  );
  const from = operand(
    block,
    'DataCopy',
    'src',
    src,
    count,
    rows(length, length * srcWidth + field('srcStride') * BLOCK_BYTES),
  );
  const { pipe } = block.core.route('L1', space, 'DataCopy');
  const row = dstWidth === srcWidth ? copyRow('DataCopy', pipe) : convertingRow('DataCopy', pipe);
  issueInside(block, row, { dst: to, sources: [from] }, space);
}

function refuseRoute({ block, dst, src }: Call): never {
  const [from, to] = [spaceOf(src), spaceOf(dst)];
  if ([from, to].sort().join() === 'L1,UB') {
    throw block.core.fault(
      'not-modelled',
      `${notModelled(`DataCopy from ${from} to ${to}`)} Go through global memory.`,
    );
  }
  const fix =
    to === 'L0A' || to === 'L0B'
      ? 'Use LoadData, from L1.'
      : from === 'L0C'
        ? 'Use Fixpipe.'
        : 'Data goes from global memory to L1, and from there to L0A, L0B, the bias table or the fixpipe buffer.';
  throw block.core.fault('no-copy-route', `DataCopy cannot go from ${from} to ${to} with these arguments. ${fix}`);
}

export function copyOnCube(call: Call): void {
  const { block, dst, src, nd2nzParams, dn2nzParams, intriParams } = call;
  const [from, to] = [spaceOf(src), spaceOf(dst)];
  if ((nd2nzParams ?? dn2nzParams) && to === 'UB')
    throw block.core.fault('not-modelled', notModelled('DataCopy from ND to NZ into UB'));
  if (from === 'UB' || to === 'UB') refuseRoute(call);
  if (!block.runs('cube', 'DataCopy')) return;
  if (intriParams) return copyOutOfL0C(block, dst, src, intriParams);
  if (from === 'L1' && (to === 'bias table' || to === 'fixpipe buffer')) {
    return copyToSmallBuffer(call, to, dst as LocalTensor, src as LocalTensor);
  }
  if (!(from === 'GM' && to === 'L1') && !(from === 'L1' && to === 'GM')) refuseRoute(call);
  checkSameElements(block, 'DataCopy', dst, src);
  if (nd2nzParams) copyNdToNz(block, dst, src, nd2nzParams);
  else if (dn2nzParams) copyDnToNz(block, dst, src, dn2nzParams);
  else copyPlainly(call);
}
