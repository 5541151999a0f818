import { LIMITS } from '../limits.ts';
import type { Tensor } from '../numeric/tensor.ts';
import { type Diagnostic } from './diagnostic.ts';
import { keepFindings } from './fault.ts';
import { Findings } from './findings.ts';
import { Flags } from './flags.ts';
import type { Instruction } from './instruction.ts';
import { launching } from './kernel.ts';
import { Budget, Memory, type MemoryInfo } from './memory.ts';
import type { CoreKind, Model } from './model.ts';
import { collectOutputs, type Argument } from './outputs.ts';
import type { Announcements } from './polling.ts';
import { createRun, type Run } from './run.ts';
import { runPrograms, type Program } from './runner.ts';
import type { Schedule } from './scheduler.ts';
import type { Timeline } from './timeline.ts';
import { timeTrace } from './timing.ts';
import { Trace } from './trace.ts';
import { Transfers } from './transfers.ts';

export interface MachineOptions {
  /** By default true. Without values, instructions are only timed. */
  readonly computesValues?: boolean;
  readonly cores?: Timeline['cores'];
}

/** One launch: its memories, its trace and its findings. Execute first, then schedule. */
export class Machine {
  readonly model: Model;
  /** The kind of each core, by id. */
  readonly kinds: readonly CoreKind[];
  readonly computesValues: boolean;
  /** Without values: the memories that instructions would have written. */
  readonly outdated: Set<Memory> = new Set();
  readonly trace: Trace;
  readonly flags: Flags = new Flags();
  readonly findings: Findings = new Findings();
  /** The target's own counts. They become the Run's. */
  readonly counters: Record<string, number>;
  /** By agent: a race on a value that its scalar code read. */
  readonly racyLoads: Map<number, Diagnostic> = new Map();
  /** The target's checks of the whole launch, run when every kernel has ended and its events have their times. */
  readonly atEnd: ((times: Schedule) => void)[] = [];
  /** Set by a front end whose kernel may poll, before any core starts. */
  announcements: Announcements | undefined;
  /** Set by a front end whose scalar code is no JavaScript, and so keeps 64-bit integers exact. */
  isCompiled: boolean = false;
  readonly #names: Timeline['cores'];
  readonly #budget = new Budget();
  readonly #memories: Memory[] = [];
  /** Each is asked for when the kernel has ended. */
  readonly #arguments: (() => Argument)[] = [];
  #instructions: Instruction[] | undefined = [];

  constructor(
    model: Model,
    kinds: readonly CoreKind[],
    counters: Record<string, number>,
    { computesValues = true, cores }: MachineOptions = {},
  ) {
    this.computesValues = computesValues;
    this.#names = this.findings.cores = cores;
    this.model = model;
    this.kinds = kinds;
    this.trace = new Trace(kinds.length, model.pipes.length);
    if (!computesValues) this.trace.limit = LIMITS.timedEvents;
    if (model.cache) this.trace.transfers = new Transfers(counters);
    this.counters = counters;
  }

  memory(info: MemoryInfo): Memory {
    const memory = new Memory(info, this.#budget, true);
    this.#memories.push(memory);
    return memory;
  }

  /**
   * Copies a tensor argument to the device. Outputs come in the order of these calls. Of several memories, each gets a
   * copy, and the output is the first that was written.
   */
  place(name: string, tensor: Tensor, memory: Memory | readonly Memory[], address: number): void {
    const memories = [memory].flat();
    for (const copy of memories) copy.place(address, tensor);
    this.addArgument(() => ({ name, tensor, memories, address }));
  }

  /** For memory that the target has filled itself, and can describe only once the kernel has ended. */
  addArgument(atEnd: () => Argument): void {
    this.#arguments.push(atEnd);
  }

  keep(instruction: Instruction): void {
    if (this.#instructions && this.#instructions.push(instruction) > LIMITS.recordedInstructions) {
      this.#instructions = undefined;
    }
  }

  /** Runs `count` programs, each made when its turn first comes. */
  run(count: number, programAt: (index: number) => Program): Run {
    try {
      launching(() => runPrograms(this, count, programAt));
      return this.#finish();
    } catch (error) {
      keepFindings(error, this.findings);
      throw error;
    } finally {
      for (const memory of this.#memories) memory.release();
    }
  }

  #finish(): Run {
    const outputs = collectOutputs(this.computesValues ? this.#arguments.map((atEnd) => atEnd()) : [], this.findings);
    const { cores, cycles, details, times } = timeTrace(this.trace, this.model, this.kinds, this.#names);
    for (const check of this.atEnd) check(times);
    const diagnostics = this.findings.list();
    return createRun(
      { outputs: outputs.map(({ tensor }) => tensor), cycles, cores, counters: this.counters, diagnostics },
      {
        ...details,
        isTimeOnly: !this.computesValues,
        shares: outputs.map(({ shares }) => shares),
        recording: { instructions: this.#instructions, outputs: outputs.map(({ view }) => view) },
      },
    );
  }
}
