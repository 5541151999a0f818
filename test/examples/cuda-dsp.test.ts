// The CUDA and DSP notebooks keep their word: each fix that one offers, in its text or in a finding, really fixes it.
import { readFileSync } from 'node:fs';
import { gru } from 'kernelscope/dsp';
import { expect, it } from 'vitest';
import { failureIn } from '../../src/cli/results.ts';
import { loadExample } from '../../src/examples/index.ts';
import { detailsOf } from '../../src/machine/run.ts';
import { SliceKind } from '../../src/machine/timeline.ts';
import { run } from '../notebook/run.ts';
import { shared, sharedPath } from '../shared.ts';
import { modelOf } from '../targets/dsp/models.ts';

async function edited(id, edits) {
  let source = await loadExample(id);
  for (const [from, to] of edits) {
    expect(source).toContain(from);
    source = source.replace(from, to);
  }
  return run(source);
}

const messagesOf = ({ diagnostics, error }) => [...diagnostics, error].map((found) => found?.message).join('\n');

const BARRIER = [["'Barrier', false", "'Barrier', true"]];
const spare = (choice) => [["  'skip the load',\n);", `  '${choice}',\n);`]];
const ONE_BY_ONE = `const head = (4 - ((blockIdx.x * pitch) % 4)) % 4;
  const [x, y, z, w] = head > 0 ? [0, 1, 2, 3].map((i) => row.get(i)) : Object.values(row.as('float4').get(0));`;

// The notebook, edits that choose the fault, the advice, and edits that follow it.
it.each([
  ['bug-cuda-index-type', [], 'fits its type', [["cast('uint8'", "cast('int32'"]]],
  ['bug-cuda-last-block', [], '0 for a sum', spare('store 0')],
  ['bug-cuda-last-block', spare('load anyway'), 'fill their slots', [['= select(', "= 'store 0'; select("]]],
  ['bug-cuda-misaligned', [], 'Pad each row', [['[30, 32])', '[30, 32], 32)']]],
  ['bug-cuda-misaligned', [], 'one by one', [["const { x, y, z, w } = row.as('float4').get(0);", ONE_BY_ONE]]],
  ['bug-cuda-missing-barrier', [], '__syncthreads() between', BARRIER],
  ['bug-cuda-plain-add', [], 'use atomicAdd', [["'atomicAdd', false", "'atomicAdd', true"]]],
  ['bug-dsp-missing-barrier', [], 'sys_bar', BARRIER],
  ['bug-dsp-missing-barrier', [['[0, 3])', '[0, 3], 3)']], 'sys_bar', BARRIER],
])('%s is clean and right after its fix (%#)', async (id, fault, advice, fix) => {
  expect(messagesOf(await edited(id, fault))).toContain(advice);
  const { events, of } = await edited(id, [...fault, ...fix]);
  expect(events.flatMap((event) => failureIn(event, true) ?? [])).toEqual([]);
  expect(of('display').map(({ display }) => display.kind)).toEqual(['compare']);
});

it.each([
  ['bug-cuda-index-type', /result stands|one thread write|atomic/],
  ['bug-cuda-missing-barrier', /__syncwarp/],
])('%s is offered nothing that would leave it wrong', async (id, advice) => {
  expect(messagesOf(await edited(id, []))).not.toMatch(advice);
});

it.skipIf(!shared).each(['private', 'shared'])('gru-%s has the manual’s addresses', async (form) => {
  const addresses = (text, pattern) => [...text.matchAll(pattern)].map(([, address]) => Number(address));
  const manual = readFileSync(sharedPath(`cases/dsp-manual/${form}.c`), 'utf8');
  const notebook = await loadExample(`gru-${form}`);
  expect(addresses(notebook, /(?:ptr|ptrArray|gruParameter)\((0x\w+)/g)).toEqual(addresses(manual, /\*\)(0x\w+)/g));
});

it('gru-shared shows each core’s time in barriers, which is no more than its timeline has', async () => {
  const displays = (await edited('gru-shared', [])).of('display').map(({ display }) => display);
  const shown = JSON.stringify(displays.at(-1))
    .match(/\d+(?=%)/g)
    .map(Number);
  const { lanes, slices } = displays.find(({ kind }) => kind === 'timeline').runs[0].timeline;
  const cycles = Math.max(...slices.end);
  const waited = [0, 0, 0, 0];
  for (const { core, first, count } of lanes) {
    for (let i = first; i < first + count; i++) {
      if (slices.kind[i] === SliceKind.Barrier) waited[core] += (100 * (slices.end[i] - slices.start[i])) / cycles;
    }
  }
  expect(shown.map((percent, core) => percent <= waited[core])).toEqual([true, true, true, true]);
  expect(shown.reduce((a, b) => a + b) / 4).toBeGreaterThan(50);
});

it('a GRU’s barriers are named after its call, so that a sentence can hold the name', () => {
  const { input, layers } = modelOf({ T: 1, B: 1, I: 2, H: 4 });
  const { names, slices } = detailsOf(gru({ device: 'mt7004', dtype: 'float32' }, input, layers)).timeline();
  const barriers = [...slices.name].filter((_, i) => slices.kind[i] === SliceKind.Barrier).map((name) => names[name]);
  expect(barriers).toContain('fp_Gru_s');
});
