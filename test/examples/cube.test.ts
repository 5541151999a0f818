// What the prose of the cube's notebooks says must stay true of what they show.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loadExample } from '../../src/examples/index.ts';
import { run } from '../notebook/run.ts';
import { shared, sharedPath } from '../shared.ts';

async function displaysOf(id, kind) {
  const { of } = await run(await loadExample(id));
  return of('display').flatMap(({ display }) => (display.kind === kind ? display : []));
}

const cyclesOf = ({ runs }) => runs.map(({ timeline }) => timeline.cycles);

it('each step of the tuned matmul gains at least a tenth', async () => {
  const [steps, large] = await displaysOf('matmul-steps', 'timeline');
  const cycles = cyclesOf(steps);
  expect(cycles.slice(1).map((now, i) => now < 0.9 * cycles[i])).toEqual([true, true, true]);
  expect(large.runs[0].isTimeOnly).toBe(true);
});

it('a flag for each tile shortens the wait of the vector cores', async () => {
  const [display] = await displaysOf('matmul-gelu', 'timeline');
  const [once, each] = display.runs.map(({ waits, timeline }) => waits[0].share * timeline.cycles);
  expect(each).toBeLessThan(once / 2);
  expect(cyclesOf(display)[1]).toBeLessThan(0.9 * cyclesOf(display)[0]);
  expect(display.runs.map(({ bound }) => bound)).not.toContain('uneven');
});

it('flash attention in half misses the budget, and float costs little more', async () => {
  const [{ rows }] = await displaysOf('flash-attention', 'tradeoff');
  expect(rows.map(({ comparison }) => comparison.passed)).toEqual([false, true]);
  expect(rows[1].cycles).toBeLessThan(1.2 * rows[0].cycles);
});

it.skipIf(!shared)('matmul-gelu.ts runs unchanged, with no finding', async () => {
  const { error, diagnostics, of } = await run(readFileSync(sharedPath('notebooks/matmul-gelu.ts'), 'utf8'));
  expect([error, diagnostics]).toEqual([undefined, []]);
  const [compared, timed] = of('display').map(({ display }) => display);
  expect(compared.comparison.passed).toBe(true);
  expect(timed.runs[0].verdict).toMatch(/^Bound by .* wait .* for the cube cores/);
});

it.each([
  ['matmul-gelu', 'yield* CrossCoreWaitFlag', 'CrossCoreWaitFlag'],
  ['matmul-library', 'yield* REGIST_MATMUL_OBJ', 'REGIST_MATMUL_OBJ'],
  ['matmul-library', 'yield* mm.IterateAll', 'mm.IterateAll'],
])('%s without the first word of `%s` is an error on that line', async (id, waiting, call) => {
  const source = await loadExample(id);
  const { error } = await run(source.replace(waiting, call));
  const line = 1 + source.split('\n').findIndex((text) => text.includes(waiting));
  expect(error).toMatchObject({ line, fault: { code: 'missing-yield' } });
});
