import { expect, it } from 'vitest';
import { explain, full, uniform } from '../../../../src/api/index.ts';
import { evaluate, tbe, te } from '../../../../src/api/tbe.ts';
import { lines, run } from '../../../notebook/run.ts';
import { softmax } from './agree.ts';

const { dsl } = tbe;
const [on310, on910] = [{ device: 'ascend-310' }, { device: 'ascend-910' }];
const IMPORTS =
  "import { explain, full, show, tensor, timeline } from 'kernelscope'; import { evaluate, tbe, te, tvm } from 'kernelscope/tbe';";
const chain = (x) => dsl.vexp(dsl.vmuls(dsl.vadds(dsl.vabs(x), 1), -0.5));

it.each([
  [on310, 2],
  [on910, 32],
])('a chain far larger than UB uses every core of %j, and moves only its input and output', (options, cores) => {
  const result = evaluate(options, [full(2 ** 21, 1, 'float16')], chain);
  expect(result.cores.length).toBe(cores);
  expect([result.counters.bytesIn, result.counters.bytesOut]).toEqual([2 ** 22, 2 ** 22]);
  const { cycles, busy } = result.cores[0];
  // With one buffer the three would take turns, and add up to the whole time after the launch.
  const launch = (1.25 + 0.04 * cores) * (result.cycles / result.microseconds);
  expect(busy.MTE2 + busy.V + busy.MTE3).toBeGreaterThan(1.4 * (cycles - launch));
});

it('a small tensor stays on one core', () => {
  expect(evaluate(on910, [full(100, 1, 'float16')], chain).cores.length).toBe(1);
});

it('a diamond is worked out once, for two outputs', () => {
  const { counters } = evaluate(on910, [full(64, 1, 'float16')], (x) => {
    const shared = dsl.vexp(x);
    return [dsl.vadd(shared, dsl.vabs(shared)), dsl.vmuls(shared, 2)];
  });
  expect(counters).toMatchObject({ vectorInstructions: 4, bytesIn: 128 });
});

it('a chain deeper than the call stack runs', () => {
  const { output } = evaluate(on910, [full(1, 0, 'float32')], (x) => {
    for (let i = 0; i < 20000; i++) x = dsl.vadds(x, 1);
    return x;
  });
  expect(output.toArray()).toEqual([20000]);
});

it('work grows in step with the layers of a graph whose reductions need passes of their own', () => {
  const [few, many] = [4, 16].map((layers) =>
    evaluate(on910, [full([1, 30000], 1, 'float32')], (x) => {
      for (let i = 0; i < layers; i++) x = dsl.vadd(x, softmax(dsl, x));
      return x;
    }),
  );
  expect(many.counters.vectorInstructions).toBeLessThan(6 * few.counters.vectorInstructions);
});

it('a graph with more live tensors than UB has blocks is refused', () => {
  const wide = (x) => Array.from({ length: 5000 }, (_, i) => dsl.vadds(x, i));
  expect(() => evaluate(on910, [full(8, 1, 'float32')], wide)).toThrow('more tensors at once than the 256 KiB of UB');
});

it.each([
  ['rows off the block boundary', [700, 37], (x) => softmax(dsl, x)],
  ['a reduction in several passes', [12000, 3], (x) => dsl.reduce_sum(x, 0)],
  [
    'segments',
    [50, 3],
    (x) =>
      te.lang.cce.unsorted_segment_mean(
        x,
        Array.from({ length: 50 }, (_, i) => (7 * i) % 11),
        11,
      ),
  ],
])('explain follows a flat index through %s', (_, shape, graph) => {
  const result = evaluate(on910, [uniform(shape, 'float32')], graph);
  const values = result.output.toArray();
  for (const index of [0, values.length >> 1, values.length - 1]) {
    const { value, ideal } = explain(result, index).steps.at(-1);
    expect(value).toBe(values[index]);
    expect(ideal / value).toBeCloseTo(1, 5);
  }
});

it('instructions, warnings and refusals carry the line of their call', async () => {
  const result = await run(
    lines(
      IMPORTS,
      "const x = tvm.placeholder([4], { dtype: 'float32' });",
      'const log = tbe.dsl.vlog(x);',
      'const inverse = tbe.dsl.vrec(log);',
      "const kernel = tbe.dsl.build(tbe.dsl.auto_schedule(inverse), { name: 'k', tensor_list: [x, inverse] });",
      "const done = kernel.run({ device: 'ascend-910' }, tensor([2, 1, 3, 4], 'float32'));",
      'console.log(explain(done, 0).steps.filter((step) => step.call).map((step) => step.call + step.line).join());',
      "kernel.run({ device: 'ascend-310' }, full(4, 2, 'float32'));",
    ),
  );
  expect(result.logs).toEqual(['vlog3,vrec4']);
  expect(result.diagnostics).toMatchObject([{ severity: 'warning', line: 4 }]);
  expect(result.error).toMatchObject({ name: 'DeviceError', line: 3 });
});

const blocksOf = async (...source) => (await run(lines(IMPORTS, ...source))).of('display')[0].display.entries[0].blocks;

it("show draws a schedule's calls, and each chip's split or its refusal", async () => {
  const [graph] = await blocksOf(
    "const x = tvm.placeholder([2, 100000], { name: 'x', dtype: 'float32' });",
    'show(tbe.dsl.auto_schedule(tbe.dsl.reduce_sum(tbe.dsl.vexp(x), 1)));',
  );
  expect(graph.nodes).toMatchObject([
    { label: 'x', role: 'input', inputs: [], line: 2 },
    { label: 'vexp', role: 'operation', inputs: [0], stage: 0, line: 3 },
    { label: 'reduce_sum (axis 1)', role: 'output', inputs: [1], stage: 1, shape: [2] },
  ]);
  expect(graph.plan.rows.map((row) => row.slice(0, 3))).toEqual([
    ['ascend-310', '', expect.stringContaining('Refused: vexp takes only float16')],
    ['ascend-910', '1', 'partial reduce_sum'],
    ['ascend-910', '2', 'reduce_sum'],
  ]);
});

it("show draws a run's rows and segments with their values", async () => {
  const blocks = await blocksOf(
    "const x = tensor([[1, 2], [3, 4], [5, 6], [7, 8]], 'float16');",
    "show(evaluate({ device: 'ascend-310' }, [x], (t) => te.lang.cce.unsorted_segment_sum(t, [2, -1, 0, 2], 3)));",
  );
  expect(blocks.filter(({ kind }) => kind === 'segments')).toMatchObject([
    {
      rows: [{ segment: 2, text: '[1, 2]' }, { segment: -1 }, { segment: 0 }, { segment: 2, text: '[7, 8]' }],
      segments: [
        { id: 0, rows: 1, text: '[5, 6]' },
        { id: 1, rows: 0, text: '[0, 0]' },
        { id: 2, rows: 2, text: '[8, 10]' },
      ],
    },
  ]);
});
