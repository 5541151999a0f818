// The functions that compiled code imports on every target. `ir/support.ll`, `ir/polls.ts` and `call.h` declare them.
import { ambient } from '../../machine/ambient.ts';
import { fault } from '../../machine/fault.ts';
import { ACCESS_TYPES } from '../manifest.ts';
import { formatFor } from '../printf.ts';
import type { Pointers } from './address-space.ts';
import { readArguments } from './arguments.ts';
import type { Calls, Process } from './process.ts';
import { COMMON_CALLS, FAULT_IMPORTS } from './traps.ts';

export type Imports = Record<string, (...args: number[]) => unknown>;

/** The most that one load can take. */
const SCRATCH_BYTES = 16;

/** The way from `__ks::call` and from polling loops to the target. */
function callImports(process: Process, calls: Calls): Imports {
  /** The names of calls, by the address of their literals. */
  const names = new Map<number, string>();
  return {
    call(name, args, count) {
      if (!names.has(name)) names.set(name, process.text(name));
      const call = calls[names.get(name)!] as ((...args: unknown[]) => unknown) | undefined;
      if (!call) throw fault('wrong-context', `${names.get(name)} cannot be called from this kind of code.`);
      return Number(call(...readArguments(process, args, count)) ?? 0);
    },
    pollPass: (loop) => void (calls.pollPass as (loop: number) => unknown)(loop),
    pollLeave: (loop) => void (calls.pollLeave as (loop: number) => unknown)(loop),
  };
}

/** The accesses that the code does not make by itself, since their pointers may lead to a device. */
function pointerImports(process: Process, pointers: Pointers): Imports {
  let scratch = 0;

  function read(address: number, length: number, type: number = 0): Uint8Array {
    const pointee = pointers.find(address >>> 0);
    if (!pointee) process.onOwnAccess?.(address, length, false);
    return pointee?.region.read(pointee.offset, length, ACCESS_TYPES[type]) ?? process.bytes(address, length);
  }

  function write(address: number, bytes: Uint8Array, type: number = 0): void {
    const pointee = pointers.find(address >>> 0);
    if (!pointee) process.onOwnAccess?.(address, bytes.length, true);
    if (pointee) pointee.region.write(pointee.offset, bytes, ACCESS_TYPES[type]);
    else process.bytes(address, bytes.length).set(bytes);
  }

  return {
    offset: (address, bytes) => pointers.move(address >>> 0, bytes),
    read(address, length, type) {
      const bytes = read(address, length, type);
      // A struct that is passed by value needs a place of its own, since a call may have several.
      const copy = type > 0 ? (scratch ||= process.allocate(SCRATCH_BYTES)) : process.allocate(length);
      process.bytes(copy, length).set(bytes);
      return copy;
    },
    write: (address, from, length, type) => write(address, process.bytes(from, length), type),
    copy: (to, from, length) => length === 0 || write(to, read(from, length >>> 0)),
    fill: (to, byte, length) => length === 0 || write(to, new Uint8Array(length >>> 0).fill(byte)),
  };
}

/** It gives the address of the printf format that fits the arguments' widths. That lasts until the next is asked for. */
function formatImport(process: Process): Imports[string] {
  let last = 0;
  return (address, widths) => {
    const format = process.text(address);
    const matched = formatFor(format, widths);
    if (matched === format) return address;
    const bytes = new TextEncoder().encode(`${matched}\0`);
    process.free(last);
    last = process.allocate(bytes.length);
    process.bytes(last, bytes.length).set(bytes);
    return last;
  };
}

export function commonImports(process: Process, calls: Calls, pointers: Pointers): Imports {
  return {
    ...FAULT_IMPORTS,
    ...callImports(process, { ...COMMON_CALLS, ...calls }),
    ...pointerImports(process, pointers),
    format: formatImport(process),
    stage: (kernel) => void (process.staged = { kernel, site: ambient.site }),
    __cxa_allocate_exception: (bytes) => process.allocate(bytes),
  };
}
