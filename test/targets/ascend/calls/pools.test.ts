import { empty, linspace } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';

const x = linspace(1, 256, 256, 'float32');
const launch = (kernel, device = 'atlas-a2') => C.launch({ device, numBlocks: 1 }, kernel, x, empty(256, 'float32'));
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const addressIn = (pool, bytes) => {
  const buffer = new C.TBuf();
  pool.InitBuffer(buffer, bytes);
  return buffer.Get('uint8').GetPhyAddr();
};

/** Doubles 128 elements through two queues of the pool, which are laid out in the given order. */
function stage(pool, from, to, order = ['VECIN', 'VECOUT']) {
  const queues = Object.fromEntries(order.map((position) => [position, new C.TQue(position, 1)]));
  for (const position of order) pool.InitBuffer(queues[position], 1, 512);
  const input = queues.VECIN.AllocTensor('float32');
  C.DataCopy(input, from, 128);
  queues.VECIN.EnQue(input);
  queues.VECIN.DeQue('float32');
  const output = queues.VECOUT.AllocTensor('float32');
  C.Muls(output, input, 2, 128);
  queues.VECOUT.EnQue(output);
  queues.VECIN.FreeTensor(input);
  C.DataCopy(to, queues.VECOUT.DeQue('float32'), 128);
  queues.VECOUT.FreeTensor(output);
}

describe('two stages in pools that share their bytes', () => {
  const twoStages = (between, order) =>
    launch((from, to) => {
      const pipe = new C.TPipe();
      const [first, second] = [new C.TBufPool('VECCALC'), new C.TBufPool('VECCALC')];
      pipe.InitBufPool(first, 1024);
      pipe.InitBufPool(second, 1024, first);
      stage(first, from, to);
      between(first);
      stage(second, from.offset(128), to.offset(128), order);
    });

  it('are ordered by Reset', () => {
    const run = twoStages((pool) => pool.Reset());
    expect(run.diagnostics).toEqual([]);
    expect(run.output.toArray()).toEqual(x.toArray().map((value) => 2 * value));
  });

  it('race without it', () => expect(codes(twoStages(() => {}))).toContain('race-between-pipes'));

  it('race where the copy in takes the place of the copy out, which Reset does not order', () => {
    expect(codes(twoStages((pool) => pool.Reset(), ['VECOUT', 'VECIN']))).toContain('race-between-pipes');
  });
});

it('lays out pools, inner pools and buffers one after another', () => {
  const addresses = [];
  launch(() => {
    const pipe = new C.TPipe();
    const [outer, inner, twin] = [0, 1, 2].map(() => new C.TBufPool('VECCALC'));
    addresses.push(addressIn(pipe, 40));
    pipe.InitBufPool(outer, 500);
    outer.InitBufPool(inner, 100);
    addresses.push(addressIn(outer, 32));
    outer.InitBufPool(twin, 64, inner);
    addresses.push(
      addressIn(inner, 1),
      addressIn(inner, 1),
      addressIn(twin, 128),
      addressIn(outer, 1),
      addressIn(pipe, 1),
    );
  });
  expect(addresses).toEqual([0, 192, 64, 96, 64, 224, 576]);
});

describe('mistakes', () => {
  const withPool = (body, device) =>
    launch(() => {
      const [pipe, pool] = [new C.TPipe(), new C.TBufPool('VECCALC', 2)];
      addressIn(pipe, 64);
      pipe.InitBufPool(pool, 256);
      body(pool, pipe);
    }, device);

  it.each([
    ['a buffer too large', (pool) => addressIn(pool, 257), /takes UB bytes 64 to 351, .* has bytes 64 to 319/],
    ['a pool with no space', () => addressIn(new C.TBufPool('VECIN'), 32), /Call pipe.InitBufPool/],
    ["a pool after its TPipe's Reset", (pool, pipe) => (pipe.Reset(), addressIn(pool, 32)), /with no space/],
    ['a share too large', (pool, pipe) => pipe.InitBufPool(new C.TBufPool('VECIN'), 288, pool), /asks for 288 bytes/],
    ['another memory', (pool) => pool.InitBuffer(new C.TBuf('A1'), 32), /pool in UB for space in L1/],
    ['no pool', (_, pipe) => pipe.InitBufPool(new C.TBuf(), 32), /takes a TBufPool/],
  ])('refuses %s', (_, body, message) => expect(() => withPool(body)).toThrow(message));

  it('finds more buffers than bufIDSize', () => {
    expect(codes(withPool((pool) => pool.InitBuffer(new C.TQue('VECIN', 1), 3, 32)))).toContain('too-many-buffers');
  });

  it('finds a pool that is used again after Reset, where the chip forgets its place', () => {
    const again = (pool) => (pool.Reset(), addressIn(pool, 32));
    expect(codes(withPool(again))).toContain('tpipe-set-up');
    expect(codes(withPool(again, 'ascend-950pr'))).not.toContain('tpipe-set-up');
  });
});
