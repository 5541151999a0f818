// %% [markdown]
// # A missing sys_bar
// Core 0 writes the GRU's parameters, and the other cores read them
// without waiting. The answer comes out right here, by luck, and the
// race is still found.
//
// The simulator happens to run core 0 first. On the chip, the others
// would start at once and read what was there before.
//
// **Try it.** Switch the barrier on. Or let core 3 do the writing: then
// the others do read too early.

// %%
import {
  compare, empty, randn, reference, select, toggle, workspace, zeros,
} from 'kernelscope';
import {
  fp_Gru_s, get_core_id, gruBufferSizes, gruParameter, launch, sys_bar,
} from 'kernelscope/dsp';

const barrier = toggle('Barrier', false);
const writer = select('Writing core', [0, 3]);

const [T, B, I, H] = [4, 2, 8, 8];
const sizes = {
  seq_len_: T,
  batch_: B,
  input_size_: I,
  hidden_size_: H,
};
const rest = {
  check_seq_len_: T,
  bidirectional_: 0,
  output_step_: B * H,
  input_col_align_: H,
  state_col_align_: H,
};

const random = (shape: number[], seed: number) =>
  randn(shape, 'float32', { seed, std: 0.3 });
const x = random([T, B, I], 1);
const layer = {
  weightG: random([1, 3 * H, I], 2),
  weightR: random([1, 3 * H, H], 3),
  inputBias: random([1, 3 * H], 4),
  stateBias: random([1, 3 * H], 5),
};

const run = launch(
  { device: 'mt7004', coreMask: 0b1111 },
  function* (
    output,
    input,
    weightG,
    weightR,
    inputBias,
    stateBias,
    state,
    ...buffer
  ) {
    const param = gruParameter(0x88900000);
    if (get_core_id() === writer) Object.assign(param, sizes, rest);
    if (barrier) yield* sys_bar(0, 4);
    yield* fp_Gru_s(
      output,
      input,
      weightG,
      weightR,
      inputBias,
      stateBias,
      state,
      buffer,
      param,
      0b1111,
    );
  },
  empty([T, 1, B, H], 'float32'),
  x,
  layer.weightG,
  layer.weightR,
  layer.inputBias,
  layer.stateBias,
  zeros([1, B, H], 'float32'),
  ...gruBufferSizes(sizes).map((size) => workspace(size, 'float32')),
);
compare(run, reference.gru(x, [layer]).output, {
  tolerance: { maxAbs: 2e-5 },
});
