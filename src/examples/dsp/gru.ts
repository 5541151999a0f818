// %% [markdown]
// # GRU on a multi-core DSP
// One GRU layer in three number types and two kinds of memory, and then
// the same call as firmware makes it.
//
// At this size one core with everything in its private memory beats all
// cores working out of DDR.

// %%
import {
  compare, empty, randn, reference, timeline, tradeoff, uniform, zeros,
} from 'kernelscope';
import {
  at, fp_Gru_s, get_core_id, GetCoreNum, GetLogicCoreId, gru,
  gruParameter, launch, memcpy, ptr, sys_bar,
} from 'kernelscope/dsp';

const [T, B, I, H] = [20, 4, 16, 32];
const weights = (shape: number[], seed: number) =>
  uniform(shape, 'float32', { seed, low: -0.17, high: 0.17 });
const layer = {
  weightG: weights([1, 3 * H, I], 1),
  weightR: weights([1, 3 * H, H], 2),
  inputBias: weights([1, 3 * H], 3),
  stateBias: weights([1, 3 * H], 4),
};
const input = randn([T, B, I], 'float32');
const expected = reference.gru(input, [layer]);

tradeoff(
  {
    'MT7004 fp32': gru({ device: 'mt7004', dtype: 'float32' }, input, [
      layer,
    ]),
    'MT7004 fp32 private': gru(
      { device: 'mt7004', dtype: 'float32', storage: 'private' },
      input,
      [layer],
    ),
    'MT7004 fp16': gru({ device: 'mt7004', dtype: 'float16' }, input, [
      layer,
    ]),
    'FT78NE int8': gru({ device: 'ft78ne', dtype: 'int8' }, input, [
      layer,
    ]),
  },
  expected.output,
);

// %% [markdown]
// ## The same call, as firmware makes it
// Core 0 fills in the parameters while the others wait. Delete the
// barrier to see the race.

// %%
const mask = 0b1111;
const run = launch(
  { device: 'mt7004', coreMask: mask },
  function* (
    output,
    x,
    weightG,
    weightR,
    inputBias,
    stateBias,
    initial,
  ) {
    const state = ptr(0x88800000, 'float32');
    const param = gruParameter(0x88900000);
    const buffer = [0x88a00000, 0x88b00000, 0x88c00000, 0x88d00000].map(
      (address) => ptr(address, 'float32'),
    );
    if (GetLogicCoreId(mask, get_core_id()) === 0) {
      memcpy(state, initial, B * H * 4);
      param.batch_ = B;
      param.bidirectional_ = 0;
      param.hidden_size_ =
        param.input_col_align_ =
        param.state_col_align_ =
          H;
      param.input_size_ = I;
      param.output_step_ = B * H;
      param.seq_len_ = param.check_seq_len_ = T;
    }
    yield* sys_bar(0, GetCoreNum(mask));
    yield* fp_Gru_s(
      output,
      x,
      weightG,
      weightR,
      inputBias,
      stateBias,
      state,
      buffer,
      param,
      mask,
    );
  },
  at(0x88000000, empty([T, 1, B, H], 'float32')),
  at(0x88100000, input),
  at(0x88200000, layer.weightG),
  at(0x88300000, layer.weightR),
  at(0x88400000, layer.inputBias),
  at(0x88500000, layer.stateBias),
  at(0x88600000, zeros([1, B, H], 'float32')),
);
compare(run, expected.output, { tolerance: { maxAbs: 2e-5 } });
timeline(run);
