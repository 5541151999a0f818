import { expect, onTestFinished, vi } from 'vitest';
import { evaluate, te } from '../../../../src/api/tbe.ts';
import { detailsOf } from '../../../../src/machine/run.ts';
import { endOf, widthOf } from '../../../../src/machine/view.ts';
import { CHIPS } from '../../../../src/targets/ascend/tbe/chips.ts';
import { arrayOf, oracle, tensorOf } from './oracle.ts';

export const DEVICES = ['ascend-310', 'ascend-910'];

/** These two variables turn the random tests into a longer campaign. */
export const RUNS = Number(process.env.KERNELSCOPE_RUNS ?? 48);
export const SEED = Number(process.env.KERNELSCOPE_SEED ?? 1);

const PROFILES = Object.fromEntries(DEVICES.map((device) => [device, CHIPS[device].profile]));

/** Until the test ends. On a small chip, small tensors split as huge ones would. */
export function shrinkChip(device, ubKiB, cores = PROFILES[device].cores.value) {
  const small = { ubKiB: { value: ubKiB, confidence: 'assumed' }, cores: { value: cores, confidence: 'assumed' } };
  const spy = vi.spyOn(CHIPS[device], 'profile', 'get').mockReturnValue({ ...PROFILES[device], ...small });
  onTestFinished(() => spy.mockRestore());
}

/** Ascend C's calls check these rules on their arguments. The lowering issues instructions below them. */
function illegalInstruction(run) {
  const ubBytes = CHIPS[run.device].profile.ubKiB.value * 1024;
  return detailsOf(run).recording.instructions.find(({ dst, sources }) =>
    [dst, ...sources].some((view) => {
      const { memory, address, dtype, count, layout } = view;
      if (layout && layout.stride % 32 !== 0) return true;
      if (memory.info.shared) return ((layout?.period ?? count) * widthOf(dtype)) % 32 !== 0;
      return address % 32 !== 0 || endOf(view) > ubBytes;
    }),
  )?.row.name;
}

/** Runs `graph(dsl, ...inputs)` on the device and in the oracle, and expects the same bits and no diagnostic. */
export function expectAgreement(device, inputs, graph) {
  const run = evaluate({ device }, inputs, (...xs) => graph(te.lang.cce, ...xs));
  const expected = [graph(oracle(device), ...inputs.map(arrayOf))].flat().map(tensorOf);
  expect(run.diagnostics).toEqual([]);
  expect(illegalInstruction(run)).toBeUndefined();
  expect(run.outputs.map(({ dtype, shape }) => [dtype, shape])).toEqual(
    expected.map(({ dtype, shape }) => [dtype, shape]),
  );
  run.outputs.forEach((output, which) => {
    const [got, want] = [output.toArray(), expected[which].toArray()];
    const index = got.findIndex((value, i) => !Object.is(value, want[i]));
    expect({ which, index, value: got[index] }).toEqual({ which, index: -1, value: want[index] });
  });
  return run;
}

export const softmax = (d, x) => {
  const along = (reduce, y) => d.broadcast(reduce(y, -1, { keepdims: true }), x.shape);
  const powers = d.vexp(d.vsub(x, along(d.reduce_max, x)));
  return d.vdiv(powers, along(d.reduce_sum, powers));
};
