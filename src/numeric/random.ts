// Links must show the same numbers in every release and browser, so nothing here may change its results.
import { checkFinite, checkInteger, checkOptions } from './arguments.ts';
import { checkDType, isFloat, type DType } from './dtype.ts';
import { checkShape, type Shape } from './shape.ts';
import { loops } from './simd/module.ts';
import { Tensor } from './tensor.ts';

/** Fills an array with its next values: uniform in [0, 1) with 53 bits, from Chris Doty-Humphrey's sfc32. */
type Draw = (into: Float64Array) => void;

function generator(seed: number): Draw {
  checkInteger(seed, 'The seed', Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  const state = Int32Array.of(0, seed, Math.floor(seed / 2 ** 32), 1);
  const draw: Draw = (into) => {
    let a = state[0];
    let b = state[1];
    let c = state[2];
    let counter = state[3];
    // Each value takes two steps of the generator.
    for (let i = 0; i < into.length; i++) {
      const high = (a + b + counter) | 0;
      a = b ^ (b >>> 9);
      b = (c + (c << 3)) | 0;
      c = (((c << 21) | (c >>> 11)) + high) | 0;
      const low = (a + b + counter + 1) | 0;
      a = b ^ (b >>> 9);
      b = (c + (c << 3)) | 0;
      c = (((c << 21) | (c >>> 11)) + low) | 0;
      counter = (counter + 2) | 0;
      into[i] = ((high >>> 5) * 2 ** 26 + (low >>> 6)) / 2 ** 53;
    }
    state.set([a, b, c, counter]);
  };
  // The first twelve steps only mix the seed.
  draw(new Float64Array(6));
  return draw;
}

/** Fills `points` with pairs (u, v) inside the unit circle, and draws no more values than that takes. */
function drawInCircle(points: Float64Array, draw: Draw): void {
  for (let kept = 0; kept < points.length;) {
    draw(points.subarray(kept));
    for (let i = kept; i < points.length; i += 2) {
      const u = 2 * points[i] - 1;
      const v = 2 * points[i + 1] - 1;
      const square = u * u + v * v;
      points[kept] = u;
      points[kept + 1] = v;
      // The next point overwrites one that is refused. A branch here would be mispredicted for one point in five.
      kept += 2 * (Number(square < 1) & Number(square > 0));
    }
  }
}

/** Normally distributed values. Seeded (default 0): a link shows the same numbers to everyone, in every release. */
export function randn(
  shape: Shape,
  dtype: DType,
  options: { seed?: number; mean?: number; std?: number } = {},
): Tensor {
  const { seed = 0, mean = 0, std = 1 } = checkOptions(options, "randn's options", ['seed', 'mean', 'std']);
  checkFinite(mean, "randn's mean");
  if (checkFinite(std, "randn's std") < 0) throw new RangeError(`randn's std must be at least 0, but it is ${std}.`);
  const draw = generator(seed);
  // Math.log may differ between engines in its last bit; the module's does not.
  const { log } = loops();
  // Marsaglia's polar method gives two values for each point. Only the last block can have an odd length.
  return Tensor.buildInBlocks(checkDType(dtype), checkShape(shape), (block) => {
    const points = block.length % 2 === 0 ? block : new Float64Array(block.length + 1);
    drawInCircle(points, draw);
    for (let i = 0; i < points.length; i += 2) {
      const u = points[i];
      const v = points[i + 1];
      const square = u * u + v * v;
      const scale = Math.sqrt((-2 * log(square)) / square);
      points[i] = mean + std * (u * scale);
      points[i + 1] = mean + std * (v * scale);
    }
    if (points !== block) block.set(points.subarray(0, -1));
  });
}

/** Values spread evenly over [low, high), by default [0, 1), then rounded to `dtype` (down for integers). Seeded like `randn`. */
export function uniform(
  shape: Shape,
  dtype: DType,
  options: { seed?: number; low?: number; high?: number } = {},
): Tensor {
  const { seed = 0, low = 0, high = 1 } = checkOptions(options, "uniform's options", ['seed', 'low', 'high']);
  if (checkFinite(low, "uniform's low") > checkFinite(high, "uniform's high")) {
    throw new RangeError(`uniform's low (${low}) is above its high (${high}).`);
  }
  const draw = generator(seed);
  const isWhole = !isFloat(checkDType(dtype));
  return Tensor.buildInBlocks(dtype, checkShape(shape), (block) => {
    draw(block);
    for (let i = 0; i < block.length; i++) {
      const value = low + (high - low) * block[i];
      block[i] = isWhole ? Math.floor(value) : value;
    }
  });
}
