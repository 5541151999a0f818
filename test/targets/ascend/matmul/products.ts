// Whole matmuls through the library, on small integers, whose sums are exact in every type.
import { empty, reference, tensor, workspace, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';

export const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

export function seeded(seed) {
  const next = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return { between, pick: (...choices) => choices[between(0, choices.length - 1)] };
}

export function integers(shape, dtype, seed) {
  const { between } = seeded(seed);
  const size = shape.reduce((all, one) => all * one);
  return tensor(
    Array.from({ length: size }, () => between(-3, 3)),
    dtype,
    shape,
  );
}

export const systemWorkspace = () => workspace(16 * 2 ** 20, 'uint8');

/** Two to a byte, the even one in its low half. */
function packed(matrix) {
  const values = matrix.toArray();
  return tensor(
    values.flatMap((low, i) => (i % 2 ? [] : [((values[i + 1] << 28) >> 24) | (low & 15)])),
    'int8',
  );
}

/** Strips of `width` columns. The sizes must be whole fractals. */
export const inStrips = (matrix, width) =>
  matrix.reshape([matrix.shape[0], matrix.shape[1] / width, width]).transpose([1, 0, 2]);

export function tilingFor({ device = 'atlas-a2', m, n, k, dtype = 'float16', result = 'float32', cores = 1, ...rest }) {
  const search = new C.MultiCoreMatmulTiling(device);
  search.SetDim(cores);
  search.SetAType('GM', 'ND', dtype, !!rest.transA);
  search.SetBType('GM', 'ND', dtype, !!rest.transB);
  search.SetCType(rest.position ?? 'GM', 'ND', result);
  search.SetOrgShape(m, n, k);
  search.EnableBias(!!rest.bias);
  search.EnableMultiCoreSplitK(!!rest.splitsK);
  if (rest.base) search.SetFixSplit(...rest.base);
  if (rest.l1) search.SetBufferSpace(rest.l1);
  if (rest.traverse) search.SetTraverse(rest.traverse);
  return search.GetTiling();
}

/** A core's share, numbered with m fastest. */
export function shareOf({ M, N, Ka, singleCoreM, singleCoreN, singleCoreK }, core) {
  const [down, across] = [Math.ceil(M / singleCoreM), Math.ceil(N / singleCoreN)];
  const [row, column] = [(core % down) * singleCoreM, (Math.floor(core / down) % across) * singleCoreN];
  const depth = Math.floor(core / (down * across)) * singleCoreK;
  const tail = [Math.min(singleCoreM, M - row), Math.min(singleCoreN, N - column), Math.min(singleCoreK, Ka - depth)];
  return { row, column, depth, tail };
}

/** `change` edits the tiling, and `without` names a step to leave out. */
export function multiply(options) {
  const {
    device = 'atlas-a2',
    m,
    n,
    k,
    dtype = 'float16',
    result = 'float32',
    transA = false,
    transB = false,
  } = options;
  const { bias, config, isMixed, byTile, splitsK, change, without, values } = options;
  const tiling = Object.assign(tilingFor(options), change);
  const stored = dtype === 'int4' ? 'int8' : dtype;
  const [a, b] = [integers([m, k], stored, 1), integers([k, n], stored, 2)];
  const row = integers([n], bias ?? 'float32', 3);

  function* kernel(aBytes, bBytes, biases, c, space) {
    const [x, y] = [aBytes, bBytes].map((bytes) => {
      const typed = new C.GlobalTensor(dtype);
      typed.SetGlobalBuffer(bytes);
      return typed;
    });
    const types = [[dtype, transA], [dtype, transB], [result], [row.dtype]].map((type) =>
      C.MatmulType('GM', 'ND', ...type),
    );
    const mm = new C.Matmul(...types, config);
    if (yield* C.REGIST_MATMUL_OBJ(new C.TPipe(), space, mm, tiling)) return;
    if (C.GetBlockIdx() >= tiling.usedCoreNum && without !== 'return') return;
    const { row: i, column: j, depth: p, tail } = shareOf(tiling, C.GetBlockIdx());
    if (without !== 'SetTail') mm.SetTail(...tail);
    mm.SetTensorA(x.offset(transA ? p * m + i : i * k + p), transA);
    mm.SetTensorB(y.offset(transB ? j * k + p : p * n + j), transB);
    if (bias && p === 0) mm.SetBias(biases.offset(j));
    const [share, atomic] = [c.offset(i * n + j), splitsK ? 1 : 0];
    if (!byTile) yield* mm.IterateAll(share, atomic);
    else while (mm.Iterate()) yield* mm.GetTensorC(share, atomic);
    mm.End();
  }

  const inputs = [transA ? a.transpose() : a, transB ? b.transpose() : b].map((x) =>
    dtype === 'int4' ? packed(x) : x,
  );
  const output = (splitsK && without !== 'zeros' ? zeros : empty)([m, n], result);
  const numBlocks = options.numBlocks ?? (isMixed ? Math.ceil(tiling.usedCoreNum / 2) : tiling.usedCoreNum);
  const launch = { device, numBlocks, kernelType: isMixed ? 'mix(1,2)' : 'cube', values };
  const run = C.launch(launch, kernel, ...inputs, row, output, systemWorkspace());
  const biases = row.toArray();
  const expected = () =>
    reference
      .matmul(a, b)
      .toArray()
      .map((sum, at) => sum + (bias ? biases[at % n] : 0));
  return { run, tiling, expected, inputs: [...inputs, row] };
}

/** The first few elements that differ. The sign of a zero is left open. */
export const wrongIn = (actual, expected) =>
  expected
    .flatMap((value, at) => (actual[at] === value ? [] : [{ at, value: actual[at], expected: value }]))
    .slice(0, 3);
