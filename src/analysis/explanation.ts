import type { DType } from '../numeric/dtype.ts';

/** One instruction's part in making an element. */
export interface Step {
  instruction: string;
  dtype: DType;
  /** What the instruction wrote, after rounding. */
  value: number;
  /** What float64 would have had here, had every earlier step been in float64 too. */
  ideal: number;
  /** The rounded values that it read, a scalar operand last. A reduction lists its first few. */
  operands: { value: number; dtype: DType }[];
  /** How many values it read. */
  operandCount: number;
  /** This step's own error: `value` against float64 on the same rounded operands, in ULP. */
  ulp: number;
  /**
   * How far the element moves, in its own ULP, when this step is made exact and the others keep their errors. Absent
   * where the step is exact, or was not replayed by itself.
   */
  cost?: number;
  /** The same for the rounding of the step's scalar operand. */
  scalarCost?: number;
  /** How many like steps of a long calculation this one stands for. It shows the last of them. */
  count: number;
  core: number;
  line?: number;
  /** The source file of `line`. Absent for the notebook itself. */
  file?: string;
  /** The library call that it belongs to, such as Gelu. */
  call?: string;
  /** Set where the walk back ends early, at a scalar store or at uninitialised memory. */
  note?: string;
}

/** What went wrong at one step. */
export type StepCause =
  | 'rounding'
  | 'estimate'
  | 'cancellation'
  | 'stalled sum'
  | 'overflow'
  | 'underflow'
  | 'division by zero'
  | 'invalid operation'
  | 'non-finite input'
  | 'uninitialised';

/** Why the kernel's steps miss the reference even when they are exact. */
export type GapCause =
  'different calculation' | 'quantisation' | 'rounded inputs' | 'rounded reference' | 'untraced step';

export interface Explanation {
  /** In the order in which they ran. The last one's value is the element. */
  steps: Step[];
  /** The step that cost the result most, or at which its NaN or infinity starts. Absent when no step is at fault. */
  worst?: {
    /** Index into `steps`. */
    step: number;
    cause: StepCause;
    /** What the step did, with the numbers. */
    message: string;
  };
  /** The main cause of the element's error. */
  cause: StepCause | GapCause | 'unwritten' | 'none';
  /** The whole finding in words, with a line for each cause. */
  summary: string;
}
