// The Matmul object of code that runs on the cube core itself.
import { onLine, type Site } from '../../../machine/site.ts';
import { checkChoice, describe } from '../../../numeric/arguments.ts';
import type { GlobalTensor } from '../ascendc/global-tensor.ts';
import { LocalTensor } from '../ascendc/local-tensor.ts';
import { TPipe } from '../ascendc/pipe.ts';
import { currentBlock, type Block } from '../block.ts';
import { checkSpace } from '../cube/operands.ts';
import { SetHF32Mode, SetHF32TransMode } from '../cube/settings.ts';
import { perCore } from '../per-core.ts';
import { MatmulBase, type Work } from './base.ts';
import { reportSetUp } from './checks.ts';
import { Engine } from './engine.ts';
import type { TCubeTiling } from './tiling.ts';
import { checkSwitch, sumTypeOf } from './types.ts';

/** The object that has computed and not yet called End, and where. */
const unended = perCore((): { user?: object; site?: Site } => ({}));

/** @internal Runs one call's work as a span on the timeline. */
export function perform(engine: Engine, call: string, work: Work): void {
  const { core } = engine.block;
  const entered = core.enter(call);
  try {
    work(engine);
  } finally {
    core.leave(entered);
  }
}

/** @internal A core's objects must take turns. After a call that `needsEnd`, only End passes the turn on. */
export function noteTurn(block: Block, user: object, call: string, needsEnd: boolean): void {
  const open = unended(block);
  if (call === 'SetHF32' || (call === 'End' && open.user !== user)) return;
  const { user: other, site } = open;
  if (other && other !== user)
    reportSetUp(
      block,
      'End',
      () => `${call} needs the buffers that another Matmul has used${onLine(site!)}. Call that one's End first.`,
    );
  [open.user, open.site] = [needsEnd ? user : undefined, block.core.site];
}

/** @internal Runs one call's work for code on the cube core. */
export function performHere(engine: Engine, call: string, work: Work): void {
  noteTurn(engine.block, engine, call, call !== 'End');
  perform(engine, call, work);
}

/** @internal */
export function setHf32(enable: boolean, transMode: number): void {
  SetHF32Mode(checkSwitch(enable, "SetHF32's first argument"));
  SetHF32TransMode(checkChoice(transMode, "SetHF32's transMode", [0, 1]) === 1);
}

/** @internal */
export function refuseUb({ core }: Block, call: string): never {
  const fix = "Use global memory, or let the vector cores call a Matmul in a kernel of type 'mix(1,2)'.";
  throw core.fault('wrong-memory', `${call} on ${core.label} is given a tensor in UB, which a cube core lacks. ${fix}`);
}

/**
 * A Matmul that the cube core runs for itself, as `Matmul` is under C++'s ASCENDC_CUBE_ONLY. None of its calls waits for
 * another core. In a mixed kernel, use it under `if (ASCEND_IS_AIC())`, and tell the vector cores by cross-core flags.
 */
export class MatmulImpl extends MatmulBase {
  #engine: Engine | undefined;
  #batch = { a: 1, b: 1 };

  /** Checks the tiling, and takes the buffers in L1 from the kernel's TPipe. */
  Init(tiling: TCubeTiling, pipe?: TPipe): void {
    const block = currentBlock('Init');
    if (pipe !== undefined && !(pipe instanceof TPipe))
      throw block.core.fault('bad-arguments', `Init takes the tiling and then a TPipe, not ${describe(pipe)}.`);
    this.setUp(block, tiling);
    if (this.#engine?.block === block) this.End();
    this.#engine = block.runs('cube', 'MatmulImpl') ? new Engine(block, this.plan) : undefined;
  }

  /**
   * Computes the next base tile in L0C, and says whether there was one. With `enPartialSum` it adds to the tile before.
   * With `sums`, a tensor in CO1, the tile goes there, and the kernel calls Fixpipe itself.
   */
  Iterate(enPartialSum: boolean = false, sums?: LocalTensor): boolean {
    if (sums)
      checkSpace(
        this.blockFor('Iterate'),
        'Iterate',
        'sums',
        this.checkTensor('Iterate', sums, sumTypeOf(this.types.a.dtype)),
        'L0C',
      );
    const work = this.computeNext(enPartialSum, sums);
    if (work) this.#run('Iterate', work);
    return !!work && !!this.#engine;
  }

  /** Writes that tile to its place in C, or packed at `c`'s start if sequential. `enAtomic` 1, 2 and 3 are add, max and min. */
  GetTensorC(c: GlobalTensor, enAtomic: number = 0, enSequentialWrite: boolean = false): void {
    if (!this.#isOnCube('GetTensorC', c)) return;
    this.#run('GetTensorC', this.writeCurrent(this.target('GetTensorC', c, enAtomic, enSequentialWrite)).work);
  }

  /** Computes and writes every tile of this core's share. `c` starts at the share's first element. */
  IterateAll(c: GlobalTensor, enAtomic: number = 0, enSequentialWrite: boolean = false): void {
    if (!this.#isOnCube('IterateAll', c)) return;
    this.#run('IterateAll', this.computeAll('IterateAll', this.target('IterateAll', c, enAtomic, enSequentialWrite)));
  }

  /** How many matrices of A, and of B, IterateBatch takes. */
  SetBatchNum(batchA: number, batchB: number): void {
    this.#batch = { a: batchA, b: batchB };
  }

  /** Computes a batch of products. The MatmulTypes' layouts say where each matrix lies, unless a stride does. */
  IterateBatch(
    c: GlobalTensor,
    enPartialSum: boolean = false,
    enAtomic: number = 0,
    enSequentialWrite: boolean = false,
    strideA: number = 0,
    strideB: number = 0,
  ): void {
    if (!this.#isOnCube('IterateBatch', c)) return;
    this.refusePartialBatch(enPartialSum);
    const target = this.target('IterateBatch', c, enAtomic, enSequentialWrite);
    this.#run('IterateBatch', this.computeBatch('IterateBatch', target, { ...this.#batch, strideA, strideB }));
  }

  /** Rounds float32 inputs to HF32, for twice the speed. Ties go to even with `transMode` 0. */
  SetHF32(enable: boolean = false, transMode: number = 0): void {
    this.blockFor('SetHF32');
    this.#run('SetHF32', () => setHf32(enable, transMode));
  }

  /** Frees the buffers. It must come before another Matmul computes. */
  End(): void {
    this.blockFor('End');
    this.restart();
    this.#run('End', (engine) => engine.release());
  }

  /** @internal */
  protected reachable(call: string, tensor: LocalTensor): LocalTensor {
    return tensor.space === 'UB' && this.#engine ? refuseUb(this.#engine.block, call) : tensor;
  }

  #isOnCube(call: string, c: unknown): boolean {
    const block = this.blockFor(call);
    return !!this.#engine && (!LocalTensor.is(c) || refuseUb(block, call));
  }

  #run(call: string, work: Work): void {
    if (this.#engine) performHere(this.#engine, call, work);
  }
}
