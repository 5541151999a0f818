// The mistakes that kernel authors make, each as a notebook. `// here` marks the line that the finding must name.
import { expect, it } from 'vitest';
import * as ascendc from 'kernelscope/ascendc';
import { lowerLimits } from '../../limits/lower.ts';
import { run } from '../../notebook/run.ts';

const notebook = (body, { device = 'atlas-a2', numBlocks = 1, size = 64 }) =>
  `import { empty, zeros } from 'kernelscope'; import { ${Object.keys(ascendc)} } from 'kernelscope/ascendc';
  launch({ device: '${device}', numBlocks: ${numBlocks} }, function* (x, z) { // launch
    const ub = new LocalMemAllocator(), all = () => PipeBarrier(PIPE_ALL), half = 'float16';
    const queued = (position, num, bytes) => { const q = new TQue(position, 1); pipe().InitBuffer(q, num, bytes); return q; };
    let made; const pipe = () => (made ??= new TPipe());
    ${body}
  }, zeros(${size}, 'float16'), empty(${size}, 'float16'));`;

const MISTAKES = [
  [
    'a dropped tail',
    { size: 20 },
    'usage warning',
    /20 float16 elements is 40 bytes.*copies 16 and drops the last 4.*DataCopyPad/,
    `
    const t = ub.Alloc(half, 32); Duplicate(t, 1, 32); all();
    DataCopy(z, t, 20); // here`,
  ],
  [
    'an unaligned UB offset',
    {},
    'memcheck thrown',
    /UB byte 6.*multiple of 16 float16/,
    `
    DataCopy(ub.Alloc(half, 64).offset(3), x, 16); // here`,
  ],
  [
    'padded rows used as packed',
    { size: 16 },
    'initcheck error',
    /6 of the 16 elements.*filler.*slot of 16/,
    `
    const t = ub.Alloc(half, 32);
    DataCopyPad(t, x, [1, 20, 0, 0], [false, 0, 0, 0]); all(); // there
    DataCopy(z, t, 16); // here`,
  ],
  [
    'no flag from MTE2 to V',
    {},
    'racecheck error',
    /Abs on line \d+ \(core 0, V\) reads UB bytes 0 to 127.*DataCopy on line.*MTE2_V/,
    `
    const t = ub.Alloc(half, 64), u = ub.Alloc(half, 64);
    DataCopy(t, x, 64); // there
    Abs(u, t, 64); // here
    all(); DataCopy(z, u, 64);`,
  ],
  [
    'a scalar read, which orders no two other pipes',
    {},
    'racecheck error',
    /MTE2_MTE3/,
    `
    const t = ub.Alloc(half, 64);
    DataCopy(t, x, 64); // there
    t.GetValue(0);
    DataCopy(z, t, 64); // here`,
  ],
  [
    'two copies to one place on one pipe',
    {},
    'racecheck error',
    /PipeBarrier\(PIPE_MTE3\)/,
    `
    const t = ub.Alloc(half, 64); Duplicate(t, 0, 64); all();
    DataCopy(z, t, 64); // there
    DataCopy(z.offset(8), t, 16); // here`,
  ],
  [
    'a Wait with no Set',
    {},
    'synccheck thrown',
    /WaitFlag\(HardEvent.V_MTE3, 1\) hangs.*Call SetFlag/,
    `
    SetFlag(HardEvent.V_MTE3, 0);
    WaitFlag(HardEvent.V_MTE3, 1); // here`,
  ],
  [
    'a doubled Set',
    { size: 0 },
    'synccheck error',
    /still set by SetFlag on line.*another id/,
    `
    SetFlag(HardEvent.MTE2_V, 0);
    SetFlag(HardEvent.MTE2_V, 0); // here
    WaitFlag(HardEvent.MTE2_V, 0);`,
  ],
  [
    'a Set with no Wait',
    { size: 0 },
    'synccheck error',
    /has no WaitFlag/,
    `
    SetFlag(HardEvent.MTE2_V, 0); // here
    all();`,
  ],
  [
    'an EnQue with no DeQue',
    { size: 0 },
    'synccheck error',
    /EnQue on core 0 has no DeQue/,
    `
    const q = queued('VECIN', 1, 32);
    q.EnQue(q.AllocTensor(half)); // here
    all();`,
  ],
  [
    'a tile cleared and then copied into, which no queue orders',
    {},
    'racecheck error',
    /the two\. Put SetFlag and WaitFlag with HardEvent.V_MTE2/,
    `
    const t = ub.Alloc(half, 64);
    Duplicate(t, 0, 64); // there
    DataCopy(t, x, 64); // here
    all(); DataCopy(z, t, 64);`,
  ],
  [
    'a result sent through a VECIN queue',
    {},
    'racecheck error',
    /put a VECOUT queue's EnQue and DeQue/,
    `
    const q = queued('VECIN', 1, 128), t = q.AllocTensor(half);
    Duplicate(t, 1, 64); q.EnQue(t); // there
    DataCopy(z, q.DeQue(half), 64); // here`,
  ],
  [
    'a blockLen in elements, in a buffer of the right size',
    {},
    'memcheck thrown',
    /needs 2048 bytes.*has 128 bytes\. Check the count.*units/,
    `
    DataCopy(queued('VECIN', 1, 128).AllocTensor(half), x, [1, 64, 0, 0]); // here`,
  ],
  [
    'a repeat that reads what the one before wrote',
    { size: 0 },
    'usage error',
    /Repeat 1 of Abs on core 0 reads UB bytes 256 to 511, where repeat 0 writes/,
    `
    const t = ub.Alloc(half, 512);
    Abs(t.offset(128), t, 128, 3, {}); // here`,
  ],
  [
    'a flag id that the chip lacks',
    { device: 'ascend-910' },
    'usage thrown',
    /is 4, and ascend-910 has ids 0 to 3/,
    `
    SetFlag(HardEvent.MTE2_V, EVENT_ID4); // here`,
  ],
  [
    'no FreeTensor',
    {},
    'synccheck thrown',
    /2 buffers and none is free.*FreeTensor/,
    `
    const q = queued('VECIN', 2, 32);
    for (let i = 0; i < 3; i++) q.AllocTensor(half); // here`,
  ],
  [
    'DeQue on an empty queue',
    {},
    'synccheck thrown',
    /queue is empty.*EnQue/,
    `
    const q = queued('VECIN', 1, 32);
    q.DeQue(half); // here`,
  ],
  [
    'too many buffers',
    { device: 'ascend-910' },
    'usage thrown',
    /5 buffers, and ascend-910 allows 4/,
    `
    queued('VECIN', 3, 32); queued('VECOUT', 4, 32);
    pipe().InitBuffer(new TQue('VECIN', 1), 2, 32); // here`,
  ],
  [
    'a buffer sized in elements',
    {},
    'memcheck thrown',
    /needs 128 bytes.*has 64 bytes.*bytes, not elements/,
    `
    const t = queued('VECIN', 1, 64).AllocTensor(half);
    DataCopy(t, x, 64); // here`,
  ],
  [
    'more UB than there is',
    {},
    'memcheck thrown',
    /needs 200032 bytes.*has 196608.*160000 \(a VECIN queue, 2 × 80000.*40032 \(a TBuf/,
    `
    queued('VECIN', 2, 80000);
    pipe().InitBuffer(new TBuf(), 40001); // here`,
  ],
  [
    'an offset past the tensor',
    { numBlocks: 3, core: 2 },
    'memcheck thrown',
    /core 2 touches elements 64 to 95 of argument 1, which has 64/,
    `
    DataCopy(ub.Alloc(half, 32), x.offset(32 * GetBlockIdx()), 32); // here`,
  ],
  [
    "an offset into another core's share",
    { numBlocks: 2, core: 1, size: 48 },
    'racecheck error',
    /core 1, MTE3\) writes elements 16 to 31 of argument 2.*core 0/,
    `
    const t = ub.Alloc(half, 32); Duplicate(t, GetBlockIdx(), 32); all();
    DataCopy(z.offset(16 * GetBlockIdx()), t, 32); // here`,
  ],
  [
    'scalar writes into one cache line',
    { numBlocks: 2, core: 1, size: 2 },
    'racecheck error',
    /one 64-byte cache line, elements 0 to 1.*own 64 bytes/,
    `
    z.SetValue(GetBlockIdx(), 1); // here`,
  ],
  [
    'Silu in place',
    {},
    'usage thrown',
    /Silu cannot run in place/,
    `
    const t = ub.Alloc(half, 64);
    Silu(t, t, 64); // here`,
  ],
  [
    'a temporary buffer over an operand',
    {},
    'usage thrown',
    /sharedTmpBuffer \(UB bytes 1024 to 2047\) overlaps its src/,
    `
    const t = ub.Alloc(half, 512), u = ub.Alloc(half, 512);
    Tanh(t, u, u.ReinterpretCast('uint8'), 64); // here`,
  ],
  [
    'operands that overlap in part',
    { size: 0 },
    'usage error',
    /writes UB bytes 32 to 95 and reads UB bytes 0 to 63/,
    `
    const t = ub.Alloc(half, 64);
    Abs(t.offset(16), t, 32); // here`,
  ],
  [
    'SyncAll with more blocks than cores',
    { numBlocks: 49 },
    'synccheck thrown',
    /49 blocks and atlas-a2 has 48 cores/,
    `
    yield* SyncAll(); // here`,
  ],
  [
    'a SyncAll that one core skips',
    { numBlocks: 3, core: 1 },
    'synccheck thrown',
    /waits for 3 cores, and only core 1 and core 2 arrive/,
    `
    if (GetBlockIdx() > 0) yield* SyncAll(); // here`,
  ],
  [
    'uninitialised UB in an output',
    {},
    'initcheck error',
    /16 of the 64 elements of argument 2 \(elements 48 to 63\).*AllocTensor/,
    `
    const q = queued('VECOUT', 1, 128), u = ub.Alloc(half, 64);
    const t = q.AllocTensor(half); // there
    Duplicate(t, 1, 48); Exp(t, t, 64); all();
    DataCopy(z, t, 64); // here`,
  ],
  [
    'a tensor used after FreeTensor',
    { size: 0 },
    'memcheck error',
    /after its FreeTensor on line/,
    `
    const q = queued('VECIN', 1, 128), t = q.AllocTensor(half); q.FreeTensor(t);
    Duplicate(t.offset(16), 0, 16); // here`,
  ],
  [
    'a call that the device lacks',
    { device: 'ascend-310p' },
    'usage thrown',
    /DataCopyPad is not available on ascend-310p.*atlas-a2/,
    `
    DataCopyPad(ub.Alloc(half, 16), x, [1, 2, 0, 0], [false, 0, 0, 0]); // here`,
  ],
  [
    'SyncAll without workspaces on the 310P',
    { device: 'ascend-310p' },
    'usage thrown',
    /SyncAll\(gm, ub\)/,
    `
    yield* SyncAll(); // here`,
  ],
  [
    'a type that the call lacks',
    {},
    'usage thrown',
    /Exp takes float16 or float32 on atlas-a2, not int32/,
    `
    const t = ub.Alloc('int32', 8);
    Exp(t, t, 8); // here`,
  ],
  [
    'a repeatTime over 255',
    {},
    'usage thrown',
    /repeatTime is 256.*255.*count form/,
    `
    const t = ub.Alloc(half, 32768);
    Abs(t, t, 128, 256, {}); // here`,
  ],
  [
    "polling another core's memory",
    {},
    'usage thrown',
    /Polling for another core is modelled only in compiled Ascend C/,
    `
    while (x.GetValue(0) === 0); // here`,
  ],
];

it.each(MISTAKES)(
  '%s is caught, with the line, the core, the numbers and the fix',
  async (_, options, kind, message, body) => {
    // A loop that polls is told by this limit, which takes seconds to reach.
    lowerLimits({ scalarAccesses: 2 ** 16 });
    const source = notebook(body, options);
    const lineOf = (marker) => source.split('\n').findIndex((text) => text.endsWith(marker)) + 1;
    const [check, how] = kind.split(' ');
    const { error, diagnostics } = await run(source);
    const found = how === 'thrown' ? error?.fault : diagnostics[0];
    expect(found).toMatchObject({
      check,
      severity: how === 'warning' ? how : 'error',
      line: lineOf('// here'),
      core: options.core ?? 0,
    });
    expect(found.message).toMatch(message);
    if (lineOf('// there')) expect(found.otherLine).toBe(lineOf('// there'));
    if (how !== 'thrown') expect([error, diagnostics.length]).toEqual([undefined, how === 'warning' ? 2 : 1]);
  },
);

it('a dropped tail also leaves the output unwritten', async () => {
  const { diagnostics } = await run(notebook(MISTAKES[0][4], { size: 20 }));
  expect(diagnostics[1]).toMatchObject({ check: 'initcheck', line: 2 });
  expect(diagnostics[1].message).toMatch(/never writes 4 of the 20 elements of argument 2 \(elements 16 to 19\)/);
});
