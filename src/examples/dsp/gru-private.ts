// %% [markdown]
// # The manual's private-memory example
// `fp_Gru_p` on one core, with the arrays in its own AM, at the
// addresses that the library's manual gives them. No barrier is needed,
// and nothing crosses the DDR bus.
//
// These addresses are MT7004's. On FT78NE, core 0's private memory
// starts at `0x10800000`.

// %%
import {
  compare, empty, reference, show, timeline, toggle, uniform,
} from 'kernelscope';
import {
  at, fp_Gru_p, gruParameter, launch, memcpy, ptr, ptrArray,
} from 'kernelscope/dsp';

const [T, B, I, H] = [2, 2, 2, 2];
const D = toggle('Bidirectional', false) ? 2 : 1;
const core_mask = 0b0001;

function* kernel() {
  const output = ptr(0x10000000, 'float32');
  const input = ptr(0x10004000, 'float32');
  const weight_g = ptr(0x10008000, 'float32');
  const weight_r = ptr(0x1000c000, 'float32');
  const input_bias = ptr(0x10010000, 'float32');
  const state_bias = ptr(0x10014000, 'float32');
  const hidden_state = ptr(0x10018000, 'float32');
  const buffer = ptrArray(0x1001c000, 'float32', 4);
  const final_state = ptr(0x10020000, 'float32');
  const param = gruParameter(0x10024000);

  memcpy(final_state, hidden_state, D * B * H * 4);
  buffer[0] = ptr(0x10030000, 'float32');
  buffer[1] = ptr(0x10034000, 'float32');
  buffer[2] = ptr(0x10038000, 'float32');
  buffer[3] = ptr(0x1003c000, 'float32');
  param.input_size_ = I;
  param.hidden_size_ = H;
  param.seq_len_ = T;
  param.batch_ = B;
  param.output_step_ = D * B * H;
  param.bidirectional_ = D - 1;
  param.input_col_align_ = H;
  param.state_col_align_ = H;
  param.check_seq_len_ = T;
  yield* fp_Gru_p(
    output,
    input,
    weight_g,
    weight_r,
    input_bias,
    state_bias,
    final_state,
    buffer,
    param,
    core_mask,
  );
}

// %% [markdown]
// ## Load the memory and run
// `at` puts a tensor at an address before the cores start, as a
// debugger would. The `empty` ones come back as outputs.

// %%
const random = (shape: number[], seed: number) =>
  uniform(shape, 'float32', { seed, low: -1, high: 1 });
const x = random([T, B, I], 1);
const hiddenState = random([D, B, H], 2);
const layer = {
  weightG: random([D, 3 * H, I], 3),
  weightR: random([D, 3 * H, H], 4),
  inputBias: random([D, 3 * H], 5),
  stateBias: random([D, 3 * H], 6),
};

const run = launch(
  { device: 'mt7004', coreMask: core_mask },
  kernel,
  at(0x10000000, empty([T, D, B, H], 'float32')),
  at(0x10004000, x),
  at(0x10008000, layer.weightG),
  at(0x1000c000, layer.weightR),
  at(0x10010000, layer.inputBias),
  at(0x10014000, layer.stateBias),
  at(0x10018000, hiddenState),
  at(0x10020000, empty([D, B, H], 'float32')),
);

const expected = reference.gru(x, [layer], { hiddenState });
compare(run, expected.output, {
  title: 'The output',
  tolerance: { maxAbs: 2e-5 },
});
show(run.outputs[1], { title: 'The final state' });
timeline(run);
