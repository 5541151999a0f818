import fc from 'fast-check';
import { expect, test } from 'vitest';
import { errorScale, partOf, valueScale } from '../../src/ui/displays/chart/scales.ts';
import { clampView, zoomView } from '../../src/ui/displays/timeline/view.ts';

const finite = fc.double({ noNaN: true, noDefaultInfinity: true });
const isOnAxis = (domain, at) => Math.abs(partOf({ domain }, at) - 0.5) <= 0.5 + 1e-9;

test('any finite values and their ticks lie on a value axis', () => {
  const property = fc.property(finite, finite, fc.constantFrom(0, 1e-300, 1), (a, b, knee) => {
    const { domain, place, ticks } = valueScale(Math.min(a, b), Math.max(a, b), { count: 5, knee, pad: 0.05 });
    expect([place(a), place(b), ...ticks.map(({ at }) => at)].filter((at) => !isOnAxis(domain, at))).toEqual([]);
    expect(ticks.length).toBeLessThan(20);
  });
  fc.assert(property, {
    seed: 1,
    numRuns: 500,
    examples: [
      [-1e308, 1e308, 0],
      [Number.MAX_VALUE, Number.MAX_VALUE, 0],
    ],
  });
});

test('any errors lie on an error axis, in their order', () => {
  const property = fc.property(fc.array(fc.double({ min: 0, noNaN: true })), fc.boolean(), (errors, isLog) => {
    const { domain, place, ticks } = errorScale(errors, isLog, 4);
    const places = errors.toSorted((a, b) => a - b).map(place);
    expect([...places, ...ticks.map(({ at }) => at)].filter((at) => !isOnAxis(domain, at))).toEqual([]);
    expect(places).toEqual(places.toSorted((a, b) => a - b));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('on a logarithmic axis, exact results and NaNs have labelled places of their own', () => {
  const { place, ticks } = errorScale([0, 1e-3, 1, Infinity], true, 4);
  expect(ticks.map(({ text }) => text)).toEqual(['0', '0.001', '0.01', '0.1', '1', 'NaN, ∞']);
  expect([0, 1e-3, 1, Infinity].map(place)).toEqual([0, 1, 4, 5].map((i) => ticks[i].at));
});

test('zooming a timeline keeps the time under the pointer, and never leaves the run', () => {
  expect(zoomView({ from: 10, to: 18 }, 0.5, 0.25)).toEqual({ from: 11, to: 15 });
  expect(clampView({ from: 18, to: 22 }, 20)).toEqual({ from: 16, to: 20 });
  expect(clampView({ from: -5, to: 50 }, 20)).toEqual({ from: 0, to: 20 });
});
