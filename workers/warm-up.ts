// Each run has a new worker, where the engine has compiled nothing yet: a notebook takes three times as long there as
// it does the second time. So a worker that waits for its run rehearses, on a small notebook of our own.
import { execute } from '../src/notebook/execute.ts';

const START = `
import { compare, linspace, randn, reference, slider, timeline, tradeoff, type Run } from 'kernelscope';
const cores: number = slider('Cores', { min: 1, max: 8, value: 4 });
const x = linspace(-4, 4, 16384, 'float16');
const expected = reference.gelu(x, { approximate: 'tanh' });`;

const ON_ASCEND = `
import { elementwise, Gelu, type GeluModes } from 'kernelscope/ascendc';
const launch = (modes: GeluModes): Run =>
  elementwise({ device: 'atlas-a2', numBlocks: cores, tileLength: 1024 }, [x], (dst, src, count) => {
    Gelu(dst, src, count, modes);
  });
const runs = { plain: launch({}), precise: launch({ highPrecision: true }), fast: launch({ highPerformance: true }) };
compare(runs.plain, expected, { x, tolerance: { maxAbs: 0.01 } });
tradeoff(runs, expected, { x, budget: { maxAbs: 0.01 } });
timeline(runs.plain);`;

const ON_HOST = `
compare(randn(x.size, 'float32'), expected, { tolerance: { maxAbs: 0.01 } });`;

const REHEARSALS = 3;

/** The engine optimises a function only after thousands of calls, which many small tiles make at little cost. */
const DRILL = `
import { linspace } from 'kernelscope';
import { elementwise, Gelu } from 'kernelscope/ascendc';
elementwise({ device: 'atlas-a2', tileLength: 256 }, [linspace(-4, 4, 32768, 'float16')], Gelu);`;

/** Each takes a few milliseconds, which is all that a run has to wait when it comes meanwhile. */
const DRILLS = 16;

/** Stops between notebooks once `isWanted` says that the real run has come. */
export async function warmUp(needs: readonly string[], isWanted: () => boolean): Promise<void> {
  const isAscend = needs.includes('kernelscope/ascendc');
  const rehearsal = START + (isAscend ? ON_ASCEND : ON_HOST);
  for (let count = 0; count < REHEARSALS + (isAscend ? DRILLS : 0); count++) {
    await new Promise((resolve) => setTimeout(resolve));
    if (isWanted()) return;
    const source = count < REHEARSALS ? rehearsal : DRILL;
    if (!(await execute({ source }, () => {})).ok) throw new Error('The warm-up notebook failed.');
  }
}
