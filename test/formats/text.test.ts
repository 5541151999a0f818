import { describe, expect, it } from 'vitest';
import { writeTensor } from '../../src/formats/index.ts';
import { tensor } from '../../src/numeric/create.ts';
import { readText } from './build.ts';

describe('a table reads the same', () => {
  it.each([
    ['with commas', '1.5,-2\n0.25,4000'],
    ['with a header, a byte order mark and CRLF', '\uFEFFx,y\r\n1.5,-2\r\n0.25,4000\r\n'],
    [
      'with a title, a date and empty rows',
      'Run 3, range [0, 1];\nExported 2024-01-02,\n,\n\nx,y\n1.5,-2\n,\n0.25,4000\n\n',
    ],
    ['with a title and no header', 'Device output\n1.5,-2\n0.25,4e3'],
    ['with semicolons and decimal commas', 'sep=;\nx;y\n1,5;-2\n0,25;4.000'],
    ['with tabs, and headings with spaces and brackets', 'x [mm]\tf(x[0]) error\n1.5\t-2\n0.25\t4,000'],
    ['with everything quoted', '"x, in","y"\n"1,5","-2"\n"0,25","4000"'],
    ['with aligned columns and comments', '# x y\n  1.5   -2  # first\n   .25  4.E+03'],
    ['with separators at both ends', ',1.5,-2,\n,0.25,4000,'],
    ['as pandas writes it', ',0,1\n0,1.5,-2.0\n1,0.25,4000.0'],
    ['as R writes it', '"","x","y"\n"1",1.5,-2\n"2",0.25,4000'],
    ['in a code fence', '```csv\n1.5,-2\n0.25,4000\n```'],
    ['as Markdown', '| x | y |\n|---|---|\n| 1.5 | -2 |\n| 0.25 | 4000 |'],
    ['typed on a Chinese keyboard', '输入，输出\n１.5，−2\n0.25，4000'],
    ['as C literals', '1.5f, -2.f,\n+0.25f, 0xFA0,'],
  ])('%s', (_, text) => {
    expect(readText(text)).toEqual({ dtype: 'float64', shape: [2, 2], values: [1.5, -2, 0.25, 4000] });
  });

  it('as one row or one column, which has one axis', () => {
    for (const text of ['nan -INF Infinity -0', 'y\nNaN\n-inf\n\ninf\n-0.0']) {
      expect(readText(text)).toMatchObject({ shape: [4], values: [NaN, -Infinity, Infinity, -0] });
    }
  });
});

it.each([
  ['1,2\n3,x', /Line 2 has 'x', which is not a number/],
  ['1,2x\n3,4', /Line 1 has '2x'/],
  ['N/A\n3\n4', /Line 1 has 'N\/A'/],
  ['a,b\n1,2\nTotal,2', /Line 3 has 'Total'/],
  ['name,y\nfirst,2\nsecond,3', /Line 2 has 'first'/],
  ['1,2,3\n4,,6', /Line 2 has no value in column 2/],
  [',2\n3,4', /Line 1 has no value in column 1/],
  ['1,2,3\n4,5', /Line 2 has 2 values, but line 1 has 3/],
  ['1,234;5\n2,345;6', /'1,234' on line 1 may be a decimal mark or a thousands mark/],
  ['1,5;2.5', /mixes decimal marks/],
  ['y\n1,5\n2,25', /decimal mark.*stand between two columns/],
  ['1,05\n2,25', /decimal mark.*stand between two columns/],
  ['a,b\n#DIV/0!,2\n3,4', /Line 2 has '#DIV\/0!'/],
  ['1,2,\n3,4,5', /Line 1 has no value in column 3/],
  ['1,2,3\n"1"23,4', /Line 2 has '"1"23'/],
  ['only words', /no numbers/],
  ['1 2 ... 9', /left values out/],
])('a table that is faulty or has two readings is refused: %j', (text, message) => {
  expect(() => readText(text)).toThrow(message);
});

it.each([
  ['[ 1.  -2.5  nan]', 'float64', [3], [1, -2.5, NaN]],
  ['[[[1 2]]\n\n [[3 4]]]', 'float64', [2, 1, 2], [1, 2, 3, 4]],
  ['array([[1.e-01, -inf]],\n      dtype=float16)', 'float16', [1, 2], [0.0999755859375, -Infinity]],
  ['array([1, 2])', 'int64', [2], [1, 2]],
  ['array([ True, False])', 'uint8', [2], [1, 0]],
  ['array([], shape=(0, 3), dtype=float32)', 'float32', [0, 3], []],
  ['array(2.5)', 'float64', [], [2.5]],
  ['np.float32(0.5)', 'float32', [], [0.5]],
  ['[np.float64(0.5), np.float64(1.0)]', 'float64', [2], [0.5, 1]],
  ['tensor([0.5000, 1.0000])', 'float32', [2], [0.5, 1]],
  ["tensor([1.5], device='npu:0', dtype=torch.bfloat16,\n       grad_fn=<GeluBackward0>)", 'bfloat16', [1], [1.5]],
  ['tensor(-3., dtype=torch.float16)', 'float16', [], [-3]],
  ['Parameter containing:\ntensor([[0.2500]], requires_grad=True)', 'float32', [1, 1], [0.25]],
  ['>>> x[0] + [1]\narray([0.5])\n>>> ', 'float64', [1], [0.5]],
  ['In [3]: x\nOut[3]: array([0.5], dtype=float32)', 'float32', [1], [0.5]],
  ['tf.Tensor([1. 2.], shape=(2,), dtype=float32)', 'float32', [2], [1, 2]],
  ['Tensor(shape=[2], dtype=Float16, value= [ 1.0e+00,  2.0e+00])', 'float16', [2], [1, 2]],
  ['输出数据(dst): [1.5 2]', 'float64', [2], [1.5, 2]],
  ['float x[2][1] = {\n  {1.5f},\n  {2.f},\n};', 'float64', [2, 1], [1.5, 2]],
  ['[]', 'float64', [0], []],
])('reads the printout %j', (text, dtype, shape, values) => {
  expect(readText(text)).toEqual({ dtype, shape, values });
});

it.each([
  ['[  0   1 ... 998 999]', /Line 1 has '...', where the printout left values out.*set_printoptions/],
  ['tensor([[1., 2.],\n        ...,\n        [3., 4.]])', /Line 2 has '...'/],
  ['[1, 2, …, 9]', /left values out/],
  ['[[1 2]\n [3 4]', /cut short/],
  ['y: [1 2\n 3 4\n 5 6', /cut short/],
  [' [1 2]\n [3 4]]', /More follows the array that ends on line 1/],
  ['x: [1 2]\ny: [3 4]', /More follows/],
  ['[[1 2]\n [3]]', /line 2 has 1 item, but the first has 2/],
  ['[1, [2]]', /values and rows side by side/],
  ['[1,,2]', /comma with no value/],
  ['[1.+2.j]', /not a real number/],
  ['array([1.], dtype=float128)', /dtype 'float128'/],
  ['['.repeat(65) + ']'.repeat(65), /limit of 64 axes/],
])('refuses the printout %j, saying why', (text, message) => {
  expect(() => readText(text)).toThrow(message);
});

it('reads text into the dtype that is asked for, if it fits', () => {
  expect(readText('255\n0', { dtype: 'uint8' }).values).toEqual([255, 0]);
  expect(() => readText('255\n256', { dtype: 'uint8' })).toThrow(/Line 2 has '256', which uint8 cannot hold/);
  expect(() => readText('1.5', { dtype: 'int32' })).toThrow(/int32 cannot hold/);
  expect(() => readText('9223372036854775808', { dtype: 'int64' })).toThrow(/int64 cannot hold/);
});

it("writes the shortest decimal that gives each value back in its own type, in NumPy's words", () => {
  const written = (name, x) => Buffer.from(writeTensor(name, x)).toString();
  expect(
    written(
      'x.csv',
      tensor(
        [
          [0.1, 1 / 3, 2],
          [NaN, -Infinity, -0],
        ],
        'float32',
      ),
    ),
  ).toBe('0.1,0.33333334,2.0\nnan,-inf,-0.0\n');
  expect(written('x.tsv', tensor([[0.1, 1 / 3]], 'float16'))).toBe('0.1\t0.3333\n');
  expect(() => written('x.xlsx', tensor([1], 'int8'))).toThrow(/must end in .npy, .bin, .csv/);
});
