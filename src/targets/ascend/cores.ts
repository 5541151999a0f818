// The kinds of core that an Ascend chip has.
import type { CoreKind } from '../../machine/model.ts';
import type { Profile } from './devices.ts';
import { GLOBAL_BUS } from './model.ts';
import { Pipe } from './pipes.ts';
import { privateMemory, SPACES, type Space } from './spaces.ts';

/** Stands in for the vector registers of the chips whose library calls work in them. Their number is not modelled. */
const REGISTERS = {
  bytes: Infinity,
  // Only the compare register outlives a call, so no message is about any other.
  info: { ...privateMemory('register', 'SetCmpMask'), locate: () => 'the compare register' },
};

/** Two bits for each int8 of L0B. No tensor lies there: only the sparse calls reach it. */
const INDICES = { bytes: 16384, info: privateMemory('sparse index buffer', 'LoadDataWithSparse') };

/** Both kinds run the same function, so each can name the other's memories. Its instructions on them do nothing. */
function memoriesOf({ ubKiB, cube }: Profile): CoreKind['memories'] {
  const sizes = Object.entries({ UB: ubKiB.value, ...cube?.memoryKiB.value });
  const spaces = sizes.map(([space, KiB]) => [space, { bytes: KiB * 1024, info: SPACES[space as Space] }]);
  return { ...Object.fromEntries(spaces), registers: REGISTERS, indices: INDICES };
}

const VECTOR_ROUTES: CoreKind['routes'] = [
  { from: 'GM', to: 'UB', pipe: Pipe.MTE2, bus: GLOBAL_BUS },
  { from: 'UB', to: 'GM', pipe: Pipe.MTE3, bus: GLOBAL_BUS },
];

export function vectorCore(profile: Profile): CoreKind {
  return {
    name: 'vector core',
    pipes: [Pipe.S, Pipe.MTE2, Pipe.V, Pipe.MTE3],
    memories: memoriesOf(profile),
    routes: VECTOR_ROUTES,
  };
}

const CUBE_ROUTES: CoreKind['routes'] = [
  { from: 'GM', to: 'L1', pipe: Pipe.MTE2, bus: GLOBAL_BUS },
  { from: 'L1', to: 'L0A', pipe: Pipe.MTE1 },
  { from: 'L1', to: 'L0B', pipe: Pipe.MTE1 },
  { from: 'L1', to: 'bias table', pipe: Pipe.MTE1 },
  { from: 'L1', to: 'fixpipe buffer', pipe: Pipe.FIX },
  { from: 'L0C', to: 'GM', pipe: Pipe.FIX, bus: GLOBAL_BUS },
  { from: 'L0C', to: 'L1', pipe: Pipe.FIX },
];

/** The 950 has dropped these. */
const ROUTES_PAST_L1: CoreKind['routes'] = [
  { from: 'GM', to: 'L0A', pipe: Pipe.MTE2, bus: GLOBAL_BUS },
  { from: 'GM', to: 'L0B', pipe: Pipe.MTE2, bus: GLOBAL_BUS },
  { from: 'L1', to: 'GM', pipe: Pipe.MTE3, bus: GLOBAL_BUS },
];

export function cubeCore(profile: Profile): CoreKind {
  return {
    name: 'cube core',
    pipes: [Pipe.S, Pipe.MTE2, Pipe.MTE3, Pipe.MTE1, Pipe.M, Pipe.FIX],
    memories: memoriesOf(profile),
    routes: profile.cube?.hasRoutesPastL1 ? [...CUBE_ROUTES, ...ROUTES_PAST_L1] : CUBE_ROUTES,
    isSynchronisedByHand: true,
  };
}
