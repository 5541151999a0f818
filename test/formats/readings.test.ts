// A text gives all of its values or is refused, and what was skipped is said.
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { describeFile, readTensor, writeTensor } from '../../src/formats/index.ts';
import { tensor, zeros } from '../../src/numeric/create.ts';
import { Tensor } from '../../src/numeric/tensor.ts';
import { fixture, plain, readText, utf8 } from './build.ts';

const { cases, elided } = JSON.parse(Buffer.from(fixture('texts.json')));
const described = (text) => describeFile('data.txt', utf8(text));
/** A slash stands for a line break. */
const lines = (text) => text.replaceAll('/', '\n');

describe('what NumPy and pandas write', () => {
  it.each(Object.entries(cases))('%s', (_, { text, shape, values, choice }) => {
    const expected = { shape, values: values.map((value) => Number(value.replace('inf', 'Infinity'))) };
    if (choice) expect(() => readText(text)).toThrow(`give load { shape: [${shape.join(', ')}] }`);
    expect(readText(text, choice ? { shape } : {})).toMatchObject(expected);
  });

  it.each(elided)('is refused where values are left out (%#)', (text) => {
    expect(() => readText(text)).toThrow(/Line \d+ has '...', where the printout left values out/);
  });
});

it.each([
  ['{"shape":[2,2],"data":[1,2,3,4]}', [2, 2], [1, 2, 3, 4], [/label '{,"data":' on line 1/]],
  ['tensor(0.5000)/tensor(0.2500)/tensor(2.)', [3], [0.5, 0.25, 2], []],
  ['loss tensor(0.5000, grad_fn=<NllLossBackward0>)/loss tensor(0.2500)', [2], [0.5, 0.25], [/label 'loss'/]],
  ['loss tensor(0.5000)', [], [0.5], [/label 'loss' on line 1/]],
  ['[tensor(1.), tensor(2.)]', [2], [1, 2], []],
  ['(1, 2)/[[1.5 2.5]]', [1, 2], [1.5, 2.5], []],
  ['Epoch 3: [1.5 2.5]/done', [2], [1.5, 2.5], [/label 'Epoch 3:' on line 1 and 1 more line/]],
  ['Result: 1.5 2.5 3.5/4.5 5.5 6.5', [2, 3], [1.5, 2.5, 3.5, 4.5, 5.5, 6.5], [/label 'Result:' on line 1/]],
  ['[1.5 2.5] (2,)', [2], [1.5, 2.5], []],
  ['[INFO] y: [1.5 2.5]', [2], [1.5, 2.5], [/label '\[INFO\] y:'/]],
  ['tf.Tensor(1.5, shape=(), dtype=float32)', [], [1.5], [/label 'tf.'/]],
  ['lr 0.01 momentum 0.9/x,y/1.5,2.5', [2], [1.5, 2.5], [/title 'lr 0.01/, /header 'x,y'/]],
  ['2024-01-02/1,2/3,4', [2, 2], [1, 2, 3, 4], [/title '2024-01-02'/]],
  ['ab,cd/1,2', [2], [1, 2], [/header 'ab,cd'/]],
  ['y = 1.5, 2.5', [2], [1.5, 2.5], [/label 'y ='/]],
  ['x/1.5/""/3.5', [3], [1.5, NaN, 3.5], [/header 'x' on line 1/, /empty cells on line 3 as NaN/]],
  [',y/-3,0.5/10,0.75/20,0.9', [3, 2], [-3, 0.5, 10, 0.75, 20, 0.9], [/header ',y'/]],
  ['Run 3//,y/0,1.5/1,2.5', [2], [1.5, 2.5], [/title 'Run 3' on line 1/, /header ',y' on line 3/, /index/]],
  ['size: 6/1 2 3//4 5 6', [2, 3], [1, 2, 3, 4, 5, 6], [/title 'size: 6'/]],
  ['# a/1.5/# b/2.5', [2], [1.5, 2.5], [/comment '# a' on line 1 and 1 more line/]],
  ['y/1,5/2/-3,25', [3], [1.5, 2, -3.25], [/header 'y'/, /commas as decimal marks/]],
  ['a,b/1,5/2,25', [2, 2], [1, 5, 2, 25], [/header 'a,b'/]],
  ['1,2/3,4', [2, 2], [1, 2, 3, 4], []],
  ['0,1,2/3,4,5', [2, 3], [0, 1, 2, 3, 4, 5], [/Read the 0,1,2 on line 1 as data/]],
  ['c0,c1/75,31/3,69', [2, 2], [75, 31, 3, 69], [/header 'c0,c1'/]],
  ['acc/100/95', [2], [100, 95], [/header 'acc'/]],
  ['(1, 2) float32/[[1.5 2.5]]', [1, 2], [1.5, 2.5], [/label 'float32'/]],
  [',y/0,/1,2.5', [2], [NaN, 2.5], [/header/, /index/, /line 2 as NaN/]],
  [',,0/0,0,1.5/0,1,2.5', [2], [1.5, 2.5], [/header/, /index in the first 2 columns/]],
  ['0/""/1.5', [2], [NaN, 1.5], [/header '0'/, /line 2 as NaN/]],
  ['1.5/""/3.5', [3], [1.5, NaN, 3.5], [/line 2 as NaN/]],
  ['1.5/"" /3.5', [3], [1.5, NaN, 3.5], [/line 2 as NaN/]],
  [',1.5/,2.5', [2], [1.5, 2.5], [/1 empty column on the left/]],
])('reads %j whole, and says what it skipped', (text, shape, values, notes) => {
  expect(readText(lines(text))).toMatchObject({ shape, values });
  expect(described(lines(text)).tensors[0].notes ?? []).toEqual(notes.map((note) => expect.stringMatching(note)));
});

it.each([
  ['x/1.5//3.5', /empty line 3/, [1.5, NaN, 3.5], [1.5, 3.5]],
  ['a,b/1.5,2/,/3.5,4', /empty line 3/, [1.5, 2, NaN, NaN, 3.5, 4], [1.5, 2, 3.5, 4]],
  ['1,5/2,25/-3,75/0,125', /'1,5' on line 1/, [1.5, 2.25, -3.75, 0.125], [1, 5, 2, 25, -3, 75, 0, 125]],
  ['1,5;/2,5;', /decimal mark/, [1.5, 2.5], [1, 5, 2, 5]],
  ['1,5/2,5/3,5', /decimal mark/, [1.5, 2.5, 3.5], [1, 5, 2, 5, 3, 5]],
  ['     y;/2  1.5/5  2.5', /is an index/, [1.5, 2.5], [2, 1.5, 5, 2.5]],
  ['3,14/2,71', /decimal mark/, [3.14, 2.71], [3, 14, 2, 71]],
  ['0/0,599/0,04', /header that pandas writes/, [0.599, 0.04], [0, 0.599, 0.04]],
  ['0/0.5/1.0/1.5', /header that pandas writes/, [0.5, 1, 1.5], [0, 0.5, 1, 1.5]],
  ['max error/1.5//3.5', /empty line 3/, [1.5, NaN, 3.5], [1.5, 3.5]],
  [',,y/0,0,1.5/0,1,2.5', /first 2 columns/, [1.5, 2.5], [0, 0, 1.5, 0, 1, 2.5]],
  [',y/3,0.5/10,0.75', /line 1 does not name/, [0.5, 0.75], [3, 0.5, 10, 0.75]],
  ['a b/0 1.5 2.5/1 3.5 4.5', /is an index/, [1.5, 2.5, 3.5, 4.5], [0, 1.5, 2.5, 1, 3.5, 4.5]],
  ['0/0.25/0.5', /header that pandas writes/, [0.25, 0.5], [0, 0.25, 0.5]],
])('refuses %j, and each shape that it offers gives one of its readings', (text, cause, ...readings) => {
  expect(() => readText(lines(text))).toThrow(cause);
  const { choices } = described(lines(text));
  expect(choices.map(({ shape }) => readText(lines(text), { shape }).values)).toEqual(readings);
});

it.each([
  ['x=[1. 2. 3.]/y=[4. 5. 6.]', /More follows the array that ends on line 1/, '[[1. 2. 3.]/[4. 5. 6.]]', 6],
  ['{"x":[1,2],"y":[3,4]}', /More follows/, '{"x":[1,2]}', 2],
  ['{"shape":[2,3],"data":[1,2,3,4]}', /shape \[2, 3\], but holds 4 values/, '{"data":[1,2,3,4]}', 4],
  ['a tensor(1.)/b tensor(2.)', /Line 2 is unlike/, 'tensor(1.)/tensor(2.)', 2],
  ['tensor(1.)/2.5', /Line 2 is unlike/, 'tensor(1.)/tensor(2.5)', 2],
  ['[1 2]/y: 3 4', /Line 2 has numbers outside/, '[1 2]/# y: 3 4', 2],
  ['Result: 1.5 2.5 3.5/4.5 5.5', /Line 1.*title or a row/, '# Result: 1.5 2.5 3.5/4.5 5.5', 2],
  ['Result 1.5 2.5/3.5 4.5', /Line 1.*title or a row/, '1.5 2.5/3.5 4.5', 4],
  ['loss: 0.5/0.25', /Line 1/, '0.5/0.25', 2],
  ['ff/10/20', /line 1, 'ff', may be a header or hexadecimal/, '0xff/0x10/0x20', 3],
  ['3f/10/20', /'3f', looks hexadecimal/, '0x3f/0x10/0x20', 3],
  ['{"y":{"0":1.5,"1":2.5}}', /JSON whose values are under keys/, '[[1.5],[2.5]]', 2],
  ['[{"y":1.5},{"y":2.5}]', /JSON whose values are under keys/, '[[1.5],[2.5]]', 2],
  ['tensor(1.00000e-04 */[1.5, 2.5])', /factor for all the values/, 'tensor(/[1.5, 2.5])', 2],
  ['       y/0 0  1.5/  1  2.5', /MultiIndex/, '1.5/2.5', 2],
  ['11,25/12,37/13', /Line 3 has 1 value|two readings/, '11,25/12,37/13,nan', 6],
])('refuses %j with its cause, and reads it once it is mended', (text, cause, mended, size) => {
  expect(() => readText(lines(text))).toThrow(cause);
  expect(readTensor('x.txt', utf8(lines(mended))).size).toBe(size);
});

it.each([
  ['1,10/2,15', [1, 10, 2, 15], [1.1, 2.15]],
  ['75,31/3,69', [75, 31, 3, 69], [75.31, 3.69]],
  ['1,1/2,4/3,9/4,16', [1, 1, 2, 4, 3, 9, 4, 16], [1.1, 2.4, 3.9, 4.16]],
  ['0/7/9', [0, 7, 9], [7, 9]],
  ['1.5//3.5/', [1.5, 3.5], [1.5, NaN, 3.5]],
  ['x//1.5/3.5', [1.5, 3.5], [NaN, 1.5, 3.5]],
  ['a,b/1.5,2/,/', [1.5, 2], [1.5, 2, NaN, NaN]],
  [',/1.5,2', [1.5, 2], [NaN, NaN, 1.5, 2]],
  ['0    0.5/1   -1.5', [0, 0.5, 1, -1.5], [0.5, -1.5]],
])('reads %j the usual way, and a note gives the shape of the other reading', (text, usual, other) => {
  expect(readText(lines(text)).values).toEqual(usual);
  const shape = JSON.parse(/shape: (\[.*?\])/.exec(described(lines(text)).tensors[0].notes.join())[1]);
  expect(readText(lines(text), { shape }).values).toEqual(other);
});

it('reads back the whole numbers that it saved, with no options', () => {
  const cell = fc.oneof(fc.nat(2), fc.integer({ min: -20, max: 130 }));
  const tables = fc
    .integer({ min: 1, max: 3 })
    .chain((columns) =>
      fc.array(fc.array(cell, { minLength: columns, maxLength: columns }), { minLength: 1, maxLength: 4 }),
    );
  const tricky = [
    [
      [0, 1, 2],
      [5, 7, 9],
    ],
    [
      [1, 5],
      [2, 25],
    ],
    Array.from({ length: 3000 }, (_, row) => [-row, 5]),
    Array.from({ length: 3000 }, (_, row) => [row, 1, 2]),
  ];
  fc.assert(
    fc.property(tables, fc.constantFrom('x.csv', 'x.tsv', 'x.txt'), (rows, name) => {
      const x = tensor(rows, 'int32');
      expect(readTensor(name, writeTensor(name, x)).toArray()).toEqual(x.toArray());
    }),
    { numRuns: 1000, seed: 1, examples: tricky.map((rows) => [rows, 'x.csv']) },
  );
});

it('offers two columns for 1,101, and does not guess between decimals and thousands for one', () => {
  expect(readText('1,101\n2,205', { shape: [2, 2] }).values).toEqual([1, 101, 2, 205]);
  expect(() => readText('1,101\n2,205', { shape: [2] })).toThrow(/decimal mark or a thousands mark/);
});

it('takes a heading that could be hexadecimal for a header when the shape says so', () => {
  expect(readText('acc\n100\n95', { shape: [2] }).values).toEqual([100, 95]);
});

it('reads printed numbers as text whatever the ending, and raw values as bytes though they are printable', () => {
  const printed = utf8('0.500000\n1.500000\n2.500000\n3.500000\n');
  expect(readTensor('golden.dat', printed, { dtype: 'float32' }).toArray()).toEqual([0.5, 1.5, 2.5, 3.5]);
  expect(() => readTensor('golden.bin', printed, { dtype: 'float32' })).toThrow(/as text. Rename it/);
  expect(readTensor('golden.raw', printed, { dtype: 'float32' }).size).toBe(9);
  expect(readTensor('tenths.dat', utf8('f.'.repeat(8)), { dtype: 'float16' }).size).toBe(8);
  expect(describeFile('dump.dat', fixture('input_x.bin')).format).toBe('raw');
});

it.each([
  [utf8('i=0 v=1.500\ni=1 v=2.500\n'), /Line 1 has 'i=0'/],
  [utf8('y[0]:1.5\ny[1]:2.5\n'), /Line 1/],
  [new Uint8Array(Buffer.from('\uFEFF0.5\r\n1.5\r\n', 'utf16le')), /not UTF-8/],
])('takes no log for raw values: %#', (bytes, cause) => {
  expect(() => readTensor('run.out', bytes, { dtype: 'float16' })).toThrow(cause);
});

it.each([
  ['x =\n\n   1.0e+03 *\n\n    1.5000    2.5000    3.5000\n', /Line 3 has a factor/],
  ['{"shape":[2,3],"fortran_order":true,"data":[1,4,2,5,3,6]}', /Line 1 .* column by column/],
])('refuses a label that changes what the values mean: %j', (text, cause) => {
  expect(() => readText(text)).toThrow(cause);
});

it('says that it read hexadecimal as numbers, where a float’s bits may be meant', () => {
  const notesOf = (dtype) => {
    let heard = [];
    readTensor('x.txt', utf8('0x3c00\n0x4000\n'), { dtype }, (notes) => (heard = notes));
    return heard;
  };
  expect(notesOf('float16')).toEqual([expect.stringMatching(/0x3c00 as the number 15360, not as the bits/)]);
  expect(notesOf('uint16')).toEqual([]);
  expect(notesOf('float16')[0]).toContain("as uint16, and call .view('float16')");
  expect(readTensor('x.txt', utf8('0x3c00\n0x4000\n'), { dtype: 'uint16' }).view('float16').toArray()).toEqual([1, 2]);
});

it('reads back its own CSV of an empty tensor, and of whole numbers that look like a header', () => {
  const empty = writeTensor('x.csv', zeros([0, 3], 'float32'));
  expect(readTensor('x.csv', empty).shape).toEqual([0]);
  expect(readTensor('x.csv', empty, { shape: [0, 3] }).shape).toEqual([0, 3]);
  const ranks = tensor([0, 1, 2, 2, 0, 1], 'int32', [2, 3]);
  expect(plain(readTensor('x.csv', writeTensor('x.csv', ranks), { dtype: 'int32' }))).toEqual(plain(ranks));
});

it('reads the first array of an .npy file that has two, and says so', () => {
  const both = Uint8Array.of(...fixture('half.npy'), ...fixture('bytes.npy'));
  expect(plain(readTensor('x.npy', both))).toEqual(plain(readTensor('x.npy', fixture('half.npy'))));
  expect(describeFile('x.npy', both).tensors[0].notes).toEqual(['Skipped the arrays after the first.']);
  expect(() => readTensor('x.npy', Uint8Array.of(...fixture('half.npy'), 0, 0))).toThrow(/does not belong/);
});

it.each([
  ['a zip archive', zipSync({ 'pytorch_model/data.pkl': new Uint8Array(1) })],
  ['a pickle', Buffer.from('80028a0a6cfc9c46f9206aa850192e', 'hex')],
])('knows a PyTorch checkpoint that is %s under any name', (_, bytes) => {
  expect(() => readTensor('pytorch_model.bin', bytes, { dtype: 'uint8' })).toThrow(/checkpoint.*safetensors/);
});

it('refuses to save a text past the limit for one file before it writes it', () => {
  const values = new Float64Array(23_000_000).fill(-1.2345678901234567e-100);
  const x = new Tensor('float64', [values.length], new Uint8Array(values.buffer));
  // 25 characters a value, with its line break.
  expect(() => writeTensor('x.csv', x)).toThrow(/about 548.\d+ MiB, and the limit for one file is 512 MiB.*\.npy/);
});
