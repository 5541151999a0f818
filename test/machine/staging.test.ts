import { getFloat16, setFloat16 } from '@petamoriken/float16';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Budget, Memory } from '../../src/machine/memory.ts';
import { lendPage, PAGE, returnPage } from '../../src/machine/pages.ts';
import { addressOf, bytesOf, rows, viewOf } from '../../src/machine/view.ts';
import { dataViewOf } from '../../src/numeric/codec.ts';
import { Operation } from '../../src/numeric/simd/operations.ts';
import { DEVICES } from '../../src/targets/ascend/devices.ts';
import { runLoop } from '../../src/targets/ascend/rows.ts';
import { memoryInfo } from './toy.ts';

const BYTES = 512;
/** The bytes lie on both sides of a page's end. */
const BASE = PAGE - BYTES / 2;

const FORMULAS = new Map([
  [Operation.Add, (a, b) => a + b],
  [Operation.Sub, (a, b) => a - b],
  [Operation.Mul, (a, b) => a * b],
  [Operation.Div, (a, b) => a / b],
  [Operation.Min, Math.min],
  [Operation.Max, Math.max],
]);

const read = (data, at, dtype) => (dtype === 'float16' ? getFloat16(data, at, true) : data.getFloat32(at, true));

function write(data, at, dtype, value) {
  if (dtype === 'float32')
    return Number.isNaN(value) ? data.setUint32(at, 0x7fc00000, true) : data.setFloat32(at, value, true);
  return Number.isNaN(value) ? data.setUint16(at, 0x7e00, true) : setFloat16(data, at, value, true);
}

const dtype = fc.constantFrom('float16', 'float32');
/** In bytes. There are few, so that operands often coincide or overlap. */
const place = fc.record({
  offset: fc.constantFrom(0, 4, 32, 128, 224, 256, 288),
  gap: fc.constantFrom(undefined, 0, 8),
});

it('a loop gives what reading every source first would, wherever its operands lie, and writes nothing else', () => {
  const cases = fc.record({
    bytes: fc.uint8Array({ minLength: BYTES, maxLength: BYTES }),
    operation: fc.constantFrom(Operation.Copy, ...FORMULAS.keys()),
    from: dtype,
    castTo: dtype,
    count: fc.constantFrom(4, 8, 12, 16, 32),
    places: fc.tuple(place, place, place),
    isInLaunch: fc.boolean(),
  });
  const check = ({ bytes, operation, from, castTo, count, places, isInLaunch }) => {
    const memory = new Memory(memoryInfo(false), new Budget(), isInLaunch);
    memory.write(BASE, BYTES, bytes, 0);
    const isCast = operation === Operation.Copy;
    const [dst, a, b] = places.map(({ offset, gap }, i) => {
      const type = isCast && i === 0 ? castTo : from;
      const layout = gap === undefined ? undefined : rows(4, (type === 'float16' ? 8 : 16) + gap);
      return viewOf(memory, BASE + offset, type, count, layout);
    });

    const expected = bytes.slice();
    for (let i = 0; i < count; i++) {
      const [x, y] = [a, b].map((view) => read(dataViewOf(bytes), addressOf(view, i) - BASE, from));
      write(dataViewOf(expected), addressOf(dst, i) - BASE, dst.dtype, isCast ? x : FORMULAS.get(operation)(x, y));
    }
    runLoop(DEVICES['atlas-a2'], operation, false, { dst, sources: isCast ? [a] : [a, b] });
    const found = bytesOf(viewOf(memory, BASE, 'uint8', BYTES));
    memory.release();
    expect(found.join()).toBe(expected.join());
  };
  fc.assert(fc.property(cases, check), { numRuns: 1000, seed: 1 });
});

it('no page is lent twice, shared memory leaves pages for the cores, and all can be lent again', () => {
  const lendAll = (isShared) => {
    const pages = [];
    for (let page; (page = lendPage(isShared));) pages.push(page);
    return pages;
  };
  const [shared, own] = [lendAll(true), lendAll(false)];
  const addresses = (pages) => pages.map(({ inLoops }) => inLoops).sort();
  expect(own.length).toBeGreaterThanOrEqual(shared.length);
  expect(new Set(addresses([...shared, ...own])).size).toBe(shared.length + own.length);
  [...shared, ...own].forEach(returnPage);
  const again = lendAll(false);
  again.forEach(returnPage);
  expect(addresses(again)).toEqual(addresses([...shared, ...own]));
});

it("a page shows nothing of an earlier launch's", () => {
  const [first, second, apart] = [true, true, false].map(
    (isInLaunch) => new Memory(memoryInfo(false), new Budget(), isInLaunch),
  );
  first.set(8, 'int32', 1234);
  first.release();
  expect(second.get(8, 'int32')).toBe(apart.get(8, 'int32'));
  second.release();
});
