// What a kernel's tensor holds now, in program order. Looking takes no time, orders nothing and is never a finding.
import { ambient } from '../../../machine/ambient.ts';
import type { Machine } from '../../../machine/machine.ts';
import type { Memory } from '../../../machine/memory.ts';
import type { MemoryPicture } from '../../../machine/picture.ts';
import { bytesOf, readValues, viewOf, widthOf } from '../../../machine/view.ts';
import { Tensor } from '../../../numeric/tensor.ts';
import { Block } from '../block.ts';
import { storageOf, type TensorType } from './element.ts';

/** @internal */
export interface Whereabouts {
  readonly machine: Machine;
  readonly memory: Memory;
  readonly address: number;
  readonly count: number;
  /** "at UB byte 256 of core 3". */
  readonly place: string;
}

/** @internal `where` is undefined for a tensor that points nowhere. */
export function snapshot(element: TensorType, where: Whereabouts | undefined): MemoryPicture {
  const dtype = storageOf(element);
  const isLive = ambient.core instanceof Block && ambient.core.core.machine === where?.machine;
  if (!isLive || where.address < 0) {
    const place = where && !isLive ? 'of a launch that has ended: show it inside the kernel' : 'that points nowhere';
    return { place, values: Tensor.build(dtype, [0], () => 0), unset: new Uint8Array(0) };
  }
  const { machine, memory, address, count, place } = where;
  const view = viewOf(memory, address, element, count);
  const width = widthOf(element);
  const unset = new Uint8Array(count).fill(machine.outdated.has(memory) ? 1 : 0);
  memory.marks.forEach(address, address + count * width, (origin, from, to) => {
    if (origin) unset.fill(1, Math.floor((from - address) / width), Math.ceil((to - address) / width));
  });
  if (element !== 'int4') return { place, values: new Tensor(dtype, [count], bytesOf(view)), unset };
  const nibbles = readValues(view);
  return { place: `from int4 ${place}`, values: Tensor.build(dtype, [count], (i) => nibbles[i]), unset };
}
