import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { LIMITS } from '../../src/limits.ts';

/** How each limit's row in docs/limits.md starts. A row with two figures has two limits, in their order. */
const ROWS = {
  'Source, and what a link': ['sourceBytes'],
  'A run in the page': ['runSeconds'],
  'The wait for timers': ['timerSeconds'],
  Displays: ['displays'],
  'Console lines': ['consoleLines'],
  'Characters in one console line': ['messageCharacters'],
  'Characters in one Markdown cell': ['proseCharacters'],
  Controls: ['controls'],
  'Runs in one `sweep`': ['sweepRuns'],
  'Parameters of one `sweep`': ['parameters'],
  'Cases in one `fuzz`': ['fuzzCases'],
  'Values in one of its lists': ['fuzzChoices'],
  'Failures that it shows': ['fuzzFailures'],
  'Runs to shrink': ['fuzzShrinkRuns'],
  'Cases that go past another limit': ['fuzzOverLimit'],
  'Runs in one `timeline`': ['timelineRuns'],

  'A folder that is dropped': ['projectFiles', 'projectSourceBytes'],
  'Source that one build reads': ['sourceBytes'],
  'One file to compile': ['expandedBytes'],
  "The compiler's memory": ['compilerBytes'],
  'Time for one build': ['compileSeconds'],
  'Builds that one run': ['builds'],
  'Templates inside': ['templateDepth'],
  'Errors that one build': ['compileErrors'],
  'Memory of compiled code': ['programBytes'],
  'Its stack': ['stackBytes'],
  'The stack of a CUDA kernel': ['threadStackBytes'],
  '`malloc` and `new`': ['kernelHeapBytes'],
  'Passes through loops on the host': ['hostLoopPasses'],
  'Passes through loops in one': ['kernelLoopPasses'],
  'Launches of one Ascend program': ['programLaunches'],
  'Launches of one CUDA program': ['cudaLaunches'],
  'Outputs that a CUDA program': ['keptOutputBytes'],
  'Unfinished CUDA copies': ['watchedWork'],
  'Host accesses that are watched': ['watchedHostAccesses'],
  'Managed or pinned memory': ['watchedBufferBytes'],
  "An operator's tiling data": ['tilingBytes'],
  'Combinations of types': ['operatorTypeRows'],
  'What one program or launch prints': ['printedBytes'],
  'Compiled modules kept': ['cachedModuleBytes'],
  'Precompiled headers kept': ['cachedHeaderBytes'],

  'One tensor': ['tensorBytes'],
  'Axes of one tensor': ['axes'],
  'Elements from `toArray`': ['toArrayElements'],
  'Tensors in one': ['fileTensors'],
  'The header of an `.npy` file': ['npyHeaderBytes'],
  'Files that one run saves': ['savedFiles'],
  'A `.kernelscope` file': ['notebookFileBytes'],
  'Attached files in a link': ['linkFileBytes'],

  'Device memory': ['deviceBytes'],
  Events: ['events'],
  'The same in an Ascend launch': ['timedEvents'],
  'Scalar reads and writes': ['scalarAccesses'],
  'Distinct diagnostics': ['diagnostics'],
  'Instructions and scalar stores': ['recordedInstructions'],
  'Values that one explained': ['explainedOperations'],
  'Waits of one warp': ['waits'],
  'Passes of a [polling loop]': ['idlePolls'],
  'Waits of all threads': ['blockWaits'],
  'CUDA threads': ['cudaThreads'],
  'Allocations that one CUDA launch': ['cudaAllocations'],
  'Accesses, maths calls': ['warpOperations'],
};

const UNITS = { KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };

/** The numbers in "5,000 files, 16 MiB of source" or "2^29". */
const figuresIn = (text) =>
  [...text.matchAll(/(\d[\d,]*)(?:\^(\d+))?(?: (.iB))?/g)].map(
    ([, digits, power = 1, unit]) => Number(digits.replaceAll(',', '')) ** power * (UNITS[unit] ?? 1),
  );

it('the manual has every limit', () => {
  expect(new Set(Object.values(ROWS).flat())).toEqual(new Set(Object.keys(LIMITS)));
});

it('each row of the manual gives its limit as it is in the code', () => {
  const rows = [...readFileSync('docs/limits.md', 'utf8').matchAll(/^\| (.*?) +\| +(\d.*?) \|/gm)];
  const stated = rows.map(([, what, limit]) => [
    Object.keys(ROWS).find((start) => what.startsWith(start)) ?? what,
    figuresIn(limit),
  ]);
  const real = Object.entries(ROWS).map(([start, names]) => [start, names.map((name) => LIMITS[name])]);
  expect(stated.sort()).toEqual(real.sort());
});
