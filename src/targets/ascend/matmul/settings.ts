// The settings of a Matmul object: its types and tiling, and the shapes and tensors that it has been given since.
import { checkInteger } from '../../../numeric/arguments.ts';
import { GlobalTensor, type AnyTensor } from '../ascendc/global-tensor.ts';
import { LocalTensor, notATensor } from '../ascendc/local-tensor.ts';
import { currentBlock, type Block } from '../block.ts';
import { traitsOf } from '../cube/chip.ts';
import { checkHostTypes, checkTranspose, reportIgnored, reportSetUp } from './checks.ts';
import { CFG_NORM, checkConfig, type MatmulConfig } from './config.ts';
import { checkBiasType, checkTiling, checkTypes, needsScale } from './constraints.ts';
import { capacityOf, HOST_TYPES } from './host-tiling.ts';
import type { Extras, Job, Operand, Plan, Target } from './job.ts';
import { completeTiling, type TCubeTiling } from './tiling.ts';
import { checkMatmulType, checkSwitch, isInL1, isInUb, type MatmulType, type MatmulTypes, type Side } from './types.ts';

/** The setters of Matmul and MatmulImpl. */
export abstract class MatmulSettings {
  /** @internal */
  readonly types: MatmulTypes;
  /** @internal Whether the core's share, and not only the base tile, is known at compile time. */
  isShareConstant: boolean;
  readonly #config: MatmulConfig;
  #owner: { readonly block: Block; readonly plan: Plan; readonly host: MatmulTypes | undefined } | undefined;
  #org = { M: 0, N: 0, Ka: 0, Kb: 0, Kc: 0 };
  #shape = { m: 0, n: 0, k: 0 };
  #operands: Partial<Record<Side, Pick<Operand, 'tensor' | 'isTransposed'>>> = {};
  #extras: Extras = { bias: undefined, scale: undefined };
  /** The first call since the last product that SetOrgShape must come before. */
  #earlyCall: string | undefined;
  /** An Iterate with enPartialSum has switched the bias off, and the kernel has said nothing of it since. */
  #isBiasLost = false;

  /** The arguments are C++'s template arguments. The bias has C's type unless it is given one. */
  constructor(a: MatmulType, b: MatmulType, c: MatmulType, bias: MatmulType = c, config: MatmulConfig = CFG_NORM) {
    const check = (type: MatmulType, name: string): MatmulType => checkMatmulType(type, `The Matmul's ${name}`);
    this.types = { a: check(a, 'A'), b: check(b, 'B'), c: check(c, 'C'), bias: check(bias, 'bias') };
    this.#config = checkConfig(config);
    this.isShareConstant = this.#config.isConstantTiling;
  }

  /** The whole matrices are [M, Ka] and [Kb, N], and C's rows have Kc elements. By default they are the tiling's, and Kc is N. */
  SetOrgShape(M: number, N: number, Ka: number, Kb: number = Ka, Kc: number = 0): void {
    const block = this.blockFor('SetOrgShape');
    for (const size of [M, N, Ka, Kb, Kc]) checkInteger(size, 'Each size for SetOrgShape');
    const org = { M, N, Ka, Kb, Kc };
    if (this.#earlyCall && Object.values(org).join() !== Object.values(this.#org).join())
      reportSetUp(block, 'order', () => `SetOrgShape must come before ${this.#earlyCall}. Move it up.`);
    this.#org = org;
  }

  /** This core's share, in place of the tiling's singleCoreM, singleCoreN and singleCoreK. */
  SetSingleShape(m: number, n: number, k: number): void {
    this.#setShape('SetSingleShape', m, n, k);
    this.#earlyCall ??= 'SetSingleShape';
  }

  /** The smaller share of a core at an edge. -1 keeps a size. */
  SetTail(m: number = -1, n: number = -1, k: number = -1): void {
    this.#setShape('SetTail', m, n, k);
  }

  /** A, from this core's first element: add the core's offset yourself. Transposed, it is stored as [K, M]. */
  SetTensorA(a: GlobalTensor | LocalTensor, isTransposed: boolean = false): void {
    this.#setOperand('a', a, isTransposed);
  }

  /** B, from this core's first element. Transposed, it is stored as [N, K]. */
  SetTensorB(b: GlobalTensor | LocalTensor, isTransposed: boolean = false): void {
    this.#setOperand('b', b, isTransposed);
  }

  /** This core's part of the row that is added to each row of C. The tiling needs isBias. */
  SetBias(bias: GlobalTensor | LocalTensor): void {
    const block = this.blockFor('SetBias');
    if (!this.plan.tiling.isBias) {
      const message = "SetBias has no effect, since the tiling's isBias is 0. Call EnableBias(true) before GetTiling.";
      return reportSetUp(block, 'bias', () => message);
    }
    checkBiasType(block, this.types);
    this.#earlyCall ??= 'SetBias';
    this.#isBiasLost = false;
    this.#extras = { ...this.#extras, bias: this.#input('SetBias', bias, this.types.bias.dtype) };
  }

  /** Later products have no bias. */
  DisableBias(): void {
    this.#isBiasLost = false;
    this.#extras = { ...this.#extras, bias: undefined };
  }

  /** The scale of a half or 8-bit C, as Fixpipe's 64-bit word. Its low 32 bits are those of a float32. */
  SetQuantScalar(word: number | bigint): void {
    const scale = typeof word === 'bigint' ? word : BigInt(checkInteger(word, "SetQuantScalar's word", -Infinity));
    this.#setScale('SetQuantScalar', () => BigInt.asUintN(64, scale));
  }

  /** One such uint64 word for each of this core's columns. */
  SetQuantVector(words: GlobalTensor | LocalTensor): void {
    this.#setScale('SetQuantVector', () => this.#input('SetQuantVector', words, 'uint64'));
  }

  /** @internal */
  get plan(): Plan {
    return this.#owner!.plan;
  }

  /** @internal Checks the tiling, and starts anew with it. */
  protected setUp(block: Block, tiling: TCubeTiling): void {
    capacityOf(block.profile);
    const host = HOST_TYPES.get(tiling);
    checkTypes(block, this.types);
    if (host) checkHostTypes(block, this.types, host);
    const plan = checkTiling(block, { types: this.types, config: this.#config, tiling: completeTiling(tiling) });
    const { M, N, Ka, Kb, singleCoreM: m, singleCoreN: n, singleCoreK: k } = plan.tiling;
    [this.#owner, this.#org, this.#shape] = [
      { block, plan, host },
      { M, N, Ka, Kb, Kc: 0 },
      { m, n, k },
    ];
    [this.#earlyCall, this.#isBiasLost] = [undefined, false];
    [this.#operands, this.#extras] = [{}, { bias: undefined, scale: undefined }];
    this.restart();
  }

  /** @internal */
  protected blockFor(call: string): Block {
    const block = currentBlock(call);
    if (this.#owner?.block === block) return block;
    const fix =
      'Make the object inside the kernel, and pass it and its tiling to REGIST_MATMUL_OBJ, or to Init, first.';
    throw block.core.fault(
      'matmul-set-up',
      `${call} is called on a Matmul that ${block.core.label} has not set up. ${fix}`,
    );
  }

  /** @internal The next Iterate starts from the first tile. */
  protected abstract restart(): void;

  /** @internal An input as the cube core can reach it. */
  protected abstract reachable(call: string, tensor: LocalTensor): AnyTensor;

  /** @internal */
  protected checkTensor<T extends AnyTensor>(call: string, tensor: T, dtype: string): T {
    const { core } = this.blockFor(call);
    if (!GlobalTensor.is(tensor) && !LocalTensor.is(tensor))
      throw core.fault('bad-arguments', `${call} takes a tensor, not ${notATensor(tensor)}`);
    if (tensor.element === dtype) return tensor;
    throw core.fault(
      'type-mismatch',
      `${call} is given a ${tensor.element} tensor, and this Matmul needs ${dtype} there.`,
    );
  }

  /** @internal */
  protected get shape(): Pick<Job, 'm' | 'n' | 'k'> {
    return this.#shape;
  }

  /** @internal */
  protected get extras(): Extras {
    return this.#extras;
  }

  /** @internal Adding to a sum switches the bias off, as in the vendor's library, and it stays off. */
  protected beginSum(call: string, continues: boolean): void {
    if (continues && this.#extras.bias) {
      this.DisableBias();
      this.#isBiasLost = true;
    }
    if (continues || !this.#isBiasLost) return;
    reportIgnored(this.blockFor(call), 'lost bias', () => {
      return `${call} adds no bias, since an earlier Iterate with enPartialSum switched it off. Call SetBias again for each new sum, or DisableBias if it is to have none.`;
    });
  }

  /** @internal The size of the whole C. */
  protected get result(): Pick<Target, 'rows' | 'columns'> {
    const { M, N, Kc } = this.#org;
    return { rows: M, columns: Kc || N };
  }

  /** @internal */
  protected job(call: string): Job {
    const { core, seat, profile } = this.blockFor(call);
    const [{ M, N, Ka, Kb }, { m, n, k }] = [this.#org, this.#shape];
    this.#earlyCall = undefined;
    // Otherwise what the kernel has put into L1 is taken to be just the core's share.
    const isWholeInL1 = this.#config.doMultiDataLoad && (traitsOf(profile).hasNewerForms || this.isShareConstant);
    const of = (side: Side, whole: number[], share: number[]): Operand => {
      const [rows, columns] = isInL1(this.types[side]) && !isWholeInL1 ? share : whole;
      const given = this.#operands[side];
      if (!given)
        throw core.fault(
          'matmul-set-up',
          `${call} has no ${side.toUpperCase()}. Call SetTensor${side.toUpperCase()} first.`,
        );
      return given.isTransposed ? { ...given, rows: columns, columns: rows } : { ...given, rows, columns };
    };
    if (this.types.a.format === 'VECTOR' && this.#shape.m !== 1)
      throw core.fault(
        'matmul-set-up',
        `A is a VECTOR, which has one row, and this core's m is ${this.#shape.m}. Use ND.`,
      );
    return { ...this.#shape, a: of('a', [M, Ka], [m, k]), b: of('b', [Kb, N], [k, n]), asker: seat.blockIdx };
  }

  #setShape(call: string, ...sizes: [m: number, n: number, k: number]): void {
    const { core } = this.blockFor(call);
    const [m, n, k] = Object.entries(this.#shape).map(([axis, size], at) => {
      const given = checkInteger(sizes[at], `${call}'s ${axis}`, -Infinity);
      if (given > 0 || given === -1) return given > 0 ? given : size;
      const fix = "A core beyond the tiling's usedCoreNum has no share, and must leave the Matmul alone.";
      throw core.fault('matmul-set-up', `${call}'s ${axis} is ${given} on ${core.label}. ${fix}`);
    });
    this.#shape = { m, n, k };
    this.restart();
  }

  #input(call: string, tensor: AnyTensor, dtype: string): AnyTensor {
    this.checkTensor(call, tensor, dtype);
    return LocalTensor.is(tensor) ? this.reachable(call, tensor) : tensor;
  }

  #setScale(call: string, scale: () => Extras['scale']): void {
    const [block, { a, c }] = [this.blockFor(call), this.types];
    if (needsScale(this.types)) return void (this.#extras = { ...this.#extras, scale: scale() });
    reportIgnored(block, 'scale', () => {
      return `${call} has no effect on a Matmul from ${a.dtype} to ${c.dtype}. Only an 8-bit C, or a float16 C from integers, is scaled. Use Muls on the result.`;
    });
  }

  #setOperand(side: Side, given: AnyTensor, transposed: boolean): void {
    const [call, type] = [`SetTensor${side.toUpperCase()}`, this.types[side]];
    const block = this.blockFor(call);
    this.checkTensor(call, given, type.dtype);
    const [found, declared] = [
      LocalTensor.is(given) ? given.space : 'GM',
      isInL1(type) ? 'L1' : isInUb(type) ? 'UB' : 'GM',
    ];
    // An input from UB passes through global memory, so an object that expects one takes either.
    if (found !== declared && !(found === 'GM' && declared === 'UB'))
      throw block.core.fault(
        'wrong-memory',
        `${call} is given a tensor in ${found}, and its MatmulType says ${type.position}.`,
      );
    const isTransposed = checkSwitch(transposed, `${call}'s second argument`);
    checkTranspose(block, this.types, this.#owner!.host, side, isTransposed);
    this.#operands[side] = { tensor: this.#input(call, given, type.dtype), isTransposed };
    this.#earlyCall ??= call;
    this.restart();
  }
}
