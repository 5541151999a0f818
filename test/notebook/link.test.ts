import { readFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import CRC32 from 'crc-32';
import fc from 'fast-check';
import { micromark } from 'micromark';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../src/limits.ts';
import { decodeLink, encodeLink, LinkError } from '../../src/notebook/link.ts';
import { embedCode, linkUrl, markdownLink } from '../../src/notebook/share.ts';
import { run } from './run.ts';

const fixture = JSON.parse(readFileSync(new URL('../fixtures/links/version1.json', import.meta.url), 'utf8'));
const bare = { controls: {}, files: [] };
const file = (name, size) => ({ name, size, bytes: new Uint8Array(size).fill(7) });

/** A link with a right checksum around any body. */
function forged(body, pack = deflateRawSync) {
  const packed = pack(body);
  const checksum = Buffer.alloc(4);
  checksum.writeInt32LE(CRC32.buf(packed));
  return `#v1=${Buffer.concat([checksum, packed]).toString('base64url')}z`;
}

function outcome(hash) {
  try {
    return decodeLink(hash);
  } catch (error) {
    if (error instanceof LinkError) return error.reason;
    throw error;
  }
}

it('opens a version 1 link whole, and it runs', async () => {
  const content = decodeLink(fixture.hash);
  expect(content).toEqual({
    source: fixture.source,
    controls: { Cores: 6, Device: 'kirin-9030', Precise: true },
    files: [
      { name: 'x.bin', size: 4, bytes: Uint8Array.of(0, 0x3c, 0, 0xc0) },
      { name: 'weights.npz', size: 5_000_000 },
    ],
  });
  const files = new Map(content.files.map(({ name, bytes }) => [name, bytes]));
  expect((await run(content.source, { controls: content.controls, files })).logs).toEqual([
    '6 kirin-9030 true [1, -2]',
  ]);
});

it('carries any source, controls and small files in characters that chat and Markdown leave alone', () => {
  const text = fc.string({ unit: 'binary' });
  const value = fc.oneof(text, fc.boolean(), fc.integer(), fc.double({ min: 1e-9, max: 1e9, noNaN: true }));
  const files = fc.array(fc.tuple(text, fc.uint8Array()).map(([name, bytes]) => ({ name, size: bytes.length, bytes })));
  const controls = fc.dictionary(fc.oneof(text, fc.constant('__proto__')), value, { noNullPrototype: true });
  fc.assert(
    fc.property(fc.record({ source: fc.oneof(text, fc.constant('\uFEFF\r\n')), controls, files }), (content) => {
      const { hash } = encodeLink(content);
      expect(hash).toMatch(/^#v1=[\w-]+[a-z]$/);
      expect(decodeLink(hash)).toEqual(content);
    }),
  );
});

it('gives an unchanged example a short link, which can carry control values', () => {
  expect(encodeLink({ example: 'gelu', ...bare }).hash).toBe('#example=gelu');
  expect(decodeLink('#example=gelu')).toEqual({ example: 'gelu', ...bare });
  const moved = { example: 'gelu', controls: { Cores: 6 }, files: [] };
  expect(encodeLink(moved).hash.length).toBeLessThan(100);
  expect(decodeLink(encodeLink(moved).hash)).toEqual(moved);
});

describe('a gallery link with controls', () => {
  const moved = { example: 'gelu', controls: { Cores: 6 }, files: [] };
  const { hash } = encodeLink(moved);
  const withAmpersand = `#example=gelu&${forged('{"controls":[["Cores",6]],"files":[]}\n').slice(1)}`;

  it('has nothing that a chat program cuts it at or that HTML escapes', () => {
    expect(hash).toMatch(/^#example=gelu\/v1=[\w-]+$/);
    expect(decodeLink(`#${encodeURIComponent(hash.slice(1))}`)).toEqual(moved);
  });

  it('is refused when it is cut anywhere after the id', () => {
    for (let length = '#example=gelu/'.length; length < hash.length; length++)
      expect(outcome(hash.slice(0, length))).toBe('damaged');
  });

  it.each(['&', '&amp;', '&amp;amp;', '&#38;', '%26', '%2526', '&amp%3B'])('keeps them with %s for its &', (mark) => {
    expect(decodeLink(withAmpersand.replace('&', mark))).toEqual(moved);
  });

  it('is refused where something shows that they were lost', () => {
    for (const rest of ['&', '&amp', '&amp;', '&v', '&v1=']) expect(outcome(`#example=gelu${rest}`)).toBe('damaged');
    for (const mark of ['', ' ', '\\u0026']) expect(outcome(withAmpersand.replace('&', mark))).toBe('damaged');
  });
});

it.each(['.', ')', ').', '%E3%80%82', '。然后', '%3E', '_', '&theme=dark'])(
  'opens an example followed by %s',
  (rest) => {
    expect(decodeLink(`#example=tour-1-notebook${rest}`)).toEqual({ example: 'tour-1-notebook', ...bare });
  },
);

it('takes files up to the limit, smallest first, and names the rest', () => {
  const leftOut = (...files) => encodeLink({ source: '', controls: {}, files }).leftOut;
  expect(leftOut(file('a', LIMITS.linkFileBytes - 1), file('b', 1))).toEqual([]);
  expect(leftOut(file('a', LIMITS.linkFileBytes), file('b', 1))).toEqual(['a']);
  const { hash } = encodeLink({ source: '', controls: {}, files: [file('big.npy', 1e6)] });
  expect(decodeLink(hash).files).toEqual([{ name: 'big.npy', size: 1e6 }]);
});

it.each(['', '#', '#draft=12', '#values'])('takes %j for no link at all', (hash) => {
  expect(decodeLink(hash)).toBeUndefined();
});

it("opens a link that was wrapped, or that took its sentence's punctuation along", () => {
  const { hash, source } = fixture;
  for (const changed of [
    `${hash}).`,
    `${hash}%E3%80%82`,
    `${hash.slice(0, 70)}%0A%20${hash.slice(70)}`,
    `${hash}&theme=dark`,
  ]) {
    expect(decodeLink(changed).source).toBe(source);
  }
});

describe('a link that cannot be opened says why', () => {
  it('cut at any length', () => {
    for (let length = 2; length < fixture.hash.length; length++)
      expect(outcome(fixture.hash.slice(0, length))).toBe('damaged');
  });

  it('with any one character changed', () => {
    // The last digit has spare bits, which carry nothing.
    for (let at = 4; at < fixture.hash.length - 2; at++) {
      const other = fixture.hash[at] === 'A' ? 'B' : 'A';
      expect(outcome(fixture.hash.slice(0, at) + other + fixture.hash.slice(at + 1))).toBe('damaged');
    }
  });

  it('whose manifest claims more than it holds', () => {
    expect(outcome(forged('{"controls":[],"files":[{"name":"a","size":9,"travels":true}]}\nabc'))).toBe('damaged');
  });

  it('from a newer version', () => {
    expect(outcome('#v2=anything')).toBe('newer');
    expect(() => decodeLink('#example=gelu&v12=x')).toThrow(/newer Kernelscope.*version 12/);
  });

  it('that inflates past the limit', () => {
    const manifest = '{"controls":[],"files":[]}\n';
    const source = 'x'.repeat(LIMITS.sourceBytes - manifest.length);
    expect(decodeLink(encodeLink({ source, ...bare }).hash).source).toHaveLength(source.length);
    expect(() => encodeLink({ source: `${source}x`, ...bare })).toThrow(/limit for a link is 1 MiB/);
    expect(outcome(forged(`${manifest}${source}x`))).toBe('too-large');
    expect(() => decodeLink(forged(Buffer.alloc(200e6)))).toThrow(/limit of 1 MiB/);
  });

  it('whatever it holds', () => {
    const bytes = fc.uint8Array().map(Buffer.from);
    const hashes = fc.oneof(
      fc.string().map((text) => `#v1=${text}`),
      bytes.map((body) => forged(body)),
      bytes.map((body) => forged(body, (raw) => raw)),
      fc.json().map((json) => forged(`${json}\n`)),
    );
    fc.assert(
      fc.property(hashes, (hash) => outcome(hash) === 'damaged'),
      { numRuns: 1000 },
    );
  });
});

describe('handing a link on', () => {
  it.each(['https://e.org/k', 'https://e.org/k/', 'https://e.org/k/index.html?a=1#old', 'https://e.org/k/embed.html'])(
    'finds the playground from %s',
    (base) => {
      expect(linkUrl(base, '#example=gelu')).toBe('https://e.org/k/#example=gelu');
    },
  );

  it('keeps a title and a URL whole in Markdown', () => {
    const html = micromark(markdownLink('a](x) *b* <i> | c', 'https://e.org/a(1)|/#v1=_x_z'));
    expect(html).toBe('<p><a href="https://e.org/a%281%29%7C/#v1=_x_z">a](x) *b* &lt;i&gt; | c</a></p>');
  });

  it('keeps a title as text in the embed code', () => {
    const html = embedCode('https://e.org/k/', '#example=gelu', { title: '"><script>', code: 'hidden', theme: 'dark' });
    expect(html).toContain('https://e.org/k/embed.html?code=hidden&amp;theme=dark#example=gelu');
    expect(html).toContain('title="&#34;&#62;&#60;script&#62;"');
  });
});
