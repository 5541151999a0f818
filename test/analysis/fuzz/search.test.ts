// Which cases fuzz tries, and what it shrinks them to. A case fails by a rule, so the smallest is known by arithmetic.
import fc from 'fast-check';
import { fuzz, range, zeros } from 'kernelscope';
import { map } from 'kernelscope/kml';
import { describe, expect, it } from 'vitest';
import { LIMITS, LimitError } from '../../../src/limits.ts';

const run = map({ device: 'kunpeng-920', cores: 1 }, [zeros(1, 'float32')], (x) => x);

/** `rule` says whether a case fails, or gives the message to fail with. */
async function fuzzRule(parameters, rule, options) {
  const tried = [];
  const attempt = (values) => {
    tried.push(values);
    const fault = rule(values);
    if (fault) throw fault instanceof Error ? fault : new Error(fault === true ? 'broken' : fault);
    return { run };
  };
  const result = await fuzz(parameters, attempt, options);
  return { ...result, tried, smallest: result.failures.map((failure) => failure.parameters) };
}

const triedBy = async (parameters, options) => (await fuzzRule(parameters, () => false, options)).tried;
const sizesOf = async (span, options) => (await triedBy({ n: span }, options)).map(({ n }) => n);

describe('the cases', () => {
  it('are as many as were asked for, all different, inside the range, and smallest first', async () => {
    const whole = (most) => fc.integer({ min: -most, max: most });
    const ends = fc.tuple(fc.oneof(whole(50), whole(2 ** 40)), fc.oneof(fc.nat(300), fc.nat(2 ** 30)));
    const property = fc.asyncProperty(
      ends,
      fc.constantFrom(1, 3, 16),
      fc.integer({ min: 1, max: 80 }),
      fc.nat(),
      async ([min, length], multipleOf, cases, seed) => {
        const max = min + multipleOf + length;
        const sizes = await sizesOf(range(min, max, { multipleOf }), { cases, seed });
        const all = Math.floor(max / multipleOf) - Math.ceil(min / multipleOf) + 1;
        expect([sizes.length, new Set(sizes).size]).toEqual([Math.min(cases, all), Math.min(cases, all)]);
        expect(sizes.filter((n) => n < min || n > max || n % multipleOf !== 0 || Object.is(n, -0))).toEqual([]);
        expect(sizes.map(Math.abs)).toEqual(sizes.map(Math.abs).sort((a, b) => a - b));
      },
    );
    await fc.assert(property, { numRuns: 60 });
  });

  it('depend on the seed alone', async () => {
    const [first, again, other] = await Promise.all([0, 0, 1].map((seed) => sizesOf(range(1, 50_000), { seed })));
    expect(again).toEqual(first);
    expect(other.filter((n) => !first.includes(n)).length).toBeGreaterThan(50);
  });

  it('have both ends, and each power of two with its neighbours', async () => {
    const powers = Array.from({ length: 15 }, (_, i) => 2 << i).flatMap((power) => [power - 1, power, power + 1]);
    expect(await sizesOf(range(1, 50_000))).toEqual(expect.arrayContaining([1, 50_000, ...powers]));
  });

  it('have each value of a list, and the corners of the ranges', async () => {
    const names = Array.from({ length: 30 }, (_, i) => `name ${i}`);
    const tried = await triedBy({ m: range(1, 999), n: range(1, 777), name: names }, { cases: 40 });
    expect(new Set(tried.map(({ name }) => name))).toEqual(new Set(names));
    expect(tried.map(({ m, n }) => `${m} ${n}`)).toEqual(expect.arrayContaining(['1 1', '1 777', '999 1', '999 777']));
  });

  it('are all the combinations, where there are few', async () => {
    const tried = await triedBy({ n: range(1, 3), on: [false, true] });
    expect(tried).toEqual([1, 2, 3].flatMap((n) => [false, true].map((on) => ({ n, on }))));
  });
});

describe.each([0, 1, 2, 3, 4])('with seed %i, the smallest case is found for', (seed) => {
  it.each([
    ['a ragged tail', (n) => n % 16 !== 0 && n > 16, 17],
    ['a full last tile', (n) => n % 2048 === 0, 2048],
    ['one past a tile', (n) => n > 1 && n % 512 === 1, 513],
    ['one short of a warp', (n) => n % 32 === 31, 31],
    ['a tile that overflows a buffer', (n) => n * 8 > 196_608, 24_577],
    ['an even split over two cores, in blocks', (n) => n > 1024 && n % 32 === 0, 1056],
    ['an even split over 40 cores', (n) => n % 40 === 0, 40],
    ['an even split over 48 cores, in blocks', (n) => n % (48 * 16) === 0, 768],
    ['a core with nothing to do', (n) => n >= 8 && Math.ceil(n / 8) * 7 >= n, 9],
  ])('%s', async (_, breaks, n) => {
    expect((await fuzzRule({ n: range(1, 50_000) }, ({ n }) => breaks(n), { seed })).smallest).toEqual([{ n }]);
  });

  it('a fault that needs three parameters', async () => {
    const parameters = {
      m: range(1, 512),
      k: range(16, 512, { multipleOf: 16 }),
      dtype: ['a', 'b', 'c'],
      free: [7, 8],
    };
    const rule = ({ m, k, dtype }) => m > 100 && k > 64 && dtype !== 'a';
    expect((await fuzzRule(parameters, rule, { seed })).smallest).toEqual([{ m: 101, k: 80, dtype: 'b', free: 7 }]);
  });
});

describe('failures', () => {
  it('are shrunk kind by kind, though a small one lies in the way of a large one', async () => {
    const rule = ({ n }) => (n > 3000 ? `${n} is too long` : n % 8 !== 0 && `a tail of ${n % 8}`);
    const { failures, passed, cases } = await fuzzRule({ n: range(8, 9000) }, rule, { cases: 50 });
    expect({ passed, cases, failures }).toEqual({
      passed: false,
      cases: 50,
      failures: [
        { parameters: { n: 9 }, message: 'Error: a tail of 1' },
        { parameters: { n: 3001 }, message: 'Error: 3001 is too long' },
      ],
    });
  });

  it('shrink further with a later value of a list, where that allows it', async () => {
    const rule = ({ n, bytes }) => (n * bytes) % 4096 === 0;
    expect((await fuzzRule({ n: range(1, 9999), bytes: [1, 2, 4] }, rule)).smallest).toEqual([{ n: 1024, bytes: 4 }]);
  });

  it('shrink equal sizes together', async () => {
    const sizes = { m: range(1, 512), n: range(1, 512), k: range(1, 512) };
    expect((await fuzzRule(sizes, ({ m, n }) => m === n && m > 8)).smallest).toEqual([{ m: 9, n: 9, k: 1 }]);
  });

  it('shrink along a list of numbers by their size', async () => {
    expect((await fuzzRule({ n: [4096, 1000, 33, 1] }, ({ n }) => n > 1)).smallest).toEqual([{ n: 33 }]);
  });

  it('are one kind though their words quote a dtype or an address', async () => {
    const rule = ({ n, dtype }) => `bad ${dtype} at 0x${(n * 171).toString(16)}`;
    expect((await fuzzRule({ n: range(1, 99), dtype: ['float16', 'bfloat16', 'int8'] }, rule)).failures).toHaveLength(
      1,
    );
  });

  it('shrink towards 0 from below', async () => {
    expect((await fuzzRule({ n: range(-900, 900) }, ({ n }) => n < -70)).smallest).toEqual([{ n: -71 }]);
  });

  it('give back the very values that were listed', async () => {
    const options = [{ fast: false }, { fast: true }];
    expect((await fuzzRule({ options }, ({ options }) => options.fast)).smallest[0].options).toBe(options[1]);
  });
});

describe('limits', () => {
  const some = (count) => Array.from({ length: count }, (_, i) => i);
  const named = (count) => Object.fromEntries(some(count).map((i) => [`p${i}`, [0, 1]]));

  it.each([
    ['cases', LIMITS.fuzzCases, (count) => [{ n: range(1, 1e6) }, { cases: count }]],
    ['values in a list', LIMITS.fuzzChoices, (count) => [{ n: some(count) }, { cases: count }]],
    ['parameters', LIMITS.parameters, (count) => [named(count), { cases: count }]],
  ])('on %s', async (_, limit, call) => {
    expect(await triedBy(...call(limit))).toHaveLength(limit);
    await expect(triedBy(...call(limit + 1))).rejects.toThrow(`the limit is ${limit}`);
  });

  it('stop it once enough cases have gone past another limit, and such a case is not shrunk', async () => {
    const casesWith = async (slow) => {
      const rule = ({ n }) => n > 10 && n <= 10 + slow && new LimitError('too many events');
      const { cases, tried, smallest } = await fuzzRule({ n: range(1, 40) }, rule);
      return [cases, tried.length, smallest];
    };
    expect(await casesWith(LIMITS.fuzzOverLimit - 1)).toEqual([40, 40, [{ n: 11 }]]);
    expect(await casesWith(LIMITS.fuzzOverLimit)).toEqual([13, 13, [{ n: 11 }]]);
  });

  it('bound the runs that shrink one failure, and all of them', async () => {
    const parameters = Object.fromEntries(some(20).map((i) => [`p${i}`, range(1, 2 ** 40)]));
    const isLarge = (values) => Object.values(values).every((n) => n > 2 ** 39);
    const one = await fuzzRule(parameters, isLarge, { cases: 2 });
    expect(one.tried).toHaveLength(2 + LIMITS.fuzzShrinkRuns + 1);
    const inLetters = (values) => JSON.stringify(values).replace(/\d/g, (digit) => 'abcdefghij'[digit]);
    const { tried } = await fuzzRule(parameters, inLetters, { cases: 2 });
    expect(tried).toHaveLength(2 + LIMITS.fuzzFailures * LIMITS.fuzzShrinkRuns + LIMITS.fuzzFailures);
  });
});

describe('misuse is refused, and is no failure of a case', () => {
  const good = () => ({ run });

  it.each(
    [
      [() => range(5, 4), "range's max must be from 5"],
      [() => range(0.5, 4), "range's min must be an integer"],
      [() => range(1, 15, { multipleOf: 16 }), 'There is no multiple of 16 from 1 to 15.'],
      [() => range(1, 15, { step: 2 }), "Unknown name 'step'"],
      [() => fuzz(range(1, 4), good), 'fuzz takes parameters by name first'],
      [() => fuzz({}, good), 'fuzz takes parameters by name first'],
      [() => fuzz({ n: 4 }, good), "'n' needs a range(min, max) or an array of values to try, but it is 4"],
      [() => fuzz({ n: [] }, good), 'but it is an array of 0'],
      [() => fuzz({ n: [range(1, 4)] }, good), 'has a range inside an array'],
      [() => fuzz({ n: [1] }), "fuzz's second argument must be a function"],
      [() => fuzz({ n: [1] }, good, { cases: 0 }), "fuzz's cases must be at least 1"],
      [() => fuzz({ n: [1] }, good, { runs: 5 }), "Unknown name 'runs'"],
      [() => fuzz({ n: [1] }, good, { tolerance: { abs: 1 } }), "Unknown name 'abs'"],
      [
        () => fuzz({ n: [1] }, () => ({ run, golden: run.output }), { tolerance: { maxAbs: 0 } }),
        "returned 'golden' and no 'expected'",
      ],
      [() => fuzz({ n: [1] }, () => run), 'for n=1 it gave the Run itself'],
      [() => fuzz({ n: [1] }, () => {}), 'for n=1 it gave undefined'],
      [() => fuzz({ n: [1] }, () => ({ run: Promise.resolve(run) })), 'it gave a run that is a Promise'],
      [() => fuzz({ n: [1] }, () => ({ run, expected: [0] })), 'The expected value for n=1 must be a Tensor'],
    ].map(([call, message]) => [message, call]),
  )('%s', async (message, call) => {
    await expect((async () => call())()).rejects.toThrow(message);
  });

  it('even when only shrinking meets it', async () => {
    let calls = 0;
    const attempt = ({ n }) => (++calls > 2 ? undefined : n > 1 ? Promise.reject(new Error('broken')) : { run });
    await expect(fuzz({ n: range(1, 99) }, attempt, { cases: 2 })).rejects.toThrow('it gave undefined');
  });
});
