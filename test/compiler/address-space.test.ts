import fc from 'fast-check';
import { expect, it } from 'vitest';
import { AddressSpace, NULL_REGION } from '../../src/compiler/runtime/address-space.ts';

it('a pointer keeps its allocation and its true offset, however far it is moved', () => {
  const step = fc.oneof(
    fc.integer({ min: -70_000, max: 70_000 }),
    fc.integer({ min: -(2 ** 36), max: 2 ** 36 }),
    fc.constant(2 ** 32),
  );
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 2 ** 24 }), { minLength: 2, maxLength: 6 }),
      fc.array(step),
      (sizes, steps) => {
        const space = new AddressSpace();
        const regions = sizes.map((bytes) => ({ bytes }));
        let [address, offset] = [regions.map((region) => space.reserve(region))[1], 0];
        for (const bytes of steps) {
          [address, offset] = [space.move(address, bytes), offset + bytes];
          expect(address >>> 0).toBe(address);
          expect(space.find(address).region).toBe(regions[1]);
          expect(space.find(address).offset).toBe(offset);
        }
      },
    ),
    { seed: 1 },
  );
});

it('a null pointer stays one when it is moved', () => {
  const space = new AddressSpace();
  expect(space.find(space.move(0, 1 << 20)).region).toBe(NULL_REGION);
});

it('the addresses of freed allocations are used again, but only when the rest are taken', () => {
  const space = new AddressSpace();
  const first = { bytes: 2 ** 28 };
  const address = space.reserve(first);
  space.free(address);
  space.free(space.reserve({ bytes: 2 ** 28 }));
  expect(space.find(address).region).toBe(first);
  for (let i = 0; i < 20; i++) space.free(space.reserve({ bytes: 2 ** 28 }));
  expect(space.find(address).region).not.toBe(first);
});
