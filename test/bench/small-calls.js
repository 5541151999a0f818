// Kernels made of small calls, where the cost of a call is all that counts. They use only what the first release has.

const COUNT = 128;

function adding(C, add) {
  return (z, x, passes) => {
    const pipe = new C.TPipe();
    const [a, b, sum] = [0, 1, 2].map(() => {
      const buffer = new C.TBuf();
      pipe.InitBuffer(buffer, 2 * COUNT);
      return buffer.Get('float16');
    });
    C.DataCopy(a, x, COUNT);
    C.DataCopy(b, x.offset(COUNT), COUNT);
    C.PipeBarrier('PIPE_ALL');
    for (let pass = 0; pass < passes; pass++) add(sum, a, b);
    C.PipeBarrier('PIPE_ALL');
    C.DataCopy(z, sum, COUNT);
  };
}

function tileLoop(C) {
  return (z, x, passes) => {
    const pipe = new C.TPipe();
    const [input, output] = [new C.TQue('VECIN', 2), new C.TQue('VECOUT', 2)];
    for (const queue of [input, output]) pipe.InitBuffer(queue, 2, 2 * COUNT);
    for (let at = 0; at < passes * COUNT; at += COUNT) {
      const tile = input.AllocTensor('float16');
      C.DataCopy(tile, x.offset(at), COUNT);
      input.EnQue(tile);
      const [src, dst] = [input.DeQue('float16'), output.AllocTensor('float16')];
      C.Add(dst, src, src, COUNT);
      output.EnQue(dst);
      input.FreeTensor(src);
      const result = output.DeQue('float16');
      C.DataCopy(z.offset(at), result, COUNT);
      output.FreeTensor(result);
    }
  };
}

function job({ empty, randn }, C, kernel, passes, callsInPass, outputSize) {
  const x = randn(Math.max(outputSize, 2 * COUNT), 'float16');
  const z = empty([outputSize], 'float16');
  return {
    launch: () => C.launch({ device: 'atlas-a2', numBlocks: 1 }, kernel, z, x, passes),
    calls: passes * callsInPass,
  };
}

/** From a library's two modules, each gives a launch, and the number of vector calls and copies in it. */
export const SMALL_CALLS = {
  'Add with a count'(main, C) {
    const kernel = adding(C, (sum, a, b) => C.Add(sum, a, b, COUNT));
    return job(main, C, kernel, 50_000, 1, COUNT);
  },
  'Add with a mask'(main, C) {
    const kernel = adding(C, (sum, a, b) => C.Add(sum, a, b, COUNT, 1, [1, 1, 1, 8, 8, 8]));
    return job(main, C, kernel, 20_000, 1, COUNT);
  },
  'a loop of queues, copies and Add': (main, C) => job(main, C, tileLoop(C), 10_000, 3, 10_000 * COUNT),
};
