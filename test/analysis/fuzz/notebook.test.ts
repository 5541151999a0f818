// fuzz on real kernels, as a notebook meets it.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { displayJson, displayText } from '../../../src/analysis/display.ts';
import { failureIn } from '../../../src/cli/results.ts';
import { loadExample } from '../../../src/examples/index.ts';
import { LIMITS } from '../../../src/limits.ts';
import { run } from '../../notebook/run.ts';
import { shared, sharedPath } from '../../shared.ts';

const IMPORTS = `import { compare, empty, full, fuzz, linspace, load, randn, range, save, show, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc'; import * as cuda from 'kernelscope/cuda'; import * as kml from 'kernelscope/kml';
const copy = (x, f = (v) => v) => kml.map({ device: 'kunpeng-920', cores: 1 }, [x], f);`;

async function fuzzed(source, job) {
  const result = await run(source, job);
  const shown = result.of('display').filter(({ display }) => display.kind === 'fuzz');
  const reasons = result.events.flatMap((event) => failureIn(event, false)?.reason ?? []);
  return { ...result, reasons, shown, display: shown[0]?.display, id: shown[0]?.id };
}

/** The code starts on line 4. */
const notebook = (code) => fuzzed(`${IMPORTS}\n${code}`);
const labelsOf = ({ failures }) => failures.map(({ label }) => label);

afterEach(() => vi.restoreAllMocks());

describe('a kernel that drops a full last tile', async () => {
  const source = await loadExample('bug-some-lengths');

  it('fails at one tile of floats, with its finding and comparison, and fails the command line', async () => {
    const { display, reasons, diagnostics, detail, id } = await fuzzed(source);
    expect([labelsOf(display), reasons, diagnostics]).toEqual([['length=256, dtype=float32'], ['fuzz'], []]);
    const [{ findings, comparison, extent }] = display.failures;
    expect(findings.map(({ code }) => code)).toEqual(['unwritten-output']);
    expect(comparison).toMatchObject({ shape: [256], comparison: { exact: 0, passed: false } });
    expect(extent).toContain('always a multiple of 256');
    expect(detail(id, { kind: 'element', index: 255, failure: 0 }).element.index).toBe(255);

    const [lengths, dtypes] = display.parameters.map(({ numbers }) => numbers);
    expect([...display.outcomes]).toEqual([...lengths].map((n, i) => (n % [512, 256][dtypes[i]] === 0 ? 0 : -1)));
    expect(displayText(display)).toContain('smallest case found: length=256, dtype=float32');
    expect(displayJson(display)).toMatchObject({
      passed: false,
      cases: 200,
      failures: [{ parameters: { length: 256, dtype: 'float32' }, diagnostics: [{ code: 'unwritten-output' }] }],
    });

    const again = await run(source.replace(/await fuzz\([^]*/, display.failures[0].reproduction));
    expect(again.diagnostics).toEqual(findings);
  });

  it('says no more than that no case failed, once it is mended', async () => {
    const { display, reasons } = await fuzzed(source.replace('% tile;', '% tile || tile;'));
    expect([display.verdict, display.notes, reasons]).toEqual(['No failure in 200 cases.', [], []]);
  });
});

describe('on the other targets', () => {
  it('finds a CUDA thread past the end, on its line', async () => {
    const { display } = await notebook(`function fill(out) {
        out.set(cuda.blockIdx.x * 32 + cuda.threadIdx.x, 1); }
      const options = (n) => ({ device: 'a100', grid: Math.ceil(n / 32), block: 32 });
      await fuzz({ n: range(32, 999) }, ({ n }) => ({ run: cuda.launch(options(n), fill, empty(n, 'float32')) }));`);
    expect(display.failures).toMatchObject([
      { label: 'n=33', message: expect.stringMatching(/^out-of-bounds at line 5/) },
    ]);
  });

  it('passes a TBE graph and a DSP GRU', async () => {
    const { shown } =
      await notebook(`import { evaluate, tbe } from 'kernelscope/tbe'; import { gru } from 'kernelscope/dsp';
      import { reference } from 'kernelscope';
      await fuzz({ n: range(1, 3000) }, ({ n }) => {
        const x = randn(n, 'float16');
        return { run: evaluate({ device: 'ascend-310' }, [x], tbe.dsl.vabs), expected: x.map(Math.abs) };
      }, { cases: 20 });
      await fuzz({ B: range(1, 5), H: range(1, 9) }, ({ B, H }) => {
        const [x, r] = [randn([2, B, 3], 'float32'), (shape, seed) => randn(shape, 'float32', { seed, std: 0.1 })];
        const layers = [{ weightG: r([1, 3 * H, 3], 1), weightR: r([1, 3 * H, H], 2), inputBias: r([1, 3 * H], 3), stateBias: r([1, 3 * H], 4) }];
        return { run: gru({ device: 'mt7004', dtype: 'float32' }, x, layers), expected: reference.gru(x, layers).output };
      }, { cases: 10 });`);
    expect(shown.map(({ display }) => display.verdict)).toEqual(['No failure in 20 cases.', 'No failure in 10 cases.']);
  });
});

describe('values', () => {
  const offBy = (error, options = '{}') =>
    notebook(`const attempt = ({ n }) => ({ run: copy(full(n, 1, 'float32')), expected: full(n, n > 40 ? 1 + ${error} : 1, 'float64') });
      await fuzz({ n: range(1, 99) }, attempt, ${options});`);

  it('are held to a stated tolerance when none is given', async () => {
    const [near, far] = [await offBy(1e-5), await offBy(1e-3)];
    expect([labelsOf(near.display), labelsOf(far.display)]).toEqual([[], ['n=41']]);
    expect(near.display.tolerance).toBe('an rtol of 0.0001 and an atol of at most that, the default for float32');
  });

  it('that miss are reproduced by a fuzz of the one case', async () => {
    const [failure] = (await offBy(1e-5, '{ tolerance: { maxAbs: 1e-6 } }')).display.failures;
    expect(failure.message).toMatch(/^The output misses its tolerance.* Element 0 is 1, expected 1.00001\.$/);
    expect(failure.reproduction).toBe('await fuzz({ n: [41] }, attempt, { tolerance: { maxAbs: 0.000001 } });');
  });

  it('may have a tolerance for each case', async () => {
    const { display } = await notebook(`await fuzz({ n: range(1, 9) }, ({ n }) => ({ run: copy(full(n, 1, 'float32')),
      expected: full(n, 1.5, 'float32'), tolerance: n > 4 ? { maxAbs: 0 } : undefined }), { tolerance: { maxAbs: 1 } });`);
    expect([labelsOf(display), display.tolerance]).toEqual([['n=5'], 'absolute error ≤ 1; absolute error ≤ 0']);
  });

  it('that are all small do not pass as zeros by default', async () => {
    const { display } = await notebook(`await fuzz({ n: range(1, 99) }, ({ n }) =>
      ({ run: copy(zeros(n, 'float32')), expected: full(n, 1e-5, 'float32') }));`);
    expect(labelsOf(display)).toEqual(['n=16']);
  });

  it('that are all small but for an infinity do not either', async () => {
    const { display } =
      await notebook(`const x = full(32, 1e-5, 'float32').map((v, i) => (i ? v : Infinity)).astype('float32');
      await fuzz({ n: [32] }, () => ({ run: copy(x, (v) => (v === Infinity ? v : 0)), expected: x }));`);
    expect(labelsOf(display)).toEqual(['n=32']);
  });

  it('that are wrong and that are NaN are two failures', async () => {
    const { display } = await notebook(`await fuzz({ n: range(1, 99) }, ({ n }) =>
      ({ run: copy(zeros(n, 'float32'), () => (n > 50 ? NaN : n > 4 ? 1 : 0)), expected: zeros(n, 'float32') }));`);
    expect(labelsOf(display)).toEqual(['n=5', 'n=51']);
  });

  it('of the wrong shape fail', async () => {
    const { display } =
      await notebook(`await fuzz({ n: range(1, 99), mode: [{ fast: [1, 'a'] }], data: [zeros(1, 'int8')] },
      ({ n }) => ({ run: copy(zeros(Math.min(n, 20), 'float32')), expected: zeros(n, 'float32') }));`);
    expect(display.failures).toMatchObject([
      {
        message: expect.stringContaining('The output has shape [20], but the expected value has [21]'),
        reproduction: `await fuzz({ n: [21], mode: [{ fast: [1, 'a'] }], data: [/* value 1 of its list */ …] }, /* the same function */ …);`,
      },
    ]);
  });

  it('may be judged by a compare inside the function, which shows no display of its own', async () => {
    const { display, of } = await notebook(`await fuzz({ n: range(1, 999) }, ({ n }) => {
      const run = copy(linspace(1, n, n, 'float32'), (v) => [v, Math.min(v, 70)]);
      show(run); compare(run.outputs[1], run.output, { title: 'Second', tolerance: { maxAbs: 0 } });
      return { run, expected: linspace(1, n, n, 'float32') };
    }, { cases: ${LIMITS.displays + 1} });`);
    expect([of('display').length, display.notes]).toEqual([1, []]);
    expect(display.failures).toMatchObject([{ label: 'n=71', comparison: { title: 'Second' } }]);
  });
});

describe('it says what a pass does not cover', () => {
  const TIMED = `C.launch({ device: 'atlas-a2', numBlocks: 1, values: false }, () => {})`;

  it.each([
    ['{ run: copy(x) }', 'No values were compared in 3 cases'],
    ['{ run: copy(x), expect: x }', 'No values were compared in 3 cases'],
    ['{ run: copy(x, (v) => [v, 0]), expected: x }', 'Not every output was compared in 3 cases'],
    [
      '((run) => (compare(run, x, { tolerance: { maxAbs: 0 } }), { run, expected: x }))(copy(x, (v) => [v, 0]))',
      'Not every output was compared in 3 cases',
    ],
    ['{ run: copy(x, () => 0), expected: x.map(() => 1e-5), tolerance: { atol: 1e-3 } }', 'zeros would pass'],
    [`{ run: copy(zeros(1, 'float32')), expected: full(1, 1e-5, 'float32') }`, 'zeros would pass'],
    ['{ run: copy(x, () => NaN), expected: x.map(() => NaN) }', 'NaN on both sides in 3 cases'],
    [`{ run: ${TIMED} }`, 'No races or uninitialised data were looked for in 3 cases'],
  ])('for %s', async (returned, note) => {
    const { display } = await notebook(
      `const x = randn(64, 'float32'); await fuzz({ n: [1, 2, 3] }, () => (${returned}));`,
    );
    expect([display.verdict, display.notes.join(' ')]).toEqual([
      'No failure in 3 cases.',
      expect.stringContaining(note),
    ]);
  });

  it('but not that zeros would pass for infinities', async () => {
    const { display } = await notebook(`const x = full(64, Infinity, 'float32');
      await fuzz({ n: [1] }, () => ({ run: copy(x), expected: x }));`);
    expect([display.failures, display.notes]).toEqual([[], []]);
  });

  it('for values of a list that no case had', async () => {
    const { display } = await notebook(`const x = zeros(1, 'float32');
      await fuzz({ n: [1, 2, 3, 4, 5] }, () => ({ run: copy(x), expected: x }), { cases: 2 });`);
    expect(display.notes).toEqual(['No case had 3 values of n.']);
  });
});

describe('the function', () => {
  const DROPS_TAIL = `const tailOf = (n) => C.launch({ device: 'atlas-a2', numBlocks: 1 }, (x) => {
      const [pipe, buffer] = [new C.TPipe(), new C.TBuf(C.TPosition.VECCALC)];
      pipe.InitBuffer(buffer, 256); C.DataCopy(buffer.Get('float32'), x, n); }, zeros(32, 'float32'));`;

  it('may make several launches, and a fault in any fails the case', async () => {
    const { display } =
      await notebook(`const unwritten = () => C.launch({ device: 'atlas-a2', numBlocks: 1 }, () => {}, empty(8, 'float32'));
      await fuzz({ n: range(1, 30) }, ({ n }) => { if (n > 6) unwritten(); return { run: copy(zeros(n, 'float32')) }; });`);
    expect(display.failures).toMatchObject([{ label: 'n=7', findings: [{ code: 'unwritten-output' }] }]);
  });

  it('passes with a warning, which the notebook hears of once', async () => {
    const { display, diagnostics } = await notebook(
      `${DROPS_TAIL} await fuzz({ n: range(8, 32) }, ({ n }) => ({ run: tailOf(n) }));`,
    );
    expect(display.failures).toEqual([]);
    expect(diagnostics).toMatchObject([{ code: 'dropped-tail', message: expect.stringContaining('with n=9.') }]);
  });

  it('has its own errors shown on their lines', async () => {
    const { display } = await notebook(`await fuzz({ n: range(1, 30) }, ({ n }) => {
      const sizes = [[1], [2], [3]];
      const size = sizes[n].length;
      return { run: copy(zeros(size, 'float32')) }; });`);
    expect(display.failures).toMatchObject([{ label: 'n=3', thrown: { name: 'TypeError', line: 6 } }]);
  });

  it('saves files for one case only, however many cases there are', async () => {
    const { display, of } = await notebook(`await fuzz({ n: range(1, ${LIMITS.savedFiles + 1}) }, ({ n }) => {
      const x = randn(n, 'float32'); save('x.npy', x);
      return { run: copy(load('x.npy')), expected: x }; });`);
    expect([display.verdict, of('saved')]).toEqual([`No failure in ${LIMITS.savedFiles + 1} cases.`, []]);
  });

  it('is called out if its failure does not come again', async () => {
    const { display } = await notebook(`let calls = 0;
      await fuzz({ n: range(1, 9) }, () => { if (++calls === 4) throw new Error('once'); return { run: copy(zeros(1, 'float32')) }; });`);
    expect(display.failures[0].notes).toEqual([expect.stringContaining('did not fail this way when it ran again')]);
  });

  it.each([
    [LIMITS.fuzzFailures, []],
    [
      LIMITS.fuzzFailures + 1,
      [`Only the ${LIMITS.fuzzFailures} smallest of ${LIMITS.fuzzFailures + 1} failures are shown.`],
    ],
  ])('may fail in %i ways', async (ways, notes) => {
    const { display } = await notebook(`await fuzz({ n: range(1, ${ways}) }, ({ n }) => { throw 'x'.repeat(n); });`);
    expect([display.failures.length, display.notes]).toEqual([LIMITS.fuzzFailures, notes]);
  });
});

describe('in a notebook', () => {
  const FAILS = `fuzz({ n: range(1, 9) }, async ({ n }) => { await 0; throw new Error('no'); })`;

  it.each([
    ['as the last line', `${FAILS};`, ['fuzz']],
    ['before another display', `${FAILS};\nawait 0; show(1);`, ['fuzz', 'show']],
    ['twice at once', `await Promise.all([${FAILS}, ${FAILS}]); show(1);`, ['fuzz', 'fuzz', 'show']],
  ])('it is finished though it is not awaited %s', async (_, code, kinds) => {
    const { of, reasons } = await notebook(code);
    expect(of('display').map(({ display, line }) => [display.kind, display.kind !== 'fuzz' || line === 4])).toEqual(
      kinds.map((kind) => [kind, true]),
    );
    expect(reasons).toContain('fuzz');
  });

  it('its misuse is an error on its own line', async () => {
    const { error } = await notebook(
      `function attempt() {\n copy(zeros(1, 'float32')); }\nawait fuzz({ n: [1] }, attempt);`,
    );
    expect(error).toMatchObject({ name: 'TypeError', line: 6 });
  });

  it('one inside another fails, and does not hang', async () => {
    const { display } = await notebook(`await fuzz({ m: [1] }, async () => { await ${FAILS}; });`);
    expect(display.failures[0].message).toContain('while a case of another fuzz was running');
  });

  it('it reports its progress, with the map so far', async () => {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
    const { of } = await notebook(`await fuzz({ n: [1, 2, 3] }, () => ({ run: copy(zeros(1, 'float32')) }));`);
    const steps = of('progress').map(({ done, total, draft }) => [done, total, draft.outcomes.length, draft.isDraft]);
    expect(steps).toEqual([0, 1, 2].map((done) => [done, 3, done, true]));
  });
});

describe.skipIf(!shared)('the acceptance notebook', () => {
  function runOn(Project) {
    const names = readdirSync(sharedPath(`notebooks/${Project}`), { recursive: true }).map(
      (name) => `${Project}/${name}`,
    );
    const paths = names
      .map((name) => [name, sharedPath(`notebooks/${name}`)])
      .filter(([, path]) => statSync(path).isFile());
    const files = new Map(paths.map(([name, path]) => [name, readFileSync(path)]));
    return fuzzed(readFileSync(sharedPath('notebooks/operator.ts'), 'utf8'), { files, controls: { Project } });
  }

  it('finds no failure in softplus', async () => {
    const { display, reasons } = await runOn('softplus');
    expect([display.verdict, reasons]).toEqual(['No failure in 200 cases.', []]);
  });

  // Its second core gets nothing when the length splits evenly into 32-byte blocks, and two cores start at 1025.
  it('finds the first length that softplus-tail splits evenly', async () => {
    const { display, reasons } = await runOn('softplus-tail');
    expect([labelsOf(display), reasons]).toEqual([['length=1040, dtype=float32, beta=1'], ['fuzz']]);
    expect(displayText(display)).toMatch(/lastCoreLength +0\n/);
  });
});
