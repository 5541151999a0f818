// The cube units of the chips on which it is modelled. None of this was checked on hardware.
import { assumed, documented, inferred, type Figure } from '../../../machine/profile.ts';
import type { Space } from '../spaces.ts';

/** An instruction's fixed cycles. Its pipe can start on the next during the latency, so a run of them pays that once. */
export interface Head {
  readonly issue: number;
  readonly latency: number;
}

/** A chip has one cube core for every two vector cores. */
export interface CubeProfile {
  readonly memoryKiB: Figure<Readonly<Record<Exclude<Space, 'UB'>, number>>>;
  /** It can load L0 straight from global memory, and copy L1 out to it. */
  readonly hasRoutesPastL1: boolean;
  /** From the setting of a flag for another core until a wait for it ends. */
  readonly flagCycles: Figure;
  readonly mmadHead: Figure<Head>;
  /** The cycles of one product of fractals in float without HF32. In every other type it takes one. */
  readonly floatSlowdown: Figure;
  /** Of a move inside the core. */
  readonly loadHead: Figure<Head>;
  /** How fast such a move fills each memory. */
  readonly bytesPerCycle: Figure<Readonly<Record<Space, number>>>;
}

const ARCHITECTURE = 'Ascend C manual, 架构规格';
const RATES = 'Ascend C manual, Cube指令理论性能汇总.md';
const MATMUL_TIMES = 'Fitted to Ascend C sample matmul_high_performance';

const A2_RATES = { L0A: 256, L0B: 128, 'bias table': 32, 'fixpipe buffer': 32, L0C: 128, L1: 128, UB: 128 };

export const A2_CUBE: CubeProfile = {
  memoryKiB: documented({ L1: 512, L0A: 64, L0B: 64, L0C: 128, 'bias table': 1, 'fixpipe buffer': 2 }, ARCHITECTURE),
  hasRoutesPastL1: true,
  flagCycles: assumed(200),
  mmadHead: inferred({ issue: 9, latency: 53 }, MATMUL_TIMES),
  floatSlowdown: documented(2, RATES),
  loadHead: inferred({ issue: 2, latency: 43 }, MATMUL_TIMES),
  bytesPerCycle: documented(A2_RATES, RATES),
};

export const CUBE_950: CubeProfile = {
  memoryKiB: documented({ L1: 512, L0A: 64, L0B: 64, L0C: 256, 'bias table': 4, 'fixpipe buffer': 4 }, ARCHITECTURE),
  hasRoutesPastL1: false,
  flagCycles: assumed(200),
  mmadHead: inferred({ issue: 2, latency: 90 }, MATMUL_TIMES),
  floatSlowdown: documented(8, RATES),
  loadHead: inferred({ issue: 2, latency: 23 }, MATMUL_TIMES),
  bytesPerCycle: documented({ ...A2_RATES, L0B: 256 }, RATES),
};
