// The acl runtime of one program: its device memory and its launches. It is the other side of `headers/acl/acl.h`.
import type { Module } from '../../../compiler/module.ts';
import { ProgramRuns } from '../../../compiler/program.ts';
import { Unusable } from '../../../compiler/runtime/address-space.ts';
import type { Calls, Process, ProcessOptions } from '../../../compiler/runtime/process.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { formatBytes, LimitError, LIMITS } from '../../../limits.ts';
import { ambient } from '../../../machine/ambient.ts';
import type { Code } from '../../../machine/codes.ts';
import { fault } from '../../../machine/fault.ts';
import { diagnosticOf } from '../../../machine/findings.ts';
import type { Machine } from '../../../machine/machine.ts';
import { onLine, type Site } from '../../../machine/site.ts';
import { MOST_BLOCKS, type LaunchOptions } from '../ascendc/launch.ts';
import { DeviceBuffer } from './device-buffer.ts';
import { Device, HOST_MEMORY } from './device.ts';
import { platformCalls } from '../operator/platform.ts';

const ACL_ERROR_INVALID_PARAM = 100000;

/** A place in device memory. */
interface OnDevice {
  readonly buffer: DeviceBuffer;
  readonly offset: number;
}

export class Acl {
  readonly launches: ProgramRuns = new ProgramRuns();
  readonly #device: Device;
  readonly #options: Omit<LaunchOptions, 'blocks'>;
  /** By launch. */
  readonly #launchSites: Site[] = [];
  /** The sizes of what aclrtMallocHost has given out, by address. */
  readonly #hostBuffers = new Map<number, number>();
  #deviceBytes = 0;
  /** By each launch that the host has not waited for, the streams whose end it comes before. */
  readonly #unfinished = new Map<number, Set<number>>();

  constructor(
    module: Module,
    workspace: Workspace,
    options: Omit<LaunchOptions, 'blocks'>,
    system: Pick<ProcessOptions, 'args' | 'disk'>,
  ) {
    this.#options = options;
    this.#device = new Device(module, workspace, {
      ...system,
      calls: { ...platformCalls(options.profile), ...this.#calls() },
    });
  }

  get process(): Process {
    return this.#device.process;
  }

  /** A kernel that is called like a function has kept its arguments, and nothing has launched it. */
  checkNothingStaged(): void {
    const { staged, module } = this.process;
    if (!staged) return;
    const message = `${module.kernels[staged.kernel].name} is a kernel. Launch it with <<<blocks, nullptr, stream>>>.`;
    throw fault('launch-configuration', message, { site: staged.site });
  }

  #calls(): Calls {
    return {
      launch: (blocks: number, stream: number) => this.#launch(blocks, stream),
      deviceMicroseconds: () => this.launches.runs.reduce((sum, { microseconds }) => sum + microseconds, 0),
      joinStreams: (stream: number) => this.#unfinished.forEach((streams) => streams.add(stream)),
      aclrtSynchronize: (stream?: number) => {
        this.checkNothingStaged();
        for (const [launch, streams] of this.#unfinished) {
          if (stream === undefined || streams.has(stream)) this.#unfinished.delete(launch);
        }
      },
      aclrtMalloc: (bytes: number) => (this.#checkSize('aclrtMalloc', bytes) ? this.#malloc(bytes) : 0),
      aclrtMallocHost: (bytes: number) => {
        if (!this.#checkSize('aclrtMallocHost', bytes)) return 0;
        const address = this.process.allocate(bytes);
        this.#hostBuffers.set(address, bytes);
        return address;
      },
      aclrtFree: (address: number) => {
        const place = address === 0 ? undefined : this.#find('aclrtFree', address);
        if (place?.offset !== 0) return this.#fail('aclrtFree is given an address that aclrtMalloc did not return');
        this.#checkFinished('aclrtFree', place.buffer, 'usedBy');
        place.buffer.free('aclrtFree');
        this.process.addresses.free(address);
        this.#deviceBytes -= place.buffer.bytes;
      },
      aclrtFreeHost: (address: number) => {
        if (!this.#hostBuffers.delete(address))
          return this.#fail('aclrtFreeHost is given an address that is not from aclrtMallocHost, or is freed');
        this.process.free(address);
      },
      aclrtMemcpy: (dst: number, room: number, src: number, count: number, isInStream: boolean) =>
        count > room ? this.#tooLong('aclrtMemcpy', count, room) : this.#copy(dst, src, count, isInStream),
      aclrtMemset: (dst: number, room: number, value: number, count: number, isInStream: boolean) => {
        if (count > room) return this.#tooLong('aclrtMemset', count, room);
        if (!isInStream) this.#checkFinished('aclrtMemset', this.#find('aclrtMemset', dst)?.buffer, 'usedBy');
        if (this.#checkSize('aclrtMemset', count)) this.#write('aclrtMemset', dst, new Uint8Array(count).fill(value));
      },
    };
  }

  #launch(blocks: number, stream: number): void {
    const { process } = this;
    const { staged } = process;
    if (!staged)
      throw fault('launch-configuration', '<<<>>> follows a function that is no kernel. Declare it __global__.');
    process.staged = undefined;
    ambient.site = staged.site;
    if (!(blocks >= 1 && blocks <= MOST_BLOCKS)) {
      throw fault('launch-configuration', `The launch has ${blocks} blocks. It needs from 1 to ${MOST_BLOCKS}.`);
    }
    if (this.launches.runs.length === LIMITS.programLaunches) {
      throw new LimitError(
        `The program has made ${LIMITS.programLaunches} launches, which is the limit. Shorten its loop.`,
      );
    }
    const run = this.#device.launch(staged.kernel, { ...this.#options, blocks }, (machine) =>
      this.#placeArguments(staged.kernel, machine),
    );
    this.#unfinished.set(this.launches.add(run), new Set([stream]));
    this.#launchSites.push(staged.site);
    process.system.advanceClock(run.microseconds);
  }

  /** Allocations take the names of the kernel's parameters, and its outputs come in their order. */
  #placeArguments(kernel: number, machine: Machine): void {
    const { process } = this;
    const placed = new Set<DeviceBuffer>();
    for (const { name, type, slot } of process.module.kernels[kernel].parameters) {
      if (type.kind !== 'pointer') continue;
      const at = process.slotOf(kernel, slot!);
      const region = process.addresses.find(process.view.getUint32(at, true))?.region;
      if (!region) process.view.setUint32(at, process.addresses.farAddress({ region: HOST_MEMORY, offset: 0 }), true);
      if (!(region instanceof DeviceBuffer) || placed.has(region)) continue;
      region.name = name;
      placed.add(region);
      region.allocationIn(machine);
    }
  }

  /** False after a failure. */
  #checkSize(call: string, bytes: number): boolean {
    if (bytes > LIMITS.tensorBytes) {
      throw new LimitError(
        `${call} is asked for ${bytes} bytes, and the limit for one allocation is ${formatBytes(LIMITS.tensorBytes)}.`,
      );
    }
    return bytes > 0 || !this.#fail(`${call} is given a size of 0`);
  }

  #malloc(bytes: number): number {
    if ((this.#deviceBytes += bytes) > LIMITS.deviceBytes) {
      const limit = formatBytes(LIMITS.deviceBytes);
      throw new LimitError(
        `The program holds ${this.#deviceBytes} bytes of device memory, and the limit is ${limit}. Use smaller tensors.`,
      );
    }
    return this.process.addresses.reserve(
      new DeviceBuffer(this.#options.profile, bytes, () => this.launches.runs.length),
    );
  }

  /** Undefined for an address on the host. */
  #find(call: string, address: number): OnDevice | undefined {
    const pointee = this.process.addresses.find(address);
    if (pointee?.region instanceof Unusable) pointee.region.refuse(call, pointee.offset);
    return pointee && { buffer: pointee.region as DeviceBuffer, offset: pointee.offset };
  }

  #copy(dst: number, src: number, count: number, isInStream: boolean): void {
    if (count === 0) return;
    this.checkNothingStaged();
    const call = isInStream ? 'aclrtMemcpyAsync' : 'aclrtMemcpy';
    const [to, from] = [this.#find(call, dst), this.#find(call, src)];
    const bytes = from ? from.buffer.copyOut(call, from.offset, count) : this.#hostBytes(call, src, count);
    if (!isInStream) {
      this.#checkFinished(call, from?.buffer, 'writtenBy');
      this.#checkFinished(call, to?.buffer, 'usedBy');
    }
    if (from && !to && from.buffer.isOutdated) {
      const copied = `${call} copies out ${from.buffer.name}, which a launch with values: false does not compute`;
      this.#reportHere(
        'value-not-computed',
        `${copied}. Only the times mean anything: the program's own check will fail.`,
      );
    } else if (from && !to)
      for (const found of from.buffer.uninitialisedIn(from.offset, count))
        this.launches.report(found, from.buffer.usedBy);
    this.#write(call, dst, bytes, from);
  }

  #write(call: string, dst: number, bytes: Uint8Array, from?: OnDevice): void {
    const to = this.#find(call, dst);
    if (to) to.buffer.copyIn(call, to.offset, bytes, from);
    else this.#hostBytes(call, dst, bytes.length).set(bytes);
  }

  #hostBytes(call: string, address: number, count: number): Uint8Array {
    const size = this.#hostBuffers.get(address) ?? Infinity;
    if (count <= size) return this.process.bytes(address, count);
    throw fault(
      'out-of-bounds',
      `${call} touches ${count} bytes of a buffer from aclrtMallocHost that has ${size}. Make the sizes agree.`,
    );
  }

  /** A launch returns at once, and aclrtMemcpy, aclrtMemset and aclrtFree do not wait for it (CANN runtime manual). */
  #checkFinished(call: string, buffer: DeviceBuffer | undefined, use: 'usedBy' | 'writtenBy'): void {
    const launch = buffer?.[use];
    if (launch === undefined || !this.#unfinished.has(launch)) return;
    const otherSite = this.#launchSites[launch];
    const message =
      `${call} ${use === 'usedBy' ? 'changes' : 'reads'} ${buffer!.name} while the launch${onLine(otherSite)} may still be ` +
      `${use === 'usedBy' ? 'using' : 'writing'} it. Call aclrtSynchronizeStream on its stream between them.`;
    this.#reportHere('unsynchronised-copy', message, otherSite, launch);
  }

  #tooLong(call: string, count: number, room: number): number {
    return this.#fail(`${call} is given a count of ${count} bytes, and room for ${room}`);
  }

  /** Programs often ignore what these calls return. */
  #fail(reason: string): number {
    this.#reportHere('failed-call', `${reason}, so it does nothing and returns ACL_ERROR_INVALID_PARAM.`);
    return ACL_ERROR_INVALID_PARAM;
  }

  #reportHere(code: Code, message: string, otherSite?: Site, launch?: number): void {
    this.launches.report(diagnosticOf({ code, site: ambient.site, otherSite }, message), launch);
  }
}
