// %% [markdown]
// # The manual's shared-memory example
// `fp_Gru_s` on four cores, with the manual's sizes, and arrays 1 MiB
// apart in DDR as there. Logical core 0 fills in the parameters and the
// list of buffers, and the others wait for it at `sys_bar`.
//
// With two hidden units, only two cores have a product to compute. The
// table at the end shows how long each waits in barriers: on average,
// more than half of the time.

// %%
import {
  compare, empty, reference, show, timeline, toggle, uniform,
} from 'kernelscope';
import {
  at, fp_Gru_s, get_core_id, GetCoreNum, GetLogicCoreId, gruParameter,
  launch, memcpy, ptr, ptrArray, sys_bar,
} from 'kernelscope/dsp';

const [T, B, I, H] = [2, 2, 2, 2];
const D = toggle('Bidirectional', false) ? 2 : 1;
const core_mask = 0b1111;

function* kernel() {
  const output = ptr(0x88000000, 'float32');
  const input = ptr(0x88100000, 'float32');
  const weight_g = ptr(0x88200000, 'float32');
  const weight_r = ptr(0x88300000, 'float32');
  const input_bias = ptr(0x88400000, 'float32');
  const state_bias = ptr(0x88500000, 'float32');
  const hidden_state = ptr(0x88600000, 'float32');
  const buffer = ptrArray(0x88700000, 'float32', 4);
  const final_state = ptr(0x88800000, 'float32');
  const param = gruParameter(0x88900000);

  if (GetLogicCoreId(core_mask, get_core_id()) === 0) {
    memcpy(final_state, hidden_state, D * B * H * 4);
    buffer[0] = ptr(0x88a00000, 'float32');
    buffer[1] = ptr(0x88b00000, 'float32');
    buffer[2] = ptr(0x88c00000, 'float32');
    buffer[3] = ptr(0x88d00000, 'float32');
    param.input_size_ = I;
    param.hidden_size_ = H;
    param.seq_len_ = T;
    param.batch_ = B;
    param.output_step_ = D * B * H;
    param.bidirectional_ = D - 1;
    param.input_col_align_ = H;
    param.state_col_align_ = H;
    param.check_seq_len_ = T;
  }
  yield* sys_bar(0, GetCoreNum(core_mask));
  yield* fp_Gru_s(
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
  at(0x88000000, empty([T, D, B, H], 'float32')),
  at(0x88100000, x),
  at(0x88200000, layer.weightG),
  at(0x88300000, layer.weightR),
  at(0x88400000, layer.inputBias),
  at(0x88500000, layer.stateBias),
  at(0x88600000, hiddenState),
  at(0x88800000, empty([D, B, H], 'float32')),
);

const expected = reference.gru(x, [layer], { hiddenState });
compare(run, expected.output, {
  title: 'The output',
  tolerance: { maxAbs: 2e-5 },
});
show(run.outputs[1], { title: 'The final state' });
timeline(run);

// %% [markdown]
// ## Time in barriers
// A core with no pipe busy is in a barrier. Its pipes may work side by
// side, so the true share can be a little higher.

// %%
show(
  run.cores.map(({ id, cycles, busy }) => {
    const idle = 1 - (busy.Scalar + busy.DMA + busy.Compute) / cycles;
    return {
      core: id,
      'cycles, modelled': Math.round(cycles),
      'in barriers, at least': `${Math.floor(100 * idle)}%`,
    };
  }),
);
