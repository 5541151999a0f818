// The table's entries for the Gelu calls, which are in the first download. The rest of the library is in `calls`.
import { aiCores, FLOATS } from './chips.ts';
import type { Entry } from './entry.ts';
import { flags, NUMBER, optional, T, withAndWithoutTmp } from './parameters.ts';

const gelu = {
  chips: aiCores(FLOATS, { '310B': false, 910: false }),
  constraints: { inPlace: true },
  templates: ['typename T, bool highPrecision = false, bool highPerformance = false'],
  overloads: withAndWithoutTmp({ dst: T, src: T }, { dataSize: NUMBER, modes: optional(flags('GeluModes')) }),
};

export const LIBRARY_CALLS = {
  Gelu: gelu,
  FasterGelu: gelu,
  FasterGeluV2: { ...gelu, unlisted: ['Kirin'] },
} as const satisfies Record<string, Entry>;
