// What host code may ask about the device and its library: the other side of `headers/tiling` and `headers/platform`.
// Programs and operators share these calls.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { formatBytes, LIMITS } from '../../../limits.ts';
import { fault } from '../../../machine/fault.ts';
import { assumed, type Figure } from '../../../machine/profile.ts';
import type { AscendDevice, Profile } from '../devices.ts';
import { tilingCalls } from '../matmul/tiling-calls.ts';
import { notModelled } from '../support.ts';
import { sizeOfType } from './data-types.ts';
import { ANSWER_CALLS } from './answers.ts';

const KiB = 1024;
const MiB = 1024 * KiB;

/** In the order of CoreMemType. */
const MEMORIES = ['L0_A', 'L0_B', 'L0_C', 'L1', 'L2', 'UB', 'HBM', 'FB', 'BT'] as const;

interface Platform {
  /** As AddConfig names it. */
  readonly chip: string;
  /** Its SocVersion and its NpuArch. */
  readonly socVersion: number;
  readonly architecture: number;
  readonly vectorsPerCube: number;
  /** The vector cores that stand apart from the AI Cores. */
  readonly separateVectorCores: number;
  /** What GetLibApiWorkSpaceSize answers, in bytes. */
  readonly systemWorkspace: number;
  /** The bytes of UB and of L1 that GetCoreMemSize holds back, for messages between cube and vector cores. */
  readonly heldBack: number;
  /** What a tiling function is told, even on a chip whose cube is not modelled. */
  readonly memories: Figure<Partial<Record<(typeof MEMORIES)[number], number>>>;
}

const L0_INPUTS = { L0_A: 64 * KiB, L0_B: 64 * KiB };
const COUPLED = { vectorsPerCube: 1, separateVectorCores: 0, systemWorkspace: 2 * MiB, heldBack: 0 };
const SPLIT = { ...COUPLED, vectorsPerCube: 2, systemWorkspace: 16 * MiB };

const A2 = {
  ...SPLIT,
  socVersion: 1,
  architecture: 2201,
  heldBack: 256,
  memories: assumed({ ...L0_INPUTS, L0_C: 128 * KiB, L1: 512 * KiB, L2: 192 * MiB, FB: 2 * KiB, BT: KiB }),
};
const ASCEND_950 = {
  ...SPLIT,
  chip: 'ascend950',
  socVersion: 4,
  architecture: 3510,
  memories: assumed({ ...L0_INPUTS, L0_C: 256 * KiB, L1: 512 * KiB, L2: 128 * MiB, FB: 4 * KiB, BT: 4 * KiB }),
};
const ASCEND_310P = {
  ...COUPLED,
  chip: 'ascend310p',
  socVersion: 2,
  architecture: 2002,
  separateVectorCores: 7,
  memories: assumed({ ...L0_INPUTS, L0_C: 256 * KiB, L1: MiB, L2: 16 * MiB }),
};

/** The versions, architectures and workspaces are from the manual's pages on PlatformAscendC, and the vendor's code. */
export const PLATFORMS: Readonly<Partial<Record<AscendDevice, Platform>>> = {
  'atlas-a2': { ...A2, chip: 'ascend910b' },
  'atlas-a3': { ...A2, chip: 'ascend910_93' },
  'ascend-950pr': ASCEND_950,
  'ascend-950dt': ASCEND_950,
  'kirin-x90': { ...COUPLED, chip: 'kirinx90', socVersion: 19, architecture: 3003, memories: assumed({}) },
  'kirin-9030': { ...COUPLED, chip: 'kirin9030', socVersion: 20, architecture: 3113, memories: assumed({}) },
  'ascend-310p': ASCEND_310P,
  'ascend-310p-vector': ASCEND_310P,
  'atlas-200i-a2': {
    ...COUPLED,
    chip: 'ascend310b',
    socVersion: 3,
    architecture: 3002,
    memories: assumed({ ...L0_INPUTS, L0_C: 128 * KiB, L1: MiB, L2: 4 * MiB }),
  },
  'ascend-910': {
    ...COUPLED,
    chip: 'ascend910',
    socVersion: 0,
    architecture: 1001,
    memories: assumed({ ...L0_INPUTS, L0_C: 256 * KiB, L1: MiB, L2: 32 * MiB }),
  },
};

/** Every device that has Ascend C has one. */
export const platformOf = (profile: Profile): Platform => PLATFORMS[profile.id]!;

function memoryBytes(profile: Profile, index: number): number {
  const memory = MEMORIES[index];
  const bytes = memory === 'UB' ? profile.ubKiB.value * KiB : platformOf(profile).memories.value[memory];
  if (bytes !== undefined) return bytes;
  throw fault('not-modelled', notModelled(`The size of ${memory ?? `memory ${index}`} on ${profile.id}`));
}

/** CalcTschNumBlocks: a block of a mixed kernel is a cube core with its vector cores. Too many blocks give 0. */
function blocksFor(slices: number, cubeCores: number, vectorCores: number): number {
  if (cubeCores === 0 || cubeCores > vectorCores) return slices;
  const ratio = Math.floor(vectorCores / cubeCores);
  const blocks = Math.ceil(slices / ratio);
  return ratio === 2 && blocks > cubeCores ? 0 : blocks;
}

export function platformCalls(profile: Profile): Calls {
  const platform = platformOf(profile);
  const vectorCores = profile.cores.value;
  const figures = { ...platform, vectorCores, cubeCores: vectorCores / platform.vectorsPerCube };
  return {
    ...tilingCalls(profile),
    ...ANSWER_CALLS,
    'platform.figure': (name: Exclude<keyof typeof figures, 'chip' | 'memories'>) => figures[name],
    'platform.memory': (index: number) => memoryBytes(profile, index),
    'platform.usableMemory': (index: number) =>
      memoryBytes(profile, index) - (['UB', 'L1'].includes(MEMORIES[index]) ? platform.heldBack : 0),
    'platform.blocksFor': blocksFor,
    'ge.sizeOfType': sizeOfType,
    'tiling.bufferTooSmall'(capacity: number, bytes: number): never {
      const advice =
        bytes > LIMITS.tilingBytes
          ? `The limit is ${formatBytes(LIMITS.tilingBytes)}.`
          : 'Size the buffer with GetDataSize().';
      throw fault(
        'invalid-value',
        `SaveToBuffer was given room for ${capacity} bytes, and the tiling data has ${bytes}. ${advice}`,
      );
    },
  };
}
