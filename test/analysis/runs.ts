// Runs with timelines written by hand, so that the displays are tested apart from any simulator.
import { installHost } from '../../src/api/host.ts';
import { createRun } from '../../src/machine/run.ts';
import { allocateSlices, allocateSpans, SliceKind } from '../../src/machine/timeline.ts';

const PIPES = [
  { name: 'S', role: 'scalar', description: 'scalar' },
  { name: 'IN', role: 'memory', description: 'copies in' },
  { name: 'V', role: 'compute', description: 'vector' },
  { name: 'OUT', role: 'memory', description: 'copies out' },
];

/** `cores` holds, for each core, slices by pipe name: [start, end, { kind, name, line, amount }]. */
export function timelineOf(cores, { clockMHz = 1000, calls = [], pipes = PIPES } = {}) {
  const all = cores.flatMap((core) => Object.values(core).flat());
  const slices = allocateSlices(all.length);
  const names = [];
  const nameIndex = (name) => (names.includes(name) ? names.indexOf(name) : names.push(name) - 1);
  const lanes = [];
  let i = 0;
  cores.forEach((byPipe, core) =>
    pipes.forEach(({ name: pipeName }, pipe) => {
      if (!byPipe[pipeName]) return;
      lanes.push({ core, pipe, first: i, count: byPipe[pipeName].length });
      for (const [start, end, { kind = 'Work', name = 'Add', line = 0, amount = 0 } = {}] of byPipe[pipeName]) {
        const slice = { start, end, kind: SliceKind[kind], name: nameIndex(name), line, amount };
        for (const [column, value] of Object.entries(slice)) slices[column][i] = value;
        i++;
      }
    }),
  );
  const spans = allocateSpans(calls.length);
  calls.forEach((call, n) => {
    for (const [column, value] of Object.entries({ ...call, name: nameIndex(call.name) })) spans[column][n] = value;
  });
  const cycles = Math.max(0, ...all.map(([, end]) => end));
  return { clockMHz, cycles, coreLabel: 'Core', pipes, lanes, names, slices, spans };
}

/** At 1000 MHz. By default one core computes for `cycles`. */
export function runOf(
  output,
  {
    cycles = 1000,
    cores = [{ V: [[0, cycles]] }],
    counters = {},
    diagnostics = [],
    naming = undefined,
    ...details
  } = {},
) {
  const busy = (slices) => slices.reduce((sum, [start, end, more]) => sum + (more?.kind ? 0 : end - start), 0);
  const total = timelineOf(cores).cycles;
  return createRun(
    {
      outputs: output ? [output] : [],
      cycles: total,
      cores: cores.map((byPipe, id) => ({
        id,
        cycles: total,
        busy: Object.fromEntries(Object.entries(byPipe).map(([pipe, slices]) => [pipe, busy(slices)])),
      })),
      counters,
      diagnostics,
    },
    {
      card: { id: 'toy', product: 'Toy', rows: [], notModelled: [] },
      clockMHz: 1000,
      coreLabel: 'Core',
      cores: naming,
      pipes: PIPES,
      timeline: () => timelineOf(cores),
      ...details,
    },
  );
}

/** Runs `draw` as a notebook would, and gives its last display. */
export function displayed(draw) {
  const seen = { progress: [] };
  const restore = installHost({
    showsDisplays: true,
    display: (display, ask) => Object.assign(seen, { display, ask }),
    progress: ({ done, total }) => seen.progress.push(`${done}/${total}`),
  });
  try {
    return Object.assign(seen, { result: draw() });
  } finally {
    restore();
  }
}
