// Kernels that do what three of the vendor's samples do, for the rows of their published timings. They take the library
// as an argument, since the tests give them its source and the benchmarks its build.

const HALF = 'float16';

/** `ks` is the module kernelscope, and `C` is kernelscope/ascendc. */
export function timingKernels({ empty }, C) {
  const halves = (position, address, count) => new C.LocalTensor(HALF, position, address, count);
  const pair = (event, id = 0) => [C.SetFlag(event, id), C.WaitFlag(event, id)];

  /** z = x + y in rows of 8192. Sources `tile` apart are in the same bank groups unless that is an odd 128. */
  function add(x, y, z, { tile, buffers, bypass, scalar }) {
    const [rows, core, cores] = [x.GetSize() / 8192, C.GetBlockIdx(), C.GetBlockNum()];
    const startOf = (index) => 8192 * (index * Math.floor(rows / cores) + Math.min(index, rows % cores));
    if (bypass) for (const source of [x, y]) source.SetL2CacheHint('CACHE_MODE_DISABLE');
    const ids = buffers === 1 ? [0] : [0, 1];
    const tiles = ids.map((id) => [0, 1, 2].map((i) => halves('VECCALC', 2 * tile * (3 * id + i), tile)));
    for (const id of ids) for (const event of ['V_MTE2', 'MTE3_V']) C.SetFlag(event, id);
    for (let at = startOf(core), end = startOf(core + 1), id = 0; at < end; at += tile, id = (id + 1) % buffers) {
      const [[a, b, sum], count] = [tiles[id], Math.min(tile, end - at)];
      C.WaitFlag('V_MTE2', id);
      C.DataCopy(a, x.offset(at), count);
      C.DataCopy(b, y.offset(at), count);
      pair('MTE2_V', id);
      C.WaitFlag('MTE3_V', id);
      if (scalar) for (let i = 0; i < count; i++) sum.SetValue(i, a.GetValue(i) + b.GetValue(i));
      else C.Add(sum, a, b, count);
      C.SetFlag('V_MTE2', id);
      pair('V_MTE3', id);
      C.DataCopy(z.offset(at), sum, count);
      C.SetFlag('MTE3_V', id);
    }
    for (const id of ids) for (const event of ['V_MTE2', 'MTE3_V']) C.WaitFlag(event, id);
  }

  /** Reads a matrix in tiles: `strips` strips of columns one after another, each `passes` times. */
  function read(x, { to, shape: [M, N], tile: [rows, columns], passes = 1, strips = 1, whole }) {
    const [core, cores] = [C.GetBlockIdx(), C.GetBlockNum()];
    const local = halves(to === 'UB' ? 'VECIN' : 'A1', 0, rows * columns);
    const copy = (from, width) => {
      if (to === 'UB') {
        const params = { blockCount: rows, blockLen: 2 * width, srcStride: 2 * (N - width), dstStride: 0 };
        return C.DataCopyPad(local, from, params, { isPad: false });
      }
      const strides = { srcDValue: N, dstNzC0Stride: rows, dstNzNStride: 1 };
      C.DataCopy(local, from, { ndNum: 1, nValue: rows, dValue: width, ...strides });
    };
    const readShare = (share, left, right) => {
      for (let row = (share * M) / cores; row < ((share + 1) * M) / cores; row += rows) {
        for (let at = left; at < right; at += columns) copy(x.offset(row * N + at), Math.min(columns, right - at));
      }
    };
    if (whole) {
      x.SetL2CacheHint('CACHE_MODE_DISABLE');
      for (let i = 0; i < cores; i++) readShare(whole === 'in step' ? i : (i + core) % cores, 0, N);
      return;
    }
    for (let left = 0; left < N; left += N / strips) {
      for (let pass = 0; pass < passes; pass++) readShare(core, left, left + N / strips);
    }
  }

  /** C = A · Bᵀ by the Matmul library. With `passes`, all cores go through that many parts of C's rows in turn. */
  function* multiply(a, b, c, { tiling, config, passes }) {
    const { M, N, Ka, singleCoreM, singleCoreN } = tiling;
    const [plain, transposed] = [false, true].map((isTrans) => C.MatmulType('GM', 'ND', HALF, isTrans));
    const matmul = new C.Matmul(plain, transposed, plain, plain, config);
    yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), undefined, matmul, tiling);
    const coresDown = M / passes / singleCoreM;
    const left = Math.floor(C.GetBlockIdx() / coresDown) * singleCoreN;
    matmul.SetTail(singleCoreM, Math.min(singleCoreN, N - left));
    for (let top = (C.GetBlockIdx() % coresDown) * singleCoreM; top < M; top += M / passes) {
      matmul.SetTensorA(a.offset(top * Ka));
      matmul.SetTensorB(b.offset(left * Ka), true);
      yield* matmul.IterateAll(c.offset(top * N + left));
    }
    matmul.End();
  }

  const options = (device, numBlocks, kernelType = 'vector') => ({ device, numBlocks, kernelType, values: false });

  function runAdd(device, cores, step, part) {
    // Two buffers of the 950's published tile exceed the UB that a kernel may use. The next that fits has no bank
    // conflicts, which the sample has, so this is the one after.
    const large = device === 'atlas-a2' ? 16384 : step < 4 ? 21760 : 20992;
    const plan = {
      tile: step < 3 ? 4096 : step === 6 ? 16256 : large,
      buffers: step < 4 ? 1 : 2,
      bypass: step > 4,
      scalar: step === 0,
    };
    const tensors = [0, 1, 2].map(() => empty((8192 * 8192) / part, HALF));
    return C.launch(options(device, cores), add, ...tensors, plan);
  }

  const FOUR_TIMES = { tile: [64, 1024], passes: 4 };
  /** By case, from 1. */
  const READS = {
    UB: [
      ...[{ tile: [1, 64] }, { tile: [64, 64] }, { tile: [64, 1024] }, { tile: [64, 1024] }],
      ...[FOUR_TIMES, { ...FOUR_TIMES, strips: 4 }],
      ...['in step', 'staggered'].map((whole) => ({ tile: [128, 64], whole })),
    ],
    L1: [
      ...[{ tile: [64, 64] }, { tile: [64, 256] }, { tile: [64, 256] }],
      ...[FOUR_TIMES, { ...FOUR_TIMES, strips: 4 }],
      ...['in step', 'staggered'].map((whole) => ({ tile: [256, 64], whole })),
    ],
  };

  function runRead(device, cores, step, to, shape) {
    const plan = { to, shape, ...READS[to][step - 1] };
    return C.launch(options(device, cores, to === 'UB' ? 'vector' : 'cube'), read, empty(shape, HALF), plan);
  }

  /** The samples take some of these from the vendor's search. They are as its README gives them. */
  function tilingOf(isA2, cores, step, M) {
    const [baseM, baseN] = step === 0 ? [64, 64] : [isA2 ? 128 : 256, 256];
    const shares = step === 2 ? [4096, isA2 ? 683 : 512] : [step > 5 ? 1024 : 2048, isA2 ? 1536 : 1024];
    const [singleCoreM, singleCoreN] = cores === 1 ? [M, 8192] : shares;
    const [stepKa, stepKb] = step < 4 ? [1, 1] : [step === 4 ? 2 : isA2 ? 8 : 4, 4];
    const buffers = step < 4 ? 1 : 2;
    return {
      ...{ usedCoreNum: cores, M, N: 8192, Ka: 8192, Kb: 8192, singleCoreM, singleCoreN, singleCoreK: 8192 },
      ...{ baseM, baseN, baseK: 64, stepM: 1, stepN: 1, stepKa, stepKb },
      ...{ depthA1: buffers * stepKa, depthB1: buffers * stepKb, dbL0A: 2, dbL0B: 2, dbL0C: 1 },
      ...{ iterateOrder: 0, isBias: 0 },
    };
  }

  function runMatmul(device, cores, step, part) {
    const tiling = tilingOf(device === 'atlas-a2', cores, step, 8192 / part);
    const config = step < 4 ? C.CFG_NORM : { ...C.CFG_MDL, isConstantTiling: step > 6, enUnitFlag: step === 8 };
    const tensors = [tiling.M, 8192, tiling.M].map((rows) => empty([rows, 8192], HALF));
    return C.launch(options(device, cores, 'cube'), multiply, ...tensors, { tiling, config, passes: step > 5 ? 2 : 1 });
  }

  /** One row of the published timings. The rows of case 0 repeat one pattern, and so run on a `part` of their data. */
  function runRow({ kind, device: published, cores, variant, shape }) {
    const device = published.startsWith('atlas') ? 'atlas-a2' : 'ascend-950pr';
    const step = Number(/case (\d)/.exec(variant)[1]);
    const part = step > 0 ? 1 : kind === 'vector' ? 1024 : 8;
    if (kind === 'vector') return { run: runAdd(device, cores, step, part), part };
    if (kind === 'cube') return { run: runMatmul(device, cores, step, part), part };
    return { run: runRead(device, cores, step, /GM->(\w+)/.exec(variant)[1], JSON.parse(shape)), part };
  }

  /** The row's total and each pipe's mean busy time, in µs. */
  function timesOf(row) {
    const { run, part } = runRow(row);
    const scale = (part * run.microseconds) / run.cycles / run.cores.length;
    const busy = (pipe) => scale * run.cores.reduce((sum, core) => sum + core.busy[pipe], 0);
    const pipes = Object.fromEntries(Object.keys(run.cores[0].busy).map((pipe) => [pipe, busy(pipe)]));
    return { total: part * run.microseconds, pipes, run };
  }

  return { timesOf };
}
