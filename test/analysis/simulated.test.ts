// The displays on the simulators' own runs.
import { compare, empty, explain, linspace, show, tensor, timeline, zeros } from 'kernelscope';
import { Add, elementwise, Gelu } from 'kernelscope/ascendc';
import { blockIdx, launch, threadIdx } from 'kernelscope/cuda';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { Detail, Display, displayText } from '../../src/analysis/display.ts';
import { displayed } from './runs.ts';

const gelu = (x, numBlocks, modes = {}) =>
  elementwise({ device: 'atlas-a2', numBlocks }, [x], (dst, src, count) => Gelu(dst, src, count, modes));
const boundOf = (run) => v.parse(Display, displayed(() => timeline(run)).display).runs[0].bound;

test('an Add on 48 cores is bound by memory', () => {
  const x = zeros(48 * 8 * 4096, 'float16');
  expect(boundOf(elementwise({ device: 'atlas-a2', numBlocks: 48 }, [x, x], Add))).toBe('memory');
});

test('Gelu on 4 cores is bound by compute', () => {
  expect(boundOf(gelu(linspace(-6, 6, 131072, 'float16'), 4))).toBe('compute');
});

test("one core's wrong share is named as such", () => {
  const run = gelu(linspace(1, 6, 4 * 4096, 'float16'), 4);
  const expected = run.output.map((value, i) => (i >= 3 * 4096 ? 0 : value));
  expect(displayed(() => compare(run, expected)).display.mismatches).toMatch(/: all of core 3's share\.$/);
});

test("a GPU's shares and totals speak of SMs", () => {
  const fill = (out) => out.set(blockIdx.x * 32 + threadIdx.x, 1);
  const run = launch({ device: 'a100', grid: 4, block: 32 }, fill, empty(128, 'float32'));
  const wrongAt = (isWrong) => {
    const expected = run.output.map((_, i) => (isWrong(i) ? 0 : 1));
    return displayed(() => compare(run, expected)).display.mismatches;
  };
  expect(wrongAt((i) => i >= 96)).toMatch(/: all of SM 3's share\.$/);
  expect(wrongAt((i) => i >= 64)).toMatch(/: all of the shares of SMs 2 and 3\.$/);
  expect(wrongAt((i) => i % 32 === 31)).toMatch(/: the last element of each SM's share\.$/);
  expect(displayText(v.parse(Display, displayed(() => show(run)).display))).toMatch(/modelled on 4 SMs/);
});

test('a click on an element gives the steps of explain, whose text marks the worst', () => {
  const run = gelu(tensor([1, 8], 'float16'), 1, { highPerformance: true });
  const clicked = displayed(() => compare(run, run)).ask({ kind: 'element', index: 1 });
  const { result, display } = displayed(() => explain(run, 1));
  expect(v.parse(Detail, clicked).explanation).toEqual(result);
  expect(displayText(v.parse(Display, display))).toMatch(/^ +> +Reciprocal +1 +0\.998 /m);
  expect(() => explain(run, 2)).toThrow(/index must be from 0 to 1/);
  expect(() => explain(run.output, 0)).toThrow(/must be a Run/);
});
