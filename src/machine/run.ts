import { describe } from '../numeric/arguments.ts';
import type { Tensor } from '../numeric/tensor.ts';
import { ambient } from './ambient.ts';
import type { Diagnostic } from './diagnostic.ts';
import type { Picture } from './picture.ts';
import type { DeviceCard } from './profile.ts';
import type { Recording } from './recording.ts';
import type { Site } from './site.ts';
import type { Timeline } from './timeline.ts';

/** What a launch gives back. */
export interface Run {
  readonly device: string;
  /** The tensor arguments that were `empty` or that the kernel wrote, in argument order. */
  readonly outputs: readonly Tensor[];
  /** `outputs[0]`. */
  readonly output: Tensor;
  /** Modelled time from launch until the last core ends. It may change as the model improves. */
  readonly cycles: number;
  /** `cycles` at the device's clock. */
  readonly microseconds: number;
  /** One entry for each core that worked, with busy cycles by pipe (Ascend: S, MTE2, V, MTE3). */
  readonly cores: readonly { id: number; cycles: number; busy: Record<string, number> }[];
  /** Counts that the target keeps, such as bytes moved and bank conflicts. */
  readonly counters: Record<string, number>;
  /** Faults that real hardware would pass over in silence. Empty for a correct kernel. */
  readonly diagnostics: readonly Diagnostic[];
}

/** @internal Output elements `start` to `end - 1` were last written by `core`. */
export interface Share {
  readonly start: number;
  readonly end: number;
  readonly core: number;
}

/** @internal What the displays know of a Run besides its public fields. */
export interface RunDetails {
  readonly card: DeviceCard;
  readonly clockMHz: number;
  readonly coreLabel: Timeline['coreLabel'];
  readonly cores?: Timeline['cores'];
  readonly pipes: Timeline['pipes'];
  /** The launch modelled the time alone. It has no outputs, and made no checks of races or uninitialised data. */
  readonly isTimeOnly?: boolean;
  /** Builds new arrays on each call, so the caller may transfer them. */
  timeline(): Timeline;
  /** For each output, who wrote what, ascending. */
  readonly shares?: readonly (readonly Share[])[];
  /** What `explain` walks through. Absent where kernels are scalar code. */
  readonly recording?: Recording;
  /** `counters` again, for each line that has any. Each site stands for a whole line. */
  readonly lineCounters?: readonly { readonly site: Site; readonly counters: Record<string, number> }[];
  /** What `show(run)` draws. */
  readonly pictures?: () => Picture[];
}

type Results = Pick<Run, 'outputs' | 'cycles' | 'cores' | 'counters' | 'diagnostics'>;

const DETAILS = new WeakMap<object, RunDetails>();

function assemble({ outputs, cycles, cores, counters, diagnostics }: Results, details: RunDetails): Run {
  const run = {
    device: details.card.id,
    outputs,
    cycles,
    microseconds: cycles / details.clockMHz,
    cores,
    counters,
    diagnostics,
  };
  DETAILS.set(run, details);
  return Object.defineProperty(run, 'output', {
    enumerable: outputs.length > 0,
    get(): Tensor {
      if (outputs.length > 0) return outputs[0];
      if (details.isTimeOnly)
        throw new RangeError(
          'This run has no output: it was launched with values: false, which models the time alone.',
        );
      throw new RangeError('This run has no output: the kernel wrote no tensor. Pass it empty(shape, dtype) to fill.');
    },
  }) as Run;
}

/** @internal Ends a launch, and tells the notebook of its diagnostics. */
export function createRun(results: Results, details: RunDetails): Run {
  for (const diagnostic of results.diagnostics) ambient.report?.(diagnostic);
  return assemble(results, details);
}

/** @internal The same launch with some results replaced, as when a wrapper trims padded outputs. Reports nothing. */
export function reviseRun(run: Run, results: Partial<Results>, details: Partial<RunDetails> = {}): Run {
  return assemble({ ...run, ...results }, { ...detailsOf(run), ...details });
}

/** @internal */
export function isRun(value: unknown): value is Run {
  return DETAILS.has(value as object);
}

/** @internal */
export function detailsOf(run: Run, what: string = 'The run'): RunDetails {
  const details = DETAILS.get(run);
  if (!details) throw new TypeError(`${what} must be a Run, as a launch returns it, but it is ${describe(run)}.`);
  return details;
}
