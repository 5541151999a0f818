// Where the copies and loads put each element, against formulas that are written out here.
import { empty, reference, tensor, zeros } from 'kernelscope';
import * as C from 'kernelscope/ascendc';
import { describe, expect, it } from 'vitest';
import {
  codes,
  draining,
  faultOf,
  loadOperand,
  local,
  matrixOf,
  multiply,
  onCube,
  settle,
  toStrips,
  valuesOf,
} from './kernels.ts';

const [A2, NEWER] = ['atlas-a2', 'ascend-950pr'];

/** `size` zeros, with `put(r, c)` giving the place and the value of each element of a matrix. */
function placed(size, rows, columns, put) {
  const values = new Array(size).fill(0);
  for (let r = 0; r < rows; r++) for (let c = 0; c < columns; c++) values[put(r, c)[0]] = put(r, c)[1];
  return values;
}

describe('L1', () => {
  /** L1's first 4096 int16, which start as zeros. */
  const after = (body, source) => {
    const kernel = (source, out) => {
      const l1 = local('int16', 'A1');
      C.Fill(l1, { repeatTimes: 1, blockNum: 256 });
      settle();
      body(l1, source);
      settle();
      C.DataCopy(out, l1, 4096);
    };
    const run = onCube(A2, kernel, source, empty(4096, 'int16'));
    expect(codes(run)).toEqual([]);
    return valuesOf(run.output);
  };
  const counting = tensor(
    Array.from({ length: 2048 }, (_, i) => i + 1),
    'int16',
  );

  it('takes several matrices into strips, with every stride', () => {
    const got = after((l1, source) => C.DataCopy(l1, source, [2, 5, 21, 300, 40, 20, 3, 1024]), counting);
    const wanted = placed(4096, 10, 21, (line, c) => {
      const [t, r] = [Math.floor(line / 5), line % 5];
      return [t * 1024 + ((c >> 4) * 20 + r * 3) * 16 + (c % 16), t * 300 + r * 40 + c + 1];
    });
    expect(got).toEqual(wanted);
  });

  it('takes fractals backwards', () => {
    const params = { startIndex: 5, repeatTimes: 3, srcStride: 2, dstGap: 1, addrMode: 1 };
    const got = after((l1, source) => C.LoadData(l1, source, params), counting);
    expect(got).toEqual(placed(4096, 3, 256, (t, i) => [512 * t + i, (5 - 2 * t) * 256 + i + 1]));
  });

  it('is filled in runs of blocks', () => {
    const got = after((l1) => C.InitConstValue(l1, [3, 2, 5, -7]), counting);
    expect(got).toEqual(placed(4096, 3, 32, (t, i) => [7 * 16 * t + i, -7]));
  });
});

describe('the image-to-column load', () => {
  const [H, W, channels, n] = [5, 6, 32, 16];
  const pixelAt = (y, x, channel) => ((7 * y + 3 * x + channel) % 11) - 5;
  const image = matrixOf(H * W, channels, 'float16', (pixel, channel) =>
    pixelAt(Math.floor(pixel / W), pixel % W, channel),
  );

  /** Rows `m` by columns `k` of what `load` leaves in L0A, seen through a product with an identity. */
  const loaded = (device, m, k, load) => {
    const kernel = (image, identity, c) => {
      toStrips(local('float16', 'A1'), image, H * W, channels, H * W);
      const right = loadOperand(device, 'B', 'float16', identity, k, k);
      load(local('float16', 'A2'), local('float16', 'A1'));
      settle();
      C.Mmad(local('float32', 'CO1'), local('float16', 'A2'), right.l0, { m, n: k, k });
      settle();
      C.Fixpipe(c, local('float32', 'CO1'), [k, m, 16 * Math.ceil(m / 16), k]);
    };
    const run = onCube(
      device,
      kernel,
      image,
      matrixOf(k, k, 'float16', (r, c) => Number(r === c)),
      empty([m, k], 'float32'),
    );
    expect(codes(run)).toEqual([]);
    return valuesOf(run.output);
  };

  // A filter of 2 rows and 3 columns, which steps by 2 across and is dilated by 2 down, has 6 × 4 places.
  const filter = { filterH: 2, filterW: 3, strideW: 2, dilationFilterH: 2 };
  const params = { padList: [1, 2, 2, 1], l1H: H, l1W: W, channelSize: channels, padValue: 9, ...filter };
  const unfolded = [];
  for (let top = -2; top + 2 < H + 1; top++) {
    for (let left = -1; left + 2 < W + 2; left += 2) {
      const row = [];
      for (let first = 0; first < channels; first += n) {
        for (const y of [top, top + 2]) {
          for (const x of [left, left + 1, left + 2]) {
            for (let c = first; c < first + n; c++) row.push(y < 0 || y >= H || x < 0 || x >= W ? 9 : pixelAt(y, x, c));
          }
        }
      }
      unfolded.push(row);
    }
  }

  it.each([
    [A2, 'LoadData'],
    [NEWER, 'LoadData'],
    [NEWER, 'LoadDataWithStride'],
  ])('unfolds a padded image under a strided, dilated filter on %s, with %s', (device, call) => {
    const got = loaded(device, 19, 96, (a2, a1) => {
      if (call !== 'LoadData') C.SetLoadDataRepeatWithStride({ dstStride: 2 });
      C[call](a2, a1, { ...params, mStartPt: 5, mExtension: 19, kStartPt: 64, kExtension: 96 });
    });
    expect(got).toEqual(unfolded.slice(5).flatMap((row) => row.slice(64, 160)));
  });

  it('takes its image, padding and repeats from the registers', () => {
    const got = loaded(A2, 24, 48, (a2, a1) => {
      C.SetFmatrix(H, W, params.padList, C.FmatrixMode.FMATRIX_LEFT);
      C.SetLoadDataPaddingValue(9);
      C.SetLoadDataRepeat({ repeatStride: 4, repeatTime: 3, repeatMode: 1 });
      const filterConfig = 0x02_01_02_03_01_02n;
      C.LoadData(a2, a1, { channelSize: channels, extConfig: (24 << 16) | 16, filterConfig });
    });
    expect(got).toEqual(unfolded.flatMap((row) => [0, 64, 128].flatMap((first) => row.slice(first, first + 16))));
  });

  it('goes on from the start of L1 at the boundary', () => {
    const got = loaded(A2, 30, 32, (a2, a1) => {
      C.SetLoadDataBoundary(1024);
      C.LoadData(a2, a1, { l1H: H, l1W: W, channelSize: channels, mExtension: 30, kExtension: 32 });
    });
    const inL1 = (block, c) => valuesOf(image)[(block % 30) * channels + 16 * Math.floor(block / 30) + c];
    expect(got).toEqual(placed(30 * 32, 30, 32, (r, c) => [32 * r + c, inL1((30 * (c >> 4) + r) % 32, c % 16)]));
  });
});

describe('Fixpipe', () => {
  const at = (r, c) => 5 * r - c;
  const x = matrixOf(18, 48, 'float16', at);
  const drained = (device, dtype, drain, source = x, ...more) => {
    const run = draining(device, source, 2048, dtype, drain, ...more);
    expect(codes(run)).toEqual([]);
    return valuesOf(run.output);
  };
  const word = (scale, offset = 0, isSigned = true) =>
    BigInt(new Uint32Array(Float32Array.of(scale).buffer)[0]) |
    (BigInt(offset & 511) << 37n) |
    (BigInt(isSigned) << 46n);
  const inStrips = (width, stride) => (r, c) => [Math.floor(c / width) * stride + r * width + (c % width), at(r, c)];

  it.each([
    ['rows', A2, 'float32', { dstStride: 50 }, 'ROW_MAJOR', (r, c) => [50 * r + c, at(r, c)]],
    [
      'rows with relu',
      A2,
      'bfloat16',
      { reluEn: true, quantPre: 'F322BF16' },
      'ROW_MAJOR',
      (r, c) => [48 * r + c, Math.max(0, at(r, c))],
    ],
    ['strips', A2, 'float32', { dstStride: 40 }, 'NZ', inStrips(16, 320)],
    ['strips of half', A2, 'float16', { dstStride: 20, quantPre: 'F322F16' }, 'NZ', inStrips(16, 320)],
    ['split strips', A2, 'float32', { dstStride: 20, isChannelSplit: true }, 'NZ', inStrips(8, 160)],
    ["the 950's strips", NEWER, 'float32', { dstStride: 320, params: {} }, 'NZ', inStrips(16, 320)],
    ['columns', NEWER, 'float32', { dstStride: 20, params: {} }, 'COLUMN_MAJOR', (r, c) => [20 * c + r, at(r, c)]],
    [
      'merged strips of int8, with the last left narrow',
      A2,
      'int8',
      { dstStride: 20, quantPre: 'QF322B8_PRE', deqScalar: word(1) },
      'NZ',
      (r, c) => [c < 32 ? 32 * r + c : 640 + 16 * r + c - 32, at(r, c)],
    ],
  ])('writes %s', (_, device, dtype, params, format, put) => {
    const got = drained(device, dtype, (out, sums, whole) => C.Fixpipe(out, sums, { ...whole, ...params }, { format }));
    expect(got).toEqual(placed(2048, 18, 48, put));
  });

  it.each([
    [A2, { ndNum: 3, srcNdStride: 2, dstNdStride: 300 }],
    [NEWER, { ndNum: 3, srcNdStride: 32, dstNdStride: 300 }],
    [NEWER, { params: { ndNum: 3, srcNdStride: 32, dstNdStride: 300 } }],
  ])('writes several matrices on %s', (device, matrices) => {
    const got = drained(device, 'float32', (out, sums, whole) =>
      C.Fixpipe(out, sums, { ...whole, nSize: 16, dstStride: 16, ...matrices }),
    );
    expect(got).toEqual(placed(2048, 18, 48, inStrips(16, 300)));
  });

  it('scales to 8 bits with ties to even, an offset and saturation', () => {
    const source = matrixOf(2, 8, 'float16', (_, c) => [1, 3, -5, 200, 600, -600, 7, 0][c]);
    const quantised = (dtype, deqScalar) =>
      drained(
        A2,
        dtype,
        (out, sums, whole) => C.Fixpipe(out, sums, { ...whole, quantPre: 'QF322B8_PRE', deqScalar }),
        source,
      ).slice(0, 8);
    expect(quantised('int8', word(0.5, -3))).toEqual([-3, -1, -5, 97, 127, -128, 1, -3]);
    expect(quantised('uint8', word(0.5, 1, false))).toEqual([1, 3, 0, 101, 255, 0, 5, 1]);
    // The product is held to 255 before the offset is added.
    expect(quantised('int8', word(0.5, -200))[4]).toBe(55);
  });

  it.each(['Fixpipe', 'DataCopy'])('gives each column its own scale, through %s', (call) => {
    const scales = tensor(
      Array.from({ length: 48 }, (_, c) => Number(word(2 ** ((c % 4) - 2)))),
      'uint64',
    );
    const drain = (out, sums, whole, scales) => {
      const [staged, buffer] = [local('uint64', 'C1', 131072), local('uint64', 'C2PIPE2GM', 0, 384)];
      C.DataCopy(staged, scales, 48);
      settle();
      if (call === 'Fixpipe') return C.Fixpipe(out, sums, staged, { ...whole, quantPre: 'VDEQF16' });
      C.DataCopy(buffer, staged, 48);
      C.SetFixPipeConfig(buffer);
      C.SetFixpipeNz2ndFlag(1, 0, 0);
      C.DataCopy(out, sums, { ...whole, quantPre: 'VDEQF16', nz2ndEn: true });
    };
    const got = drained(A2, 'float16', drain, matrixOf(18, 48, 'int8', at), scales);
    expect(got).toEqual(placed(2048, 18, 48, (r, c) => [48 * r + c, at(r, c) * 2 ** ((c % 4) - 2)]));
  });

  it('lets cores add into one matrix', () => {
    const [a, b] = [matrixOf(4, 9, 'float16', at), matrixOf(9, 5, 'float16', at)];
    const kernel = (a, b, c) => {
      const { sums, whole } = multiply(A2, a, b, { type: 'float16', m: 4, n: 5, k: 9 });
      C.SetAtomicAdd('float32');
      C.Fixpipe(c, sums, whole);
    };
    const run = C.launch({ device: A2, numBlocks: 3, kernelType: 'cube' }, kernel, a, b, zeros([4, 5], 'float32'));
    expect([valuesOf(run.output), codes(run)]).toEqual([valuesOf(reference.matmul(a, b)).map((sum) => 3 * sum), []]);
  });

  it('writes L1, where a later copy finds it', () => {
    const got = drained(A2, 'float16', (out, sums, whole) => {
      const l1 = local('float16', 'C1', 131072);
      C.Fixpipe(l1, sums, { ...whole, dstStride: 18, quantPre: 'F322F16' }, { format: 'NZ' });
      settle();
      C.DataCopy(out, l1, 18 * 48);
    });
    expect(got).toEqual(placed(2048, 18, 48, inStrips(16, 288)));
  });
});

it('lets a static tensor in L0 reach past its count, as far as the next one', () => {
  const filling = (fractals) => () => {
    local('float16', 'A2', 1024, 512);
    C.Fill(local('float16', 'A2', 0, 256), { repeatTimes: 1, blockNum: fractals });
  };
  expect(codes(onCube(A2, filling(2)))).toEqual([]);
  expect(faultOf(() => onCube(A2, filling(3))).code).toBe('out-of-bounds');
});

describe('an int4 tensor', () => {
  it('counts 4-bit elements, however it is made', () => {
    onCube(A2, () => {
      const [pipe, queue, buffer] = [new C.TPipe(), new C.TQue('A1', 1), new C.TBuf('A2')];
      pipe.InitBuffer(queue, 1, 64);
      pipe.InitBuffer(buffer, 64);
      const tensors = [
        queue.AllocTensor('int4'),
        buffer.Get('int4'),
        new C.LocalMemAllocator('L0B').Alloc('int4', 128),
      ];
      for (const each of [...tensors, local('float16', 'CO1', 0, 64).ReinterpretCast('int4')]) {
        expect([each.GetSize(), each.offset(64).GetSize(), each.offset(64).GetPhyAddr()]).toEqual([128, 64, 32]);
      }
    });
  });

  it('is refused by vector calls other than Cast', () => {
    const kernel = () =>
      C.Compare(
        local('int4', 'VECIN', 0, 256),
        ...[256, 512].map((at) => local('float16', 'VECIN', at, 128)),
        'LT',
        128,
      );
    const { code, message } = faultOf(() => C.launch({ device: A2, numBlocks: 1 }, kernel));
    expect([code, message]).toEqual(['not-modelled', expect.stringContaining('Compare on int4')]);
  });
});
