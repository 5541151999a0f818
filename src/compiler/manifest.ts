// What the IR pass and the runtime agree on. A module carries its manifest as JSON, in a custom section.
import type { DType } from '../numeric/dtype.ts';

export const MANIFEST_SECTION = 'kernelscope';

/** An address below this comes from a null pointer. */
export const NULL_BYTES = 0x10000;
/** A module's own memory ends below this address. Device memory lies above it. */
export const DEVICE_START = 0x80000000;

/** The bytes that the runtime keeps for each paused block. They hold a pointer to its coroutine's frame. */
export const FRAME_HOLDER_BYTES = 8;

/** The types that an access can tell the runtime of, by their index. The IR does not say whether an integer is signed. */
export const ACCESS_TYPES: readonly (DType | undefined)[] = [
  undefined,
  'uint8',
  'int16',
  'int32',
  'int64',
  'float16',
  'float32',
  'float64',
];

/** A C++ type, as far as `launch` needs it to pass a value. Sizes and offsets are in bytes. */
export type ValueType =
  | { readonly kind: 'number'; readonly dtype: DType }
  | { readonly kind: 'boolean' }
  | { readonly kind: 'pointer'; readonly to?: DType }
  | { readonly kind: 'array'; readonly of: ValueType; readonly count: number; readonly stride: number }
  | { readonly kind: 'struct'; readonly name: string; readonly fields: readonly Field[] }
  | { readonly kind: 'other'; readonly name: string };

export interface Field {
  readonly name: string;
  readonly offset: number;
  readonly type: ValueType;
}

export interface KernelParameter {
  readonly name: string;
  /** Where the dialect does not describe parameters, all but pointers are 'other'. */
  readonly type: ValueType;
  /** Its index among the places that hold the arguments. An empty struct has none. */
  readonly slot?: number;
}

export interface KernelInfo {
  /** With its template arguments, where the dialect describes parameters. */
  readonly name: string;
  readonly site: number;
  /** What it is marked with, apart from being a kernel, and the marks of all that it reaches. See `ir/marks.ts`. */
  readonly marks: readonly string[];
  readonly parameters: readonly KernelParameter[];
  /** Whether it is a coroutine, which returns at each wait. */
  readonly waits: boolean;
  /** Whether the variable `__ks_chosen` points at it. */
  readonly isChosen: boolean;
  /** Its code for the other kind of core, where that differs. It has an entry of its own, and shares the slots. */
  readonly twin?: Pick<KernelInfo, 'waits'>;
}

/** `statement` is the same for the sites of one statement of a file. */
export type SiteEntry = readonly [file: number, line: number, column: number, statement: number];

export interface Manifest {
  readonly files: readonly string[];
  /** Compiled code numbers them from 1, and 0 is no site. */
  readonly sites: readonly SiteEntry[];
  readonly kernels: readonly KernelInfo[];
  /** What a target that lowers its own device code has to say about it. */
  readonly details?: unknown;
}

export const entryExport = (kernel: number, isTwin: boolean = false): string =>
  `${isTwin ? 'twin' : 'kernel'} ${kernel}`;
export const slotsExport = (kernel: number): string => `slots ${kernel}`;
export const resumeExport = (kernel: number, isTwin: boolean = false): string =>
  `resume${isTwin ? ' twin' : ''} ${kernel}`;

function unsignedLeb128(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsignedLeb128(value >>> 7)];
}

/** The bytes to put at the end of a module. */
export function manifestSection(manifest: Manifest): Uint8Array[] {
  const body = new TextEncoder().encode(MANIFEST_SECTION + JSON.stringify(manifest));
  return [Uint8Array.of(0, ...unsignedLeb128(body.length + 1), MANIFEST_SECTION.length), body];
}
