import { expect, it } from 'vitest';
import { LimitError, LIMITS } from '../../src/limits.ts';
import { decodeLink, encodeLink } from '../../src/notebook/link.ts';

const file = (name, size) => ({ name, size, bytes: Uint8Array.from({ length: size }, (_, at) => at % 251) });
const linkOf = (...files) => encodeLink({ source: 'notebook', controls: {}, files });

it('source files travel byte for byte, and take none of the room for data', () => {
  const files = [file('p/op_kernel/p.cpp', 900_000), file('p.h', 10), file('x.bin', LIMITS.linkFileBytes)];
  const { hash, leftOut } = linkOf(...files, file('y.bin', LIMITS.linkFileBytes + 1));
  expect(leftOut).toEqual(['y.bin']);
  const received = decodeLink(hash).files;
  expect(files.map(({ bytes }, n) => Buffer.compare(bytes, received[n].bytes))).toEqual([0, 0, 0]);
});

it('source files past the limit are refused, not left out', () => {
  const tooMuch = () => linkOf(file('a.asc', 600_000), file('b.h', 600_000));
  expect(tooMuch).toThrow(LimitError);
  expect(tooMuch).toThrow(/limit for a link is 1 MiB/);
});
