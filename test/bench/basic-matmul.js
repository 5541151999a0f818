// A tiled half matmul in the cube's basic calls, with B stored as [N, K]. It takes the library as an argument, since the
// tests give it the source and the benchmarks the build.

const FRACTAL = 256;
const fractals = (elements) => Math.ceil(elements / 16);

/**
 * The kernel, for the module kernelscope/ascendc. Each core takes a `share` of [rows, columns] of C, in tiles of `base`,
 * [m, n, k]. L1 has `buffers` buffers for each operand, of `steps` [A's, B's] tiles along k. With `passes`, the rows of C are
 * cut into that many parts, which all cores go through one after another.
 */
export function basicMatmul(C) {
  const isNewer = (device) => device.startsWith('ascend-950');

  return function matmul(a, b, c, { device, size, share, base, steps, buffers, passes = 1 }) {
    const [baseM, baseN, baseK] = base;
    const several = (count, make) => Array.from({ length: count }, (_, i) => make(i));
    const operands = [
      { source: a, rows: baseM, step: steps[0], positions: ['A1', 'A2'], address: 0, firstId: 0 },
      { source: b, rows: baseN, step: steps[1], positions: ['B1', 'B2'], address: 2 ** 18, firstId: 2 },
    ].map(({ rows, step, positions, address, ...rest }) => ({
      ...rest,
      step,
      copies: 0,
      l1: several(buffers, (i) => {
        const count = rows * step * baseK;
        return new C.LocalTensor('float16', positions[0], address + 2 * i * count, count);
      }),
      l0: several(2, (i) => new C.LocalTensor('float16', positions[1], 2 * i * rows * baseK, rows * baseK)),
    }));
    const sums = new C.LocalTensor('float32', 'CO1', 0, baseM * baseN);
    const pair = (event, id) => [C.SetFlag(event, id), C.WaitFlag(event, id)];
    const freeFlags = (call) => {
      for (const { firstId } of operands) for (let i = 0; i < buffers; i++) call('MTE1_MTE2', firstId + i);
      for (const id of [0, 1]) call('M_MTE1', id);
      call('FIX_M', 0);
    };

    const bufferOf = (operand) => operand.copies % buffers;
    function copyIn(operand, first, rows, slice) {
      operand.copies++;
      const id = operand.firstId + bufferOf(operand);
      const shape = { nValue: rows, dValue: operand.step * baseK, srcDValue: size };
      const params = { ndNum: 1, ...shape, dstNzC0Stride: 16 * fractals(rows), dstNzNStride: 1 };
      C.WaitFlag('MTE1_MTE2', id);
      C.DataCopy(operand.l1[bufferOf(operand)], operand.source.offset(first * size + slice * baseK), params);
      pair('MTE2_MTE1', id);
    }

    function load(operand, rows, slice, side) {
      const [down, across] = [fractals(rows), baseK / 16];
      const from = operand.l1[bufferOf(operand)].offset((slice % operand.step) * down * across * FRACTAL);
      const to = operand.l0[side];
      if (operand !== operands[0] || isNewer(device))
        C.LoadData(to, from, { repeatTimes: down * across, srcStride: 1 });
      else {
        for (let i = 0; i < down; i++) {
          const params = { repeatTimes: across, srcStride: down };
          C.LoadData(to.offset(i * across * FRACTAL), from.offset(i * FRACTAL), params);
        }
      }
    }

    function tile(top, left, m, n) {
      const [firsts, extents] = [
        [top, left],
        [m, n],
      ];
      C.WaitFlag('FIX_M', 0);
      for (let slice = 0; slice < size / baseK; slice++) {
        const side = slice % 2;
        operands.forEach((operand, i) => slice % operand.step === 0 && copyIn(operand, firsts[i], extents[i], slice));
        C.WaitFlag('M_MTE1', side);
        operands.forEach((operand, i) => load(operand, extents[i], slice, side));
        for (const operand of operands) {
          if ((slice + 1) % operand.step === 0) C.SetFlag('MTE1_MTE2', operand.firstId + bufferOf(operand));
        }
        pair('MTE1_M', side);
        C.Mmad(sums, operands[0].l0[side], operands[1].l0[side], { m, n, k: baseK, cmatrixInitVal: slice === 0 });
        C.SetFlag('M_MTE1', side);
      }
      pair('M_FIX', 0);
      const params = { nSize: n, mSize: m, srcStride: 16 * fractals(m), dstStride: size, quantPre: 'F322F16' };
      C.Fixpipe(c.offset(top * size + left), sums, params);
      C.SetFlag('FIX_M', 0);
    }

    freeFlags(C.SetFlag);
    const coresDown = size / passes / share[0];
    const left = Math.floor(C.GetBlockIdx() / coresDown) * share[1];
    const right = Math.min(size, left + share[1]);
    for (let pass = 0; pass < passes; pass++) {
      const top = (pass * size) / passes + (C.GetBlockIdx() % coresDown) * share[0];
      for (let column = left; column < right; column += baseN) {
        for (let row = top; row < top + share[0]; row += baseM)
          tile(row, column, baseM, Math.min(baseN, right - column));
      }
    }
    freeFlags(C.WaitFlag);
  };
}
