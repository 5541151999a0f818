import fc from 'fast-check';
import { linspace } from 'kernelscope';
import { atan2f, map, sincosf } from 'kernelscope/kml';
import { expect, it } from 'vitest';

it('gives every element of every output, however the cores and their batches cut the shape', () => {
  const upTo = (max) => fc.integer({ min: 1, max });
  const dtypes = fc.constantFrom('float16', 'float32', 'float64', 'int32');
  const builds = fc.constantFrom('fast', 'precise');
  const property = fc.property(upTo(9), upTo(150), upTo(48), dtypes, builds, (rows, columns, cores, dtype, build) => {
    const size = rows * columns;
    const x = linspace(-900, 1000, size, dtype).reshape([rows, columns]);
    const y = linspace(3, 70, size, 'float32').reshape([rows, columns]);
    const run = map({ device: 'kunpeng-920', cores, build }, [x, y], (a, b) => [...sincosf(a), atan2f(a, b)]);
    const [xs, ys] = [x.toArray().map(Math.fround), y.toArray()];
    [Math.sin, Math.cos, Math.atan2].forEach((f, nth) => {
      const values = run.outputs[nth].toArray();
      const isClose = (a, i) => Math.abs(values[i] - f(a, ys[i])) <= 4 * 2 ** -23 * Math.abs(f(a, ys[i]));
      expect(run.outputs[nth].shape).toEqual([rows, columns]);
      expect(xs.filter((a, i) => !isClose(a, i))).toEqual([]);
    });
    expect(run.counters).toMatchObject({ calls: 2 * size, loadsAndStores: 5 * size });
    expect(run.cores).toHaveLength(Math.min(cores, size));
  });
  fc.assert(property, { numRuns: 40 });
});
