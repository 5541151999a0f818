// The 128-bit compare register. It is a piece of memory here, so that the checks and `explain` follow data through it.
import { copyRow } from '../../../machine/instruction.ts';
import { mark } from '../../../machine/marks.ts';
import { endOf, rows, viewOf, type ElementType, type View } from '../../../machine/view.ts';
import { checkChoice, checkOptions } from '../../../numeric/arguments.ts';
import { BYTES } from '../../../numeric/dtype.ts';
import type { Block } from '../block.ts';
import { walkOf } from '../cost.ts';
import { Pipe } from '../pipes.ts';
import { vectorRow } from '../rows.ts';
import { issueVector, MOVE } from '../vector.ts';
import type { CMPMODE, SELMODE } from './enums.ts';
import { Extent, type ExtentArguments } from './extent.ts';
import type { LocalTensor } from './local-tensor.ts';
import { checkOverlap } from './overlap.ts';

export const REGISTER_BYTES = 16;
/** Past anything that a library call keeps in the vector registers. */
const ADDRESS = 2 ** 24;

export const compareRegister = ({ core }: Block, dtype: ElementType = 'uint8', count: number = REGISTER_BYTES): View =>
  viewOf(core.memory('registers', 'The compare register'), ADDRESS, dtype, count);

/** The blocks whose kernels have used the register themselves. No other can tell what Select leaves there. */
const IN_USE = new WeakSet<Block>();

function claimRegister(block: Block): View {
  IN_USE.add(block);
  return compareRegister(block);
}

/** SetCmpMask's instruction, for the 16 bytes at the start of `src`. */
export function loadRegister(block: Block, { memory, address }: View): void {
  const sources = [viewOf(memory, address, 'uint8', REGISTER_BYTES)];
  issueVector(block, { ...MOVE, name: 'SetCmpMask' }, { dst: claimRegister(block), sources });
}

/** The scalar in the register, as an operand of `count` elements. */
export const scalarInRegister = (block: Block, dtype: ElementType, count: number): View => ({
  ...compareRegister(block, dtype, count),
  layout: rows(1, 0),
});

/** Select with a mask of its own puts its bits, its scalar or an address into the register. */
export function passThroughRegister(block: Block, mode: SELMODE, bits: View): void {
  if (!IN_USE.has(block) || block.emulatesMask || bits.count === 0 || !block.holds('UB')) return;
  const dst = compareRegister(block);
  if (mode === 'VSEL_CMPMASK_SPR') {
    const sources = [viewOf(bits.memory, bits.address, 'uint8', REGISTER_BYTES)];
    return block.core.alsoIssue(copyRow('Select', Pipe.V), { dst, sources });
  }
  const fix = 'Call SetCmpMask, or Compare into the register, again after it.';
  mark(dst, { what: 'what Select left in the compare register', site: block.core.site, fix });
}

type Sources = ExtentArguments & { readonly src0: LocalTensor };

export function compareIntoRegister(call: Sources & { readonly src1: LocalTensor; readonly mode: CMPMODE }): void {
  const { block, name, src0, src1, mode } = call;
  const extent = new Extent({ ...call, repeatTime: 1 }, BYTES[src0.dtype], ['dst', 'src0', 'src1']);
  const register = claimRegister(block);
  const fix = `Use only the bits of the lanes that the mask switches on, of which there are at most ${extent.lanes}.`;
  mark(register, { what: `the bits that ${name} does not write`, site: block.core.site, fix });
  issueVector(block, vectorRow(block.profile, `Compare ${mode}`), {
    dst: extent.bits(register, 'dst', true),
    sources: [extent.view(src0, 'src0'), extent.view(src1, 'src1')],
  });
}

/** For each pointer that compiled code has taken to a LocalTensor, its address in UB. */
const POINTERS = new WeakMap<Block, Map<number, number>>();

export function notePointer(block: Block, pointer: number, address: number): void {
  POINTERS.set(block, (POINTERS.get(block) ?? new Map<number, number>()).set(pointer, address));
}

/** The bits at the address in the register. */
function bitsAtAddress(block: Block, extent: Extent): View {
  const { core, ub } = block;
  const { memory, address } = compareRegister(block);
  const isKnown = core.machine.computesValues && block.holds('UB');
  const held = isKnown ? memory.get(address, 'uint32') : 0;
  const start = POINTERS.get(block)?.get(held) ?? held;
  const bits = extent.bits(viewOf(ub, start, 'bit', 0), 'selMask');
  if (!isKnown || (start % 32 === 0 && endOf(bits) <= block.ubBytes && !memory.marks.find(address, address + 4)))
    return bits;
  const fix = "Fill a uint32 tensor with the mask's GetPhyAddr(), and pass that to SetCmpMask.";
  throw core.fault(
    'out-of-bounds',
    `In VSEL_TENSOR_TENSOR_MODE, Select needs the address of its mask in the compare register, which holds no aligned address in UB. ${fix}`,
  );
}

interface RegisterSelect extends Sources {
  readonly dst: LocalTensor;
  readonly selMask?: LocalTensor;
  readonly src1?: LocalTensor;
  readonly modes?: object;
}

export function selectByRegister(call: RegisterSelect): void {
  const { block, name, dst, selMask, src0, src1, modes } = call;
  const { dtype } = dst;
  const extent = new Extent({ ...call, options: { isSetMask: false } }, BYTES[dtype], ['dst', 'src0', 'src1']);
  const [to, first] = [extent.view(dst, 'dst'), extent.view(src0, 'src0')];
  let sources: View[];
  if (selMask) {
    sources = [extent.bits(selMask, 'selMask'), first, scalarInRegister(block, dtype, extent.count)];
  } else {
    const { selMode } = checkOptions(modes as { selMode?: SELMODE }, `${name}'s modes`, ['selMode']);
    const mode = checkChoice(selMode, `${name}'s selMode`, ['VSEL_CMPMASK_SPR', 'VSEL_TENSOR_TENSOR_MODE']);
    const bits =
      mode === 'VSEL_CMPMASK_SPR' ? extent.bits(compareRegister(block), 'selMask', true) : bitsAtAddress(block, extent);
    sources = [bits, first, extent.view(src1!, 'src1')];
  }
  checkOverlap(block, name, to, sources);
  issueVector(block, vectorRow(block.profile, 'Select'), { dst: to, sources }, { walk: walkOf(to) });
}
