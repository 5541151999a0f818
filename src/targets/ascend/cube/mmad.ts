import type { Row } from '../../../machine/instruction.ts';
import { viewOf, widthOf, type View } from '../../../machine/view.ts';
import { isFloat } from '../../../numeric/dtype.ts';
import { roundUp } from '../../../numeric/partition.ts';
import type { LocalTensor } from '../ascendc/local-tensor.ts';
import { CUBE_CALLS } from '../ascendc/table/cube.ts';
import { resolverOf, type Resolved } from '../ascendc/table/resolve.ts';
import type { Block } from '../block.ts';
import { BLOCK_BYTES } from '../cost.ts';
import { traitsOf } from './chip.ts';
import { issueMmad } from './cost.ts';
import { flag, IGNORED, oneOf, structOfFields, upTo } from './fields.ts';
import { checkFactors } from './layout-checks.ts';
import { inTurn } from './mmad-order.ts';
import { checkSameElements, checkSpace, operand, SUM_FRACTAL_BYTES } from './operands.ts';
import { elementAt, inRows, inStrips, productRow, type ProductShape } from './product.ts';
import { stateOf } from './state.ts';
import type { BraceList, MmadParams } from './structs.ts';
import { checkStart } from './sums.ts';
import { markFull, waitUntilEmpty } from './unit-flag.ts';

const resolve = resolverOf(CUBE_CALLS);

const SHAPE = { m: upTo(4095), n: upTo(4095), k: upTo(4095) };
const UNUSED = { fmOffset: IGNORED, enSsparse: IGNORED, enWinogradA: IGNORED, enWinogradB: IGNORED };
/** @internal */
const PARAMS = structOfFields({
  ...SHAPE,
  unitFlag: oneOf(0, 2, 3),
  cmatrixSource: flag(),
  cmatrixInitVal: flag(true),
  kDirectionAlign: flag(),
  disableGemv: flag(),
  isBias: flag(),
  ...UNUSED,
});
/** @internal */
type MmadCall = Resolved<'Mmad' | 'MmadWithSparse'>;
/** @internal */
type Params = ReturnType<typeof PARAMS>;

/** @internal The older brace list has eight fields, of which the fourth is isBias. */
export function paramsOf({ block, name, params: given }: MmadCall): Params {
  if (!Array.isArray(given) || given.length !== 8) return PARAMS(block, name, given);
  const [m, n, k, isBias] = given as unknown[];
  return PARAMS(block, name, { m, n, k, isBias });
}

/** @internal */
export function checkOperands({ block, c, a, b, bias }: MmadCall, { k }: Params): void {
  const { core, profile } = block;
  checkSpace(block, 'Mmad', 'c', c, 'L0C');
  checkSpace(block, 'Mmad', 'a', a, 'L0A');
  checkSpace(block, 'Mmad', 'b', b, 'L0B');
  if (bias) checkSpace(block, 'Mmad', 'bias', bias, 'bias table', 'L0C');
  checkSameElements(block, 'Mmad', a, b);
  const sums = isFloat(a.dtype) ? 'float32' : 'int32';
  const wrong = c.dtype !== sums ? c : bias?.dtype !== sums ? bias : undefined;
  if (wrong) {
    const role = wrong === c ? 'c' : 'bias';
    throw core.fault(
      'type-mismatch',
      `Mmad sums ${a.element} in ${sums}, but its ${role} is ${wrong.dtype}. Make it ${sums}.`,
    );
  }
  if (a.element !== 'int4') return;
  if (!traitsOf(profile).hasInt4) {
    throw core.fault('unsupported-type', `Mmad does not take int4 on ${profile.id}. Widen the data to int8.`);
  }
  if (k % 2 !== 0)
    throw core.fault('invalid-value', `Mmad's k is ${k}, and int4 needs an even one. Pad it with a zero.`);
}

/** @internal Mmad has no strides: its shape alone says where the elements lie. */
export function shapeOf({ block, a, bias }: MmadCall, params: Params): ProductShape {
  const { m, n, k } = params;
  const { leftLayout, hf32Bits, hasNewerForms } = traitsOf(block.profile);
  const { isHf32, hf32TiesToEven } = stateOf(block);
  const group = BLOCK_BYTES / widthOf(a.element);
  const isFloat32 = a.dtype === 'float32';
  const kUnit = isFloat32 && params.kDirectionAlign ? 16 : group;
  const isVector = m === 1 && !(hasNewerForms && params.disableGemv);
  const isFromTable = bias ? bias.space === 'bias table' : params.cmatrixSource;
  return {
    ...{ m, n, k, group },
    a: isVector
      ? { down: 0, along: group }
      : leftLayout === 'ZZ'
        ? inRows(roundUp(k, kUnit), group)
        : inStrips(m, group),
    b: inStrips(n, group),
    start: params.cmatrixInitVal && (bias || !params.isBias) ? 'zero' : isFromTable ? 'bias' : 'sums',
    hf32: isFloat32 && isHf32 ? { fractionBits: hf32Bits, tiesToEven: hf32TiesToEven } : undefined,
    site: block.core.site,
  };
}

/** @internal Up to its last element that counts. */
export function factorOf(block: Block, role: 'a' | 'b', tensor: LocalTensor, shape: ProductShape): View {
  const count = elementAt(shape[role], shape.group, (role === 'a' ? shape.m : shape.n) - 1, shape.k - 1) + 1;
  return operand(block, 'Mmad', role, tensor, count, undefined, tensor.element);
}

/** Without a tensor of its own, the bias lies at the start of the table. */
function biasOf({ block, c, bias }: MmadCall, n: number): View {
  if (bias) return operand(block, 'Mmad', 'bias', bias, n);
  const limit = block.bytesOf('bias table');
  if (4 * n <= limit) return viewOf(block.memory('bias table'), 0, c.dtype, n);
  const message = `Mmad needs ${4 * n} bytes of bias for n = ${n}, and the bias table has ${limit}. Use a narrower tile.`;
  throw block.core.fault('out-of-bounds', message);
}

/** @internal Issues `row` on `factors`, and on what the sums start from. */
export function issueProduct(
  call: MmadCall,
  params: Params,
  shape: ProductShape,
  row: Row,
  factors: readonly View[],
): void {
  const { block, name, c, a, bias } = call;
  const { m, n, k, start } = shape;
  const count = roundUp(m, 16) * roundUp(n, 16);
  const dst = c.viewInPlace(block, name, 'c', count, undefined, c.dtype, SUM_FRACTAL_BYTES);
  const sources = [...factors];
  if (start === 'bias') sources.push(biasOf(call, n));
  if (start === 'sums') sources.push(bias ? operand(block, name, 'bias', bias, count) : dst);
  const cost = { m, n, k, bits: 8 * widthOf(a.element), isFullFloat: a.dtype === 'float32' && !shape.hf32 };

  if (params.unitFlag) waitUntilEmpty(block, dst);
  inTurn(block, shape, () => issueMmad(block, row, { dst, sources }, cost));
  if (params.unitFlag === 3) markFull(block, dst);
  checkStart(block, shape, dst, !!bias || params.cmatrixSource, params.unitFlag);
}

/** c = a · b, on fractals in L0C, L0A and L0B. With `cmatrixInitVal: false` it adds to what c holds. */
export function Mmad(c: LocalTensor, a: LocalTensor, b: LocalTensor, params: MmadParams | BraceList): void;
/** c = a · b + bias, with one row of biases from C2. It needs `cmatrixInitVal: false`. */
export function Mmad(
  c: LocalTensor,
  a: LocalTensor,
  b: LocalTensor,
  bias: LocalTensor,
  params: MmadParams | BraceList,
): void;
export function Mmad(...args: unknown[]): void {
  const call = resolve('Mmad', args);
  const { block, a, b } = call;
  if (!block.runs('cube', 'Mmad')) return;
  const params = paramsOf(call);
  checkOperands(call, params);
  if (params.m * params.n * params.k === 0) return;
  const shape = shapeOf(call, params);
  const factors = [factorOf(block, 'a', a, shape), factorOf(block, 'b', b, shape)];
  issueProduct(call, params, shape, productRow(shape), factors);
  checkFactors(block, shape, factors, call.c.GetPhyAddr());
}
