// What the two kinds of Matmul object share: their settings, and the work that each call makes of them.
import { fault } from '../../../machine/fault.ts';
import { checkChoice, checkInteger } from '../../../numeric/arguments.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import { LocalTensor, notATensor } from '../ascendc/local-tensor.ts';
import { currentBlock, type Block } from '../block.ts';
import type { AnyTensor } from '../cube/operands.ts';
import { notModelled } from '../support.ts';
import { checkBatch, countOf, jobAt, targetAt, type Batch } from './batch.ts';
import { checkHostTypes, checkOperands, checkTarget, checkTranspose, reportSetUp } from './checks.ts';
import { CFG_NORM, checkConfig, type MatmulConfig } from './config.ts';
import { checkBiasType, checkTiling, checkTypes, needsScale } from './constraints.ts';
import { offsetOf } from './copy-out.ts';
import type { Engine } from './engine.ts';
import { capacityOf, HOST_TYPES } from './host-tiling.ts';
import { tilesOf, type Extras, type Job, type Operand, type Plan, type Target, type Tile } from './job.ts';
import { completeTiling, type TCubeTiling } from './tiling.ts';
import { checkMatmulType, checkSwitch, isInL1, isInUb, type MatmulType, type MatmulTypes, type Side } from './types.ts';

/** @internal What one call has the cube core do. */
export type Work = (engine: Engine) => void;

/** Where a tile lies in the core's share of C, in elements. */
export interface MatrixOffset {
  readonly offset: number;
  readonly row: number;
  readonly col: number;
  readonly height: number;
  readonly width: number;
}

const ATOMICS = [undefined, 'Add', 'Max', 'Min'] as const;

/** A product whose tiles are being taken one by one. */
interface Pass {
  readonly job: Job;
  readonly tiles: Generator<Tile, undefined>;
  tile: Tile | undefined;
  isTileWritten: boolean;
}

/** The setters of Matmul and MatmulImpl. */
export abstract class MatmulBase {
  /** @internal */
  readonly types: MatmulTypes;
  readonly #config: MatmulConfig;
  #owner: { readonly block: Block; readonly plan: Plan; readonly host: MatmulTypes | undefined } | undefined;
  #org = { M: 0, N: 0, Ka: 0, Kb: 0, Kc: 0 };
  #shape = { m: 0, n: 0, k: 0 };
  #operands: Partial<Record<Side, Pick<Operand, 'tensor' | 'isTransposed'>>> = {};
  #extras: Extras = { bias: undefined, scale: undefined };
  #pass: Pass | undefined;

  /** The arguments are C++'s template arguments. The bias has C's type unless it is given one. */
  constructor(a: MatmulType, b: MatmulType, c: MatmulType, bias: MatmulType = c, config: MatmulConfig = CFG_NORM) {
    const check = (type: MatmulType, name: string): MatmulType => checkMatmulType(type, `The Matmul's ${name}`);
    this.types = { a: check(a, 'A'), b: check(b, 'B'), c: check(c, 'C'), bias: check(bias, 'bias') };
    this.#config = checkConfig(config);
  }

  /** The whole matrices are [M, Ka] and [Kb, N], and C's rows have Kc elements. By default they are the tiling's, and Kc is N. */
  SetOrgShape(M: number, N: number, Ka: number, Kb: number = Ka, Kc: number = 0): void {
    this.blockFor('SetOrgShape');
    for (const size of [M, N, Ka, Kb, Kc]) checkInteger(size, 'Each size for SetOrgShape');
    this.#org = { M, N, Ka, Kb, Kc };
  }

  /** This core's share, in place of the tiling's singleCoreM, singleCoreN and singleCoreK. */
  SetSingleShape(m: number, n: number, k: number): void {
    this.#setShape('SetSingleShape', m, n, k);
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
    this.#extras = { ...this.#extras, bias: this.#input('SetBias', bias, this.types.bias.dtype) };
  }

  /** Later products have no bias. */
  DisableBias(): void {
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

  /** Where the tile of the last Iterate lies. */
  GetOffsetC(): MatrixOffset {
    const { tile } = this.#current('GetOffsetC');
    const offset = offsetOf(this.plan, this.#result, tile);
    return { offset, row: tile.i, col: tile.j, height: tile.m, width: tile.n };
  }

  /** @internal */
  get plan(): Plan {
    return this.#owner!.plan;
  }

  /** @internal Checks the tiling, and starts anew with it. */
  protected setUp(block: Block, tiling: TCubeTiling): void {
    capacityOf(block.profile);
    const plan = { types: this.types, config: this.#config, tiling: completeTiling(tiling) };
    const host = HOST_TYPES.get(tiling);
    checkTypes(block, this.types);
    if (host) checkHostTypes(block, this.types, host);
    checkTiling(block, plan);
    const { M, N, Ka, Kb, singleCoreM: m, singleCoreN: n, singleCoreK: k } = plan.tiling;
    [this.#owner, this.#org, this.#shape] = [{ block, plan, host }, { M, N, Ka, Kb, Kc: 0 }, { m, n, k }];
    [this.#operands, this.#extras, this.#pass] = [{}, { bias: undefined, scale: undefined }, undefined];
  }

  /** @internal */
  protected blockFor(call: string): Block {
    const block = currentBlock(call);
    if (this.#owner?.block === block) return block;
    const fix = 'Make the object inside the kernel, and pass it and its tiling to REGIST_MATMUL_OBJ, or to Init, first.';
    throw block.core.fault('matmul-set-up', `${call} is called on a Matmul that ${block.core.label} has not set up. ${fix}`);
  }

  /** @internal An input as the cube core can reach it. */
  protected abstract reachable(call: string, tensor: LocalTensor): AnyTensor;

  /** @internal */
  protected checkTensor<T extends AnyTensor>(call: string, tensor: T, dtype: string): T {
    const { core } = this.blockFor(call);
    if (!GlobalTensor.is(tensor) && !LocalTensor.is(tensor))
      throw core.fault('bad-arguments', `${call} takes a tensor, not ${notATensor(tensor)}`);
    if (tensor.element === dtype) return tensor;
    throw core.fault('type-mismatch', `${call} is given a ${tensor.element} tensor, and this Matmul needs ${dtype} there.`);
  }

  /** @internal The next Iterate starts from the first tile. */
  protected restart(): void {
    this.#pass = undefined;
  }

  /** @internal */
  protected get shape(): Pick<Job, 'm' | 'n' | 'k'> {
    return this.#shape;
  }

  /** @internal */
  protected target(call: string, tensor: GlobalTensor, enAtomic: number | boolean, enSequentialWrite: boolean): Target {
    const atomic = ATOMICS[checkChoice(typeof enAtomic === 'boolean' ? +enAtomic : enAtomic, `${call}'s enAtomic`, [0, 1, 2, 3])];
    const isSequential = checkSwitch(enSequentialWrite, `${call}'s enSequentialWrite`);
    if (needsScale(this.types) && this.#extras.scale === undefined) {
      const converts = `A Matmul from ${this.types.a.dtype} to ${this.types.c.dtype} needs a scale`;
      throw this.blockFor(call).core.fault('no-deq-scale', `${converts}. Call SetQuantScalar or SetQuantVector before ${call}.`);
    }
    return { tensor: this.checkTensor(call, tensor, this.types.c.dtype), ...this.#result, isSequential, atomic };
  }

  /** @internal Moves on to the next tile. Undefined when none is left. */
  protected computeNext(enPartialSum: boolean, into?: LocalTensor): Work | undefined {
    const block = this.blockFor('Iterate');
    const continues = checkSwitch(enPartialSum, "Iterate's enPartialSum");
    const { plan } = this;
    if (!this.#pass) {
      const job = this.#job('Iterate');
      checkOperands(block, plan, job);
      this.#pass = { job, tiles: tilesOf(plan, job), tile: undefined, isTileWritten: false };
    }
    const { job, tiles } = this.#pass;
    const tile = tiles.next().value;
    if (!tile) return undefined;
    Object.assign(this.#pass, { tile, isTileWritten: false });
    const isOnlyTile = job.m <= plan.tiling.baseM && job.n <= plan.tiling.baseN;
    if (continues && !isOnlyTile && !into)
      reportSetUp(block, 'partial', () => `enPartialSum adds to one base tile, and this core's ${job.m} × ${job.n} of C has several. Make baseM and baseN cover it.`);
    if (continues) this.DisableBias();
    // A lone tile may be added to before it is written.
    const [extras, summing] = [this.#extras, { continues, isWrittenNext: !isOnlyTile && !into, into }];
    return (engine) => {
      if (engine.held && !continues && !tile.isSkipped)
        throw engine.block.core.fault('matmul-set-up', 'Iterate finds L0C still holding the tile before. Call GetTensorC after each Iterate.');
      engine.compute(job, tile, extras, summing);
    };
  }

  /** @internal Writes the tile of the last Iterate. */
  protected writeCurrent(target: Target): { work: Work; tile: Tile } {
    const block = this.blockFor('GetTensorC');
    const pass = this.#current('GetTensorC');
    if (pass.isTileWritten) throw block.core.fault('matmul-set-up', 'GetTensorC has taken this tile already. Call Iterate for the next.');
    pass.isTileWritten = true;
    checkTarget(block, this.plan, pass.job, target);
    const [{ tile }, extras] = [pass, this.#extras];
    return { work: (engine) => engine.write(tile, extras, target), tile };
  }

  /** @internal Every tile. `each` may send one elsewhere, and `after` hears of each that has been written. */
  protected computeAll(call: string, target: Target, each?: (at: number) => Target, after?: (engine: Engine) => void): Work {
    const [block, job, extras, { plan }] = [this.blockFor(call), this.#job(call), this.#extras, this];
    checkOperands(block, plan, job);
    checkTarget(block, plan, job, target);
    this.restart();
    return (engine) => {
      let at = 0;
      for (const tile of tilesOf(plan, job)) {
        engine.compute(job, tile, extras, { continues: false, isWrittenNext: true });
        engine.write(tile, extras, each?.(at++) ?? target);
        after?.(engine);
      }
    };
  }

  /** @internal */
  protected refusePartialBatch(enPartialSum: boolean): void {
    if (enPartialSum) throw fault('not-modelled', notModelled('IterateBatch with enPartialSum'));
  }

  /** @internal The batch with this number, of several that follow each other. */
  protected computeBatch(call: string, target: Target, batch: Batch, number: number = 0): Work {
    const [block, first, { bias, scale }, { plan }] = [this.blockFor(call), this.#job(call), this.#extras, this];
    for (const [name, value] of Object.entries(batch)) checkInteger(value, `${call}'s ${name.length > 1 ? name : `count of ${name.toUpperCase()}`}`, name.length > 1 ? 0 : 1);
    checkBatch(block, plan, batch);
    this.restart();
    return (engine) => {
      for (let index = number * countOf(batch); index < (number + 1) * countOf(batch); index++) {
        const [job, place] = [jobAt(plan, first, batch, index), targetAt(plan, first, target, index)];
        const extras = { bias: bias?.offset(plan.config.isBiasBatch ? index * job.n : 0), scale };
        for (const tile of tilesOf(plan, job)) {
          engine.compute(job, tile, extras, { continues: false, isWrittenNext: true });
          engine.write(tile, extras, place);
        }
      }
    };
  }

  get #result(): Pick<Target, 'rows' | 'columns'> {
    const { M, N, Kc } = this.#org;
    return { rows: M, columns: Kc || N };
  }

  #current(call: string): Pass & { tile: Tile } {
    const { core } = this.blockFor(call);
    if (this.#pass?.tile) return this.#pass as Pass & { tile: Tile };
    throw core.fault('matmul-set-up', `${call} finds no tile. Call Iterate first, after SetTensorA and SetTensorB.`);
  }

  #job(call: string): Job {
    const { core, seat } = this.blockFor(call);
    const { M, N, Ka, Kb } = this.#org;
    const of = (side: Side, rows: number, columns: number): Operand => {
      const given = this.#operands[side];
      if (!given) throw core.fault('matmul-set-up', `${call} has no ${side.toUpperCase()}. Call SetTensor${side.toUpperCase()} first.`);
      return given.isTransposed ? { ...given, rows: columns, columns: rows } : { ...given, rows, columns };
    };
    if (this.types.a.format === 'VECTOR' && this.#shape.m !== 1)
      throw core.fault('matmul-set-up', `A is a VECTOR, which has one row, and this core's m is ${this.#shape.m}. Use ND.`);
    return { ...this.#shape, a: of('a', M, Ka), b: of('b', Kb, N), asker: seat.blockIdx };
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
    this.blockFor(call);
    if (needsScale(this.types)) this.#extras = { ...this.#extras, scale: scale() };
  }

  #setOperand(side: Side, given: AnyTensor, transposed: boolean): void {
    const [call, type] = [`SetTensor${side.toUpperCase()}`, this.types[side]];
    const block = this.blockFor(call);
    this.checkTensor(call, given, type.dtype);
    const [found, declared] = [LocalTensor.is(given) ? given.space : 'GM', isInL1(type) ? 'L1' : isInUb(type) ? 'UB' : 'GM'];
    // An input from UB passes through global memory, so an object that expects one takes either.
    if (found !== declared && !(found === 'GM' && declared === 'UB'))
      throw block.core.fault('wrong-memory', `${call} is given a tensor in ${found}, and its MatmulType says ${type.position}.`);
    const isTransposed = checkSwitch(transposed, `${call}'s second argument`);
    checkTranspose(block, this.types, this.#owner!.host, side, isTransposed);
    this.#operands[side] = { tensor: this.#input(call, given, type.dtype), isTransposed };
    this.restart();
  }
}
