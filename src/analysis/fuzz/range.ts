import { checkInteger, checkOptions } from '../../numeric/arguments.ts';

/** @internal The multiples of `step` from `min` to `max`, both of which are such multiples. */
export interface Span {
  readonly min: number;
  readonly max: number;
  readonly step: number;
}

/** Whole numbers from `min` to `max`, for `fuzz`. */
export class IntegerRange {
  private readonly range: unknown;

  /** @internal */
  constructor(span: Span) {
    this.range = span;
  }

  /** @internal */
  get span(): Span {
    return this.range as Span;
  }
}

/** The difference of any two numbers up to this is exact. */
const LARGEST = 2 ** 52 - 1;

/** Whole numbers from `min` to `max`, both included, for `fuzz`. `multipleOf` keeps only its multiples. */
export function range(min: number, max: number, options: { multipleOf?: number } = {}): IntegerRange {
  checkInteger(min, "range's min", -LARGEST, LARGEST);
  checkInteger(max, "range's max", min, LARGEST);
  const { multipleOf = 1 } = checkOptions(options, "range's options", ['multipleOf']);
  const step = checkInteger(multipleOf, 'multipleOf', 1);
  // Adding 0 turns -0 into 0.
  const span = { min: Math.ceil(min / step) * step + 0, max: Math.floor(max / step) * step + 0, step };
  if (span.min > span.max) throw new RangeError(`There is no multiple of ${step} from ${min} to ${max}.`);
  return new IntegerRange(span);
}
