// The cube units of the chips on which it is modelled. None of this was checked on hardware.
import { assumed, documented, type Figure } from '../../../machine/profile.ts';
import type { Space } from '../spaces.ts';

/** A chip has one cube core for every two vector cores. */
export interface CubeProfile {
  readonly memoryKiB: Figure<Readonly<Record<Exclude<Space, 'UB'>, number>>>;
  /** It can load L0 straight from global memory, and copy L1 out to it. */
  readonly hasRoutesPastL1: boolean;
  /** From the setting of a flag for another core until a wait for it ends. */
  readonly flagCycles: Figure;
}

const ARCHITECTURE = 'Ascend C manual, 架构规格';

export const A2_CUBE: CubeProfile = {
  memoryKiB: documented({ L1: 512, L0A: 64, L0B: 64, L0C: 128, 'bias table': 1, 'fixpipe buffer': 2 }, ARCHITECTURE),
  hasRoutesPastL1: true,
  flagCycles: assumed(200),
};

export const CUBE_950: CubeProfile = {
  memoryKiB: documented({ L1: 512, L0A: 64, L0B: 64, L0C: 256, 'bias table': 4, 'fixpipe buffer': 4 }, ARCHITECTURE),
  hasRoutesPastL1: false,
  flagCycles: assumed(200),
};
