// The Ascend devices, from Huawei's CANN manuals, samples and platform files. None was checked on hardware.
import { assumed, documented, inferred, type Figure } from '../../machine/profile.ts';
import { A2_CUBE, CUBE_950, type CubeProfile } from './cube/profile.ts';
import { A2_MEMORY, borrowed, MEMORY_950PR, memoryLike, type MemorySystem } from './memory-system.ts';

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

/** Chips that the Ascend C manual gives the same calls and types. A2 includes A3. The 310 has no Ascend C. */
export const FAMILIES = ['A2', '950', 'Kirin', '310B', '310P', '310P Vector', '910'] as const;
export type Family = (typeof FAMILIES)[number] | '310';

/** What a chip has apart from calls, which `ascendc/table` lists. */
export type Feature = 'Ascend C' | 'TBE' | 'TPipe' | 'flags';

/** A repeat is 256 bytes. It takes `perRepeat` cycles, or its elements go at `elementsPerCycle`. */
export type VectorCost = { readonly fixed: number } & ({ perRepeat: number } | { elementsPerCycle: number });

export type CostClass = 'basic' | 'immediate' | 'accumulate' | 'slow' | 'slow twice' | 'cast' | 'sum';

export interface Profile {
  readonly id: AscendDevice;
  readonly product: string;
  readonly family: Family;
  readonly cores: Figure;
  readonly clockMHz: Figure;
  readonly ubKiB: Figure;
  /** Absent where the cube unit is not modelled. */
  readonly cube?: CubeProfile;
  readonly memory: MemorySystem;
  /** From a launch until its cores start. */
  readonly launch: Figure<{ readonly fixedNs: number; readonly perCoreNs: number }>;
  readonly getValueCycles: Figure;
  readonly setValueCycles: Figure;
  readonly syncAllCycles: Figure;
  readonly vectorCosts: Figure<Readonly<Record<CostClass, VectorCost>>>;
  /** What Gather and the sorts move in a cycle, in elements, and Gatherb and GatherMask, in bytes. */
  readonly pickRates: Figure<typeof PICK_RATES>;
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
  /** Most library calls keep their temporaries in registers, and the Gelu calls have no highPerformance form. */
  readonly libraryInRegisters: boolean;
  /** So do the library's Exp and its reductions. */
  readonly mathsInRegisters: boolean;
  /** The library's form of Axpy is the instruction, with no steps in float. */
  readonly plainLibraryAxpy: boolean;
  readonly sigmoidInFloat: boolean;
  readonly flagIds: number;
  readonly buffersPerPosition: number;
  readonly features: readonly Feature[];
}

// The sources that several figures share. docs/fidelity.md says where each kind of source is published.
const platformFile = (chip: string): string => `CANN platform file ${chip}.ini`;
const ADD_TIMES = 'Fitted to Ascend C sample add_high_performance';
const VECTOR_RATES = 'Ascend C manual, Vector指令理论性能汇总.md';
const OVERFLOW_MODES = 'CANN runtime manual, aclrtFloatOverflowMode';
const FILE_310P = platformFile('Ascend310P3');
const FILE_910 = platformFile('Ascend910A');
const FILE_310 = 'CANN ge, platform_util_stub.h';

/** The DDR rate is the bytes that a core moves in a cycle. Summed over cores of every kind, it is within 3% of ours. */
const ddrRateIn = (file: string): string => `Cores × clock × DDR rate in ${file}`;

/** Marks several figures as documented by one source. */
function statedIn<Name extends string>(source: string, values: Record<Name, number>): Record<Name, Figure> {
  const figures = Object.entries<number>(values).map(([name, value]) => [name, documented(value, source)]);
  return Object.fromEntries(figures) as Record<Name, Figure>;
}

const A2_COSTS: Record<CostClass, VectorCost> = {
  basic: { fixed: 22, perRepeat: 1 },
  immediate: { fixed: 27, perRepeat: 1 },
  accumulate: { fixed: 22, perRepeat: 2 },
  slow: { fixed: 35, elementsPerCycle: 32 },
  'slow twice': { fixed: 70, elementsPerCycle: 16 },
  cast: { fixed: 27, perRepeat: 1 },
  sum: { fixed: 46, perRepeat: 7 },
};

const PICK_RATES = { gather: 5, sort: 2, gatherbBytes: 84, gatherMaskBytes: 128 };

/** The profiler shows 0.5 µs and the part for each core outside the cores' own time. The rest is as on the 950. */
const A2_LAUNCH = { fixedNs: 1250, perCoreNs: 40 };
const LAUNCH_950 = { fixedNs: 1500, perCoreNs: 0 };

/** Where a chip has no figures of its own, it gets A2's. */
const DEFAULTS = {
  launch: assumed(A2_LAUNCH),
  getValueCycles: assumed(11),
  setValueCycles: assumed(12),
  syncAllCycles: assumed(1000),
  vectorCosts: assumed(A2_COSTS),
  pickRates: assumed(PICK_RATES),
  saturates: documented(true, OVERFLOW_MODES),
  flushes: assumed(false),
  estimates: inferred(true, 'Fitted to the examples of vec_rec and vec_rsqrt (TIK manual) and Rsqrt (CANN Kit guide)'),
  sumsInSequence: false,
  repeatsSummedByLane: 0,
  fillsEmptyGroups: false,
  comparesByMask: false,
  ordersVectorPipe: false,
  libraryInRegisters: false,
  mathsInRegisters: false,
  plainLibraryAxpy: false,
  sigmoidInFloat: false,
  flagIds: 8,
  buffersPerPosition: 8,
  features: ['Ascend C', 'TPipe', 'flags'] satisfies Feature[],
};

const A3 = {
  ...DEFAULTS,
  memory: A2_MEMORY,
  vectorCosts: inferred(A2_COSTS, `Rates: ${VECTOR_RATES}. Fixed parts: near CANN pto-isa’s cost model`),
  pickRates: documented(PICK_RATES, VECTOR_RATES),
  saturates: documented(false, OVERFLOW_MODES),
  sumsInSequence: true,
  selectScratchKiB: 184,
  cube: A2_CUBE,
  family: 'A2' as const,
};

const ASCEND_950 = {
  ...DEFAULTS,
  pickRates: inferred({ ...PICK_RATES, gather: 32, gatherbBytes: 128 }, `${VECTOR_RATES}, and its page for registers`),
  saturates: documented(false, OVERFLOW_MODES),
  flushes: documented(true, 'Ascend C manual, Exp.md, Ln.md, Sqrt.md and Div.md'),
  estimates: documented(false, 'Ascend C header dav_3510/kernel_operator_vec_unary_impl.h'),
  libraryInRegisters: true,
  plainLibraryAxpy: true,
  sigmoidInFloat: true,
  repeatsSummedByLane: 4,
  fillsEmptyGroups: true,
  comparesByMask: true,
  ordersVectorPipe: true,
  mathsInRegisters: true,
  cube: CUBE_950,
  family: '950' as const,
};

const KIRIN = {
  ...DEFAULTS,
  clockMHz: assumed(1000),
  memory: memoryLike(A2_MEMORY, assumed(60), 4),
  saturates: assumed(false),
  estimates: assumed(false),
  libraryInRegisters: true,
  plainLibraryAxpy: true,
  family: 'Kirin' as const,
};

const MEMORY_310P = memoryLike(A2_MEMORY, inferred(204, ddrRateIn(FILE_310P)), 16);

const PROFILES: readonly Profile[] = [
  {
    ...A3,
    id: 'atlas-a2',
    product: 'Atlas A2 training and inference (910B1)',
    ...statedIn(platformFile('Ascend910B1'), { cores: 48, clockMHz: 1850, ubKiB: 192 }),
    launch: inferred(A2_LAUNCH, `${ADD_TIMES}, and to the 950’s empty kernel`),
    getValueCycles: inferred(11, ADD_TIMES),
    setValueCycles: inferred(12, ADD_TIMES),
  },
  {
    ...A3,
    id: 'atlas-a3',
    product: 'Atlas A3 training and inference',
    ...statedIn(platformFile('Ascend910_9391'), { cores: 48, clockMHz: 1850, ubKiB: 192 }),
  },
  {
    ...ASCEND_950,
    id: 'ascend-950pr',
    product: 'Ascend 950PR',
    ...statedIn(platformFile('Ascend950PR_9589'), { cores: 64, clockMHz: 1650, ubKiB: 248 }),
    memory: MEMORY_950PR,
    launch: inferred(LAUNCH_950, 'The empty kernel of Ascend C sample simd_simt_grid_dim_config'),
    getValueCycles: inferred(10, ADD_TIMES),
    setValueCycles: inferred(10, ADD_TIMES),
  },
  {
    ...ASCEND_950,
    id: 'ascend-950dt',
    product: 'Ascend 950DT',
    ...statedIn(platformFile('Ascend950DT_9581'), { cores: 64, clockMHz: 1650, ubKiB: 248 }),
    memory: { ...borrowed(MEMORY_950PR), readGBps: assumed(4000), writeGBps: assumed(3000) },
    launch: assumed(LAUNCH_950),
    getValueCycles: assumed(10),
    setValueCycles: assumed(10),
  },
  { ...KIRIN, id: 'kirin-x90', product: 'Kirin X90', ...statedIn(platformFile('KirinX90'), { cores: 1, ubKiB: 128 }) },
  {
    ...KIRIN,
    id: 'kirin-9030',
    product: 'Kirin 9030',
    ...statedIn(platformFile('Kirin9030'), { cores: 1, ubKiB: 128 }),
  },
  {
    ...DEFAULTS,
    id: 'ascend-310p',
    product: 'Atlas inference series, AI Core',
    ...statedIn(FILE_310P, { cores: 8, clockMHz: 1060, ubKiB: 256 }),
    memory: MEMORY_310P,
    selectScratchKiB: 248,
    family: '310P',
  },
  {
    ...DEFAULTS,
    id: 'ascend-310p-vector',
    product: 'Atlas inference series, Vector Core',
    ...statedIn(FILE_310P, { cores: 7, clockMHz: 1000, ubKiB: 256 }),
    memory: MEMORY_310P,
    family: '310P Vector',
    features: ['Ascend C'],
  },
  {
    ...DEFAULTS,
    id: 'atlas-200i-a2',
    product: 'Atlas 200I/500 A2 (310B)',
    ...statedIn(platformFile('Ascend310B1'), { cores: 1, clockMHz: 1224, ubKiB: 248 }),
    memory: memoryLike(A2_MEMORY, assumed(51), 4),
    fillsEmptyGroups: true,
    comparesByMask: true,
    family: '310B',
    features: ['Ascend C', 'TPipe'],
  },
  {
    ...DEFAULTS,
    id: 'ascend-910',
    product: 'Atlas training series (910A)',
    ...statedIn(FILE_910, { cores: 32, clockMHz: 1000, ubKiB: 256 }),
    memory: memoryLike(A2_MEMORY, inferred(1000, ddrRateIn(FILE_910)), 32),
    flagIds: 4,
    buffersPerPosition: 4,
    family: '910',
    features: ['Ascend C', 'TBE', 'TPipe', 'flags'],
  },
  {
    ...DEFAULTS,
    id: 'ascend-310',
    product: 'Ascend 310',
    ...statedIn(FILE_310, { cores: 2, clockMHz: 680 }),
    ubKiB: assumed(248),
    memory: memoryLike(A2_MEMORY, inferred(90, ddrRateIn(FILE_310)), 8),
    saturates: inferred(true, `As its successors do: ${OVERFLOW_MODES}`),
    family: '310',
    features: ['TBE', 'TPipe', 'flags'],
  },
];

export const DEVICES = Object.fromEntries(PROFILES.map((profile) => [profile.id, profile])) as Readonly<
  Record<AscendDevice, Profile>
>;
