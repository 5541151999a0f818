// A WebAssembly module that defines its own memory can be capped only by rewriting that definition.
// The layout is that of https://webassembly.github.io/spec/core/binary/modules.html#memory-section.

const HEADER_BYTES = 8;
const MEMORY_SECTION = 5;
const PAGE_BYTES = 65536;
const HAS_MAXIMUM = 1;

/** Reads an unsigned LEB128 number. `end` is the offset that follows it. */
function readNumber(bytes: Uint8Array, start: number): { value: number; end: number } {
  let value = 0;
  for (let at = start; ; at++) {
    value += (bytes[at] & 0x7f) * 128 ** (at - start);
    if (!(bytes[at] & 0x80)) return { value, end: at + 1 };
  }
}

const numberBytes = (value: number): number[] =>
  value < 128 ? [value] : [(value & 0x7f) | 0x80, ...numberBytes(value >>> 7)];

/** A copy of `module` whose one memory grows to `bytes` at most. */
export function withMemoryLimit(module: Uint8Array, bytes: number): Uint8Array<ArrayBuffer> {
  for (let at = HEADER_BYTES; at < module.length;) {
    const { value: size, end: body } = readNumber(module, at + 1);
    if (module[at] === MEMORY_SECTION) {
      const [count, flags] = module.subarray(body);
      if (count !== 1 || flags > HAS_MAXIMUM) break;
      const minimum = readNumber(module, body + 2).value;
      const limits = [count, HAS_MAXIMUM, ...numberBytes(minimum), ...numberBytes(Math.floor(bytes / PAGE_BYTES))];
      const section = Uint8Array.of(MEMORY_SECTION, limits.length, ...limits);
      return Buffer.concat([module.subarray(0, at), section, module.subarray(body + size)]);
    }
    at = body + size;
  }
  throw new Error('The module does not define one plain 32-bit memory.');
}
