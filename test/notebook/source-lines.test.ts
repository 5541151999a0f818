// Whatever names a line also names its file, when that is a source file and not the notebook.
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { displayJson, displayText, lineShares } from '../../src/analysis/display.ts';
import { chromeTrace } from '../../src/formats/trace.ts';
import { LimitError } from '../../src/limits.ts';
import { ambient } from '../../src/machine/ambient.ts';
import { fault } from '../../src/machine/fault.ts';
import { siteAt } from '../../src/machine/site.ts';
import { lines, run } from './run.ts';

/** Stands in for compiled code, which sets its own site and then calls the library. */
function from(file, line, call, ...args) {
  ambient.site = siteAt({ file, line, column: 1 });
  return call(...args);
}

const raise = (make) => () => {
  throw make();
};

beforeEach(() => {
  vi.stubGlobal('from', from);
  vi.stubGlobal(
    'passLimit',
    raise(() => new LimitError('too long')),
  );
  vi.stubGlobal(
    'hitFault',
    raise(() => fault('out-of-bounds', 'too far')),
  );
});
afterEach(() => vi.unstubAllGlobals());

describe('an error', () => {
  it.each(['passLimit', 'hitFault'])('from %s in a source file lies on that file’s line', async (call) => {
    const { error } = await run(lines('', `from('a/k.asc', 40, ${call});`));
    expect(error).toMatchObject({ file: 'a/k.asc', line: 40 });
  });

  it('of the notebook’s own, just after compiled code has returned, lies on the notebook’s line', async () => {
    const { error } = await run(lines('', `from('k.asc', 40, Object).missing.field;`));
    expect(error.line).toBe(2);
    expect(error).not.toHaveProperty('file');
  });
});

it('a console line names the file that printed it', async () => {
  const { of } = await run(lines(`from('k.asc', 7, console.log, 'a');`, `console.log('b');`));
  expect(of('log').map(({ file, line }) => [file, line])).toEqual([
    ['k.asc', 7],
    [undefined, 2],
  ]);
});

describe('three calls on line 5 of three files', async () => {
  const source = lines(
    "import { explain, linspace, timeline } from 'kernelscope';",
    "import { Abs, Exp, Sqrt, elementwise } from 'kernelscope/ascendc';",
    "const x = linspace(1, 2, 256, 'float16');",
    "const run = elementwise({ device: 'atlas-a2', numBlocks: 1 }, [x], (y, x, n) => {",
    "  Abs(y, x, n); from('a.asc', 5, Exp, y, y, n); from('b.h', 5, Sqrt, y, y, n);",
    '});',
    'timeline(run); explain(run, 3);',
  );
  const displays = async () => {
    const { of, error } = await run(source);
    expect(error).toBeUndefined();
    return of('display').map(({ display }) => display);
  };
  const CALLS = [
    ['Abs', undefined],
    ['Exp', 'a.asc'],
    ['Sqrt', 'b.h'],
  ];

  it('are three rows of the profile', async () => {
    const [timeline] = await displays();
    const rows = timeline.runs[0].lines.filter(({ line }) => line === 5);
    expect(rows.map(({ names, file }) => [names.join(), file]).sort()).toEqual(CALLS);
    expect(
      lineShares(timeline)
        .filter(({ line }) => line === 5)
        .map(({ file }) => file),
    ).toEqual([undefined, 'a.asc', 'b.h']);
    expect(displayJson(timeline).runs[0].lines).toContainEqual({ file: 'b.h', line: 5, cycles: expect.any(Number) });
  });

  it('keep their files in a trace', async () => {
    const [timeline] = await displays();
    const { traceEvents } = JSON.parse(new TextDecoder().decode(chromeTrace(timeline.runs)));
    const work = traceEvents.filter(({ cat, args }) => cat === 'work' && args.line === 5);
    expect([...new Map(work.map(({ name, args }) => [name, args.file]))].sort()).toEqual(CALLS);
  });

  it('keep their files in an explanation', async () => {
    const [, explained] = await displays();
    const steps = explained.explanation.steps.filter(({ line }) => line === 5);
    expect(steps.map(({ instruction, file }) => [instruction, file])).toEqual(CALLS);
    expect(displayText(explained)).toMatch(/Exp .* a\.asc:5/);
  });
});
