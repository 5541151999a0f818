// The memories inside an AI Core, and the kinds of core that work on them.
import type { MemoryInfo } from '../../machine/memory.ts';
import { NO_SITE } from '../../machine/site.ts';
import { elementRange } from '../../numeric/format.ts';
import type { TPosition } from './ascendc/enums.ts';

/** The two kinds of core. The vendor calls them AIC and AIV. */
export type Unit = 'cube' | 'vector';

/** As messages name them. */
export type Space = 'UB' | 'L1' | 'L0A' | 'L0B' | 'L0C' | 'bias table' | 'fixpipe buffer';

export type LocalPosition = Exclude<TPosition, 'GM' | 'CO2'>;

export const SPACE_OF: Readonly<Record<LocalPosition, Space>> = {
  VECIN: 'UB',
  VECOUT: 'UB',
  VECCALC: 'UB',
  A1: 'L1',
  B1: 'L1',
  C1: 'L1',
  TSCM: 'L1',
  A2: 'L0A',
  B2: 'L0B',
  CO1: 'L0C',
  C2: 'bias table',
  C2PIPE2GM: 'fixpipe buffer',
};

export const unitOf = (space: Space): Unit => (space === 'UB' ? 'vector' : 'cube');

/** @internal `filledBy` names the calls that write it. */
export const privateMemory = (name: string, filledBy: string): MemoryInfo => ({
  shared: false,
  origin: {
    what: `${name} that nothing has written`,
    site: NO_SITE,
    fix: `Fill it with ${filledBy} first, and check that the counts agree.`,
  },
  locate: (start, end) => `${name} ${elementRange(Math.floor(start), Math.ceil(end), 'byte')}`,
});

/** @internal */
export const SPACES: Readonly<Record<Space, MemoryInfo>> = {
  UB: privateMemory('UB', 'a copy or with Duplicate'),
  L1: privateMemory('L1', 'DataCopy'),
  L0A: privateMemory('L0A', 'LoadData'),
  L0B: privateMemory('L0B', 'LoadData'),
  L0C: privateMemory('L0C', 'an Mmad whose cmatrixInitVal is true'),
  'bias table': privateMemory('bias table', 'DataCopy from C1'),
  'fixpipe buffer': privateMemory('fixpipe buffer', 'DataCopy from C1'),
};
