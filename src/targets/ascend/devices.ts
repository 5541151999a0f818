// The Ascend devices, from Huawei's CANN manuals, samples and platform files. None was checked on hardware.
import { assumed, documented, inferred, type Figure } from '../../machine/profile.ts';

export type AscendDevice =
  | 'atlas-a2'
  | 'atlas-a3'
  | 'ascend-950pr'
  | 'ascend-950dt'
  | 'kirin-x90'
  | 'kirin-9030'
  | 'ascend-310p'
  | 'ascend-310p-vector'
  | 'atlas-200i-a2'
  | 'ascend-910'
  | 'ascend-310';

export type Feature =
  | 'Ascend C'
  | 'TBE'
  | 'TPipe'
  | 'flags'
  | 'SyncAll'
  | 'SyncAll with workspaces'
  | 'DataCopyPad'
  | 'Gelu'
  | 'SetDeqScale'
  | 'bfloat16 casts'
  | 'bfloat16 arithmetic';

/** A repeat is 256 bytes. It takes `perRepeat` cycles, or its elements go at `elementsPerCycle`. */
export type VectorCost = { readonly fixed: number } & ({ perRepeat: number } | { elementsPerCycle: number });

export type CostClass = 'basic' | 'immediate' | 'accumulate' | 'slow' | 'slow twice' | 'cast' | 'sum';

export interface Profile {
  readonly id: AscendDevice;
  readonly product: string;
  readonly cores: Figure;
  readonly clockMHz: Figure;
  readonly ubKiB: Figure;
  /** What all cores together sustain. */
  readonly memoryGBps: Figure;
  /** What one copy streams after its latency. */
  readonly streamGBps: Figure;
  readonly copyInNs: Figure;
  readonly copyOutNs: Figure;
  readonly getValueCycles: Figure;
  readonly setValueCycles: Figure;
  readonly syncAllCycles: Figure;
  readonly vectorCosts: Figure<Readonly<Record<CostClass, VectorCost>>>;
  /** Half results become ±65504 for ±inf, and 0 for NaN. */
  readonly saturates: Figure<boolean>;
  /** Exp, Ln, Sqrt and Div take and give no subnormals. */
  readonly flushes: Figure<boolean>;
  /** Reciprocal and Rsqrt are 9-bit estimates. Otherwise they are built from Div and Sqrt. */
  readonly estimates: Figure<boolean>;
  /** The count form of ReduceSum adds its repeats one after another. Otherwise they form a tree. */
  readonly sumsInSequence: boolean;
  /** Up to this many repeats, the count form of ReduceSum first adds them lane by lane (ReduceSum.md). */
  readonly repeatsSummedByLane: number;
  /** A block or pair with no active lane gets the reduction's identity. Otherwise dst keeps what it had (ReduceDataBlock.md). */
  readonly fillsEmptyGroups: boolean;
  /** Compare obeys its mask. Otherwise it compares whole repeats (Compare.md). */
  readonly comparesByMask: boolean;
  /** The hardware keeps dependent vector instructions in order. Otherwise the compiler or a PipeBarrier must. */
  readonly ordersVectorPipe: boolean;
  /** Select works in the UB from this KiB to its end, where that lies inside what a kernel can allocate (Select.md). */
  readonly selectScratchKiB?: number;
  /** The Gelu calls keep their temporaries in registers, and have no highPerformance form. */
  readonly geluInRegisters: boolean;
  readonly sigmoidInFloat: boolean;
  readonly flagIds: number;
  readonly buffersPerPosition: number;
  readonly features: readonly Feature[];
}

/** The rates are from the manual's appendix on vector throughput (Vector指令理论性能汇总.md). */
const A2_COSTS: Record<CostClass, VectorCost> = {
  basic: { fixed: 22, perRepeat: 1 },
  immediate: { fixed: 27, perRepeat: 1 },
  accumulate: { fixed: 22, perRepeat: 2 },
  slow: { fixed: 35, elementsPerCycle: 32 },
  'slow twice': { fixed: 70, elementsPerCycle: 16 },
  cast: { fixed: 27, perRepeat: 1 },
  sum: { fixed: 46, perRepeat: 7 },
};

/** Where a chip has no figures of its own, it gets A2's. */
const DEFAULTS = {
  streamGBps: assumed(100),
  copyInNs: assumed(107),
  copyOutNs: assumed(77),
  getValueCycles: assumed(11),
  setValueCycles: assumed(12),
  syncAllCycles: assumed(1000),
  vectorCosts: assumed(A2_COSTS),
  saturates: inferred(true),
  flushes: assumed(false),
  estimates: inferred(true),
  sumsInSequence: false,
  repeatsSummedByLane: 0,
  fillsEmptyGroups: false,
  comparesByMask: false,
  ordersVectorPipe: false,
  geluInRegisters: false,
  sigmoidInFloat: false,
  flagIds: 8,
  buffersPerPosition: 8,
};

const MODERN: Feature[] = [
  'Ascend C',
  'TPipe',
  'flags',
  'SyncAll',
  'SyncAll with workspaces',
  'DataCopyPad',
  'Gelu',
  'bfloat16 casts',
];

const A3 = {
  ...DEFAULTS,
  cores: documented(48),
  clockMHz: documented(1850),
  ubKiB: documented(192),
  memoryGBps: assumed(1530),
  vectorCosts: documented(A2_COSTS),
  saturates: documented(false),
  sumsInSequence: true,
  selectScratchKiB: 184,
  features: [...MODERN, 'SetDeqScale' as const],
};

const ASCEND_950 = {
  ...DEFAULTS,
  cores: documented(64),
  clockMHz: documented(1650),
  ubKiB: documented(248),
  saturates: documented(false),
  flushes: documented(true),
  estimates: documented(false),
  geluInRegisters: true,
  sigmoidInFloat: true,
  repeatsSummedByLane: 4,
  fillsEmptyGroups: true,
  comparesByMask: true,
  ordersVectorPipe: true,
  features: [...MODERN, 'SetDeqScale' as const, 'bfloat16 arithmetic' as const],
};

const KIRIN = {
  ...DEFAULTS,
  cores: documented(1),
  clockMHz: assumed(1000),
  ubKiB: documented(128),
  memoryGBps: assumed(60),
  saturates: assumed(false),
  estimates: assumed(false),
  geluInRegisters: true,
  features: MODERN,
};

const PROFILES: readonly Profile[] = [
  {
    ...A3,
    id: 'atlas-a2',
    product: 'Atlas A2 training and inference (910B1)',
    memoryGBps: inferred(1530),
    streamGBps: inferred(100),
    copyInNs: inferred(107),
    copyOutNs: inferred(77),
    getValueCycles: inferred(11),
    setValueCycles: inferred(12),
  },
  { ...A3, id: 'atlas-a3', product: 'Atlas A3 training and inference' },
  {
    ...ASCEND_950,
    id: 'ascend-950pr',
    product: 'Ascend 950PR',
    memoryGBps: documented(1600),
    streamGBps: inferred(100),
    copyInNs: inferred(163),
    copyOutNs: inferred(123),
    getValueCycles: inferred(10),
    setValueCycles: inferred(10),
  },
  {
    ...ASCEND_950,
    id: 'ascend-950dt',
    product: 'Ascend 950DT',
    memoryGBps: assumed(4000),
    copyInNs: assumed(163),
    copyOutNs: assumed(123),
    getValueCycles: assumed(10),
    setValueCycles: assumed(10),
  },
  { ...KIRIN, id: 'kirin-x90', product: 'Kirin X90' },
  { ...KIRIN, id: 'kirin-9030', product: 'Kirin 9030' },
  {
    ...DEFAULTS,
    id: 'ascend-310p',
    product: 'Atlas inference series, AI Core',
    cores: documented(8),
    clockMHz: documented(1060),
    ubKiB: documented(256),
    memoryGBps: inferred(204),
    selectScratchKiB: 248,
    features: ['Ascend C', 'TPipe', 'flags', 'SyncAll with workspaces', 'Gelu', 'SetDeqScale'],
  },
  {
    ...DEFAULTS,
    id: 'ascend-310p-vector',
    product: 'Atlas inference series, Vector Core',
    cores: documented(7),
    clockMHz: documented(1000),
    ubKiB: documented(256),
    memoryGBps: inferred(204),
    features: ['Ascend C'],
  },
  {
    ...DEFAULTS,
    id: 'atlas-200i-a2',
    product: 'Atlas 200I/500 A2 (310B)',
    cores: documented(1),
    clockMHz: documented(1224),
    ubKiB: documented(248),
    memoryGBps: assumed(51),
    fillsEmptyGroups: true,
    comparesByMask: true,
    features: ['Ascend C', 'TPipe', 'DataCopyPad', 'bfloat16 casts'],
  },
  {
    ...DEFAULTS,
    id: 'ascend-910',
    product: 'Atlas training series (910A)',
    cores: documented(32),
    clockMHz: documented(1000),
    ubKiB: documented(256),
    memoryGBps: inferred(1000),
    saturates: documented(true),
    flagIds: 4,
    buffersPerPosition: 4,
    features: ['Ascend C', 'TBE', 'TPipe', 'flags', 'SyncAll with workspaces'],
  },
  {
    ...DEFAULTS,
    id: 'ascend-310',
    product: 'Ascend 310',
    cores: documented(2),
    clockMHz: documented(680),
    ubKiB: documented(248),
    memoryGBps: inferred(90),
    features: ['TBE', 'TPipe', 'flags'],
  },
];

export const DEVICES = Object.fromEntries(PROFILES.map((profile) => [profile.id, profile])) as Readonly<
  Record<AscendDevice, Profile>
>;
