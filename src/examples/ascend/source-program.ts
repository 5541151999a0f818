// %% [markdown]
// # A program with its own main
// `rms_norm.asc` allocates, launches and checks its result through
// the acl runtime, as it does on a device. Each of its launches is a
// Run, with the same checks and charts as any other.

// %%
import { show, timeline } from 'kernelscope';
import { runProgram } from 'kernelscope/ascendc';

const { exitCode, runs } = await runProgram('rms_norm.asc', {
  device: 'atlas-a2',
});
if (exitCode !== 0) throw new Error(`main returned ${exitCode}.`);

timeline(runs[0]);
show(runs[0].output.reshape([37, 203]), { title: 'y' });

// %% [markdown]
// **Try it.** In `rms_norm.asc`, take out the call of
// `aclrtSynchronizeStream`, or make `share` one larger. On the
// command line the same is `kernelscope run rms_norm.asc`.
