import { onTestFinished } from 'vitest';
import { LIMITS } from '../../src/limits.ts';

/**
 * Lowers limits until the test ends, where reaching the real ones would take seconds. It is not for a limit that goes
 * into a compiled module, such as its stack, since modules are cached between runs.
 */
export function lowerLimits(lowered) {
  const before = { ...LIMITS };
  Object.assign(LIMITS, lowered);
  onTestFinished(() => void Object.assign(LIMITS, before));
}
