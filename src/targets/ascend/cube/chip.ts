// How the cube units differ in what they compute. `profile.ts` has their sizes and speeds.
import type { Family, Profile } from '../devices.ts';

export interface CubeTraits {
  /** How A's fractals follow each other in L0A: along its rows (ZZ), or down its strips (NZ). */
  readonly leftLayout: 'ZZ' | 'NZ';
  readonly hasInt4: boolean;
  /** The fraction bits that HF32 keeps. */
  readonly hf32Bits: number;
  /** The bytes that blockLen counts in a copy to each small buffer. The manual gives the 950's scales 64, but the vendor's code doubles it. */
  readonly burstBytes: { readonly 'bias table': number; readonly 'fixpipe buffer': number };
  /** The structs that came with the 950: LoadData2DParamsV2, FixpipeParamsArch3510 and their kin. */
  readonly hasNewerForms: boolean;
}

const TRAITS: { readonly [F in Family]?: CubeTraits } = {
  A2: {
    leftLayout: 'ZZ',
    hasInt4: true,
    hf32Bits: 11,
    burstBytes: { 'bias table': 64, 'fixpipe buffer': 128 },
    hasNewerForms: false,
  },
  950: {
    leftLayout: 'NZ',
    hasInt4: false,
    hf32Bits: 10,
    burstBytes: { 'bias table': 32, 'fixpipe buffer': 128 },
    hasNewerForms: true,
  },
};

/** For a chip whose cube is modelled. */
export const traitsOf = ({ family }: Profile): CubeTraits => TRAITS[family]!;
