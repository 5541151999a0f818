// What lowered device code asks of the simulator. `threads.h` and `lowering/finish.ts` declare these.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { LIMITS } from '../../../limits.ts';
import { ambient } from '../../../machine/ambient.ts';
import { fault } from '../../../machine/fault.ts';
import { reportAbsentLane } from '../checks/reports.ts';
import { siteNumberOf } from '../threads/batch.ts';
import type { Gpu } from './gpu.ts';
import { dividesByZero, outsideArray, overflow } from './reports.ts';

const SPACES = { global: 1, shared: 2, constant: 3 };

function heapImports(gpu: () => Gpu): Calls {
  let used = 0;
  /** What a second run does to the heap could not be taken back. */
  const endRerun = (): void => {
    if (ambient.isRerun) throw new Error('A second run ends at its first use of the heap.');
  };
  const malloc = (bytes: number): number => {
    endRerun();
    if (used + (bytes >>> 0) > LIMITS.kernelHeapBytes) return 0;
    used += bytes;
    ambient.site = gpu().process.site;
    return gpu().memory.malloc(bytes).address;
  };
  const free = (address: number): void => {
    if (address === 0) return;
    endRerun();
    const { memory, process, lanes } = gpu();
    ambient.site = process.site;
    const { buffer, offset } = memory.lookUp(address >>> 0) ?? {};
    if (buffer?.kind !== 'device' || offset !== 0 || buffer.isFreed) {
      throw fault(
        'use-after-free',
        `Invalid free: ${lanes.who} frees an address that is not from malloc or new, or is freed already.`,
      );
    }
    used -= buffer.bytes;
    memory.release(buffer, 'a thread');
  };
  return { malloc, new: malloc, newArray: malloc, free, delete: free, deleteArray: free };
}

/** `gpu` is not there yet when the imports are made. */
export function deviceImports(gpu: () => Gpu): Calls {
  /** The GPU, at the site that the module has named. */
  const at = (site: number): Gpu => (gpu().process.moveTo(site), gpu());
  return {
    ...heapImports(gpu),
    grow: (site: number) => at(site).state.grow(),
    frame: (bytes: number) => gpu().process.allocate(bytes),
    find: (pointer: number) => gpu().memory.descriptorFor(pointer >>> 0),
    clock: () => BigInt(gpu().lanes.clock()),
    space(descriptor: number) {
      const owner = gpu().memory.ownerOf(descriptor);
      return typeof owner === 'string' ? 0 : SPACES[owner.space];
    },
    admit(descriptor: number, offset: number, bytes: number, code: number) {
      const { lanes } = at(siteNumberOf(code));
      lanes.attachments.admit(() => lanes.who, descriptor, offset, bytes >>> 0, code);
    },
    outside(number: number, offset: number) {
      const check = gpu().details.arrayChecks[number];
      throw outsideArray(at(check.site).lanes.who, check, offset);
    },
    overflow(number: number, a: bigint, b: bigint) {
      const check = gpu().details.overflowChecks[number];
      const { lanes } = at(check.site);
      lanes.grid.findings.add({ code: 'signed-overflow', site: ambient.site }, () => overflow(lanes.who, check, a, b));
    },
    dividesByZero(site: number) {
      const { lanes } = at(site);
      lanes.grid.findings.add({ code: 'division-by-zero', site: ambient.site }, () => dividesByZero(lanes.who));
    },
    tainted(site: number, taint: number, isIndex: number) {
      const { lanes } = at(site);
      const { stop, thread, lane } = lanes.absentReadOf(taint);
      const use = `${isIndex & 1 ? 'indexes with' : 'stores'} a value that depends on it`;
      reportAbsentLane(lanes.grid, lanes.thread, { call: stop.meeting.name, site: stop.site, thread, lane }, use);
    },
    refuse(site: number, number: number) {
      throw fault('not-modelled', at(site).details.refusals[number]);
    },
  };
}

/** What the device's headers reach through `__ks::call`. */
export function deviceCalls(gpu: () => Gpu): Calls {
  return {
    assertionFailed(condition: string) {
      const where = gpu().isRunning ? `cudaErrorAssert: in ${gpu().lanes.who}, ` : '';
      throw fault('assertion-failed', `${where}assert(${condition}) fails.`);
    },
    trap() {
      throw fault('assertion-failed', `cudaErrorLaunchFailure: ${gpu().lanes.who} calls __trap.`);
    },
    isCooperative: () => gpu().isCooperative,
    requireCooperative() {
      if (gpu().isCooperative) return;
      throw fault(
        'wrong-context',
        'cudaErrorLaunchFailure: the grid syncs in a launch that is not cooperative. Launch it with cudaLaunchCooperativeKernel.',
      );
    },
    requireArchitecture(what: string, least: number) {
      const { id, architecture } = gpu().profile;
      if (architecture >= least) return;
      throw fault(
        'not-on-device',
        `${what} needs compute capability ${(least / 100).toFixed(1)}, which the ${id} lacks.`,
      );
    },
  };
}
