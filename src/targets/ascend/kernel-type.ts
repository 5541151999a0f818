// Which cores a launch uses, and where each of them sits.
import type { Profile } from './devices.ts';
import type { Unit } from './spaces.ts';

export interface KernelType {
  /** Cores of each kind in one block. */
  readonly cube: 0 | 1;
  readonly vector: 0 | 1 | 2;
  /** Whether the scheduler that carries flags between cores is on, as it is in every `__mix__` form. */
  readonly hasFlags: boolean;
}

export const KERNEL_TYPES = {
  vector: { cube: 0, vector: 1, hasFlags: false },
  cube: { cube: 1, vector: 0, hasFlags: false },
  'mix(0,1)': { cube: 0, vector: 1, hasFlags: true },
  'mix(1,0)': { cube: 1, vector: 0, hasFlags: true },
  'mix(1,1)': { cube: 1, vector: 1, hasFlags: true },
  'mix(1,2)': { cube: 1, vector: 2, hasFlags: true },
} as const satisfies Record<string, KernelType>;

export type KernelTypeName = keyof typeof KERNEL_TYPES;

/** One core's place in a launch. */
export interface Seat {
  readonly unit: Unit;
  /** The block that it is part of. In a mixed kernel, a block is a cube core with its vector cores. */
  readonly group: number;
  /** Among its group's cores of its own kind. */
  readonly sub: number;
  /** Among the launch's cores of its own kind: what GetBlockIdx gives. */
  readonly blockIdx: number;
}

/** The agents of one launch. They are numbered group by group, and a group's cube core comes first. */
export class Seating {
  readonly typeName: KernelTypeName;
  readonly type: KernelType;
  readonly groups: number;
  /** The groups that the chip holds at once. The rest wait their turn. */
  readonly groupsAtOnce: number;
  readonly #size: number;

  constructor(profile: Profile, typeName: KernelTypeName, groups: number) {
    this.typeName = typeName;
    this.type = KERNEL_TYPES[typeName];
    this.groups = groups;
    this.groupsAtOnce = Math.min(groups, profile.cores.value / (this.type.cube ? 2 : 1));
    this.#size = this.type.cube + this.type.vector;
  }

  get agents(): number {
    return this.groups * this.#size;
  }

  /** The physical cores in use. Agent i runs on core `i % cores`. */
  get cores(): number {
    return this.groupsAtOnce * this.#size;
  }

  seatOf(agent: number): Seat {
    const { cube, vector } = this.type;
    const [group, sub] = [Math.floor(agent / this.#size), (agent % this.#size) - cube];
    if (sub < 0) return { unit: 'cube', group, sub: 0, blockIdx: group };
    return { unit: 'vector', group, sub, blockIdx: group * vector + sub };
  }

  /** The agents of one kind in a group. */
  agentsOf(unit: Unit, group: number): number[] {
    const first = group * this.#size + (unit === 'cube' ? 0 : this.type.cube);
    return Array.from({ length: this.type[unit] }, (_, sub) => first + sub);
  }

  /** "core 3", or in a launch with cube cores, "vector core 3". */
  labelOf(agent: number): string {
    const { unit, blockIdx } = this.seatOf(agent % this.cores);
    const core = `${this.type.cube ? `${unit} ` : ''}core ${blockIdx}`;
    return agent < this.cores ? core : `block ${this.seatOf(agent).blockIdx} on ${core}`;
  }
}
