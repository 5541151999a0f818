// MatmulConfig: the library's compile-time switches.
import { fault } from '../../../machine/fault.ts';
import { checkChoice, checkOptions } from '../../../numeric/arguments.ts';
import type { Enum } from '../ascendc/enums.ts';
import { notModelled } from '../support.ts';
import { checkSwitch, enumOf } from './types.ts';

export type IterateOrder = 'ORDER_M' | 'ORDER_N' | 'UNDEF';
/** The axis along which tiles advance first. UNDEF leaves it to the tiling. */
export const IterateOrder: Enum<IterateOrder> = enumOf('ORDER_M', 'ORDER_N', 'UNDEF');

/** A Matmul's switches. Start from CFG_NORM or CFG_MDL: `{ ...CFG_MDL, enUnitFlag: true }`. */
export interface MatmulConfig {
  /** Each copy into L1 brings a whole step of the tiling, and not one base tile. */
  readonly doMultiDataLoad: boolean;
  /** Fixpipe starts on a tile while its last Mmad is still running. */
  readonly enUnitFlag: boolean;
  /** Allows a row pitch over 65535, by copying row by row. */
  readonly intrinsicsCheck: boolean;
  readonly iterateOrder: IterateOrder;
  /** Each Iterate gives the product over one baseK, and not the sum over all of k. */
  readonly isPartialOutput: boolean;
  /** Each core starts at another place along k, so that they do not read the same addresses at once. */
  readonly enableKdimReorderLoad: boolean;
  /** A float32 C in NZ has strips of 8 columns, and not 16. */
  readonly isEnableChannelSplit: boolean;
  /** Each matrix of a batch has a bias row of its own. */
  readonly isBiasBatch: boolean;
  /** The tiling is known at compile time, as from C++'s GetMatmulApiTiling. That saves scalar work, and loads of tiles that L0 still holds. */
  readonly isConstantTiling: boolean;
  /** Leaves out the base tiles below, or above, the diagonal, as C++'s TrianUpperMatmulPolicy and TrianLowerMatmulPolicy do. */
  readonly triangle: 'none' | 'upper' | 'lower';
}

/** The default: each copy into L1 brings one base tile, so that the first Mmad starts early. */
export const CFG_NORM: MatmulConfig = Object.freeze({
  doMultiDataLoad: false,
  enUnitFlag: true,
  intrinsicsCheck: false,
  iterateOrder: 'UNDEF',
  isPartialOutput: false,
  enableKdimReorderLoad: false,
  isEnableChannelSplit: false,
  isBiasBatch: true,
  isConstantTiling: false,
  triangle: 'none',
});

/** Each copy into L1 brings a whole step of the tiling. Fewer and longer copies suit large matrices. */
export const CFG_MDL: MatmulConfig = Object.freeze({ ...CFG_NORM, doMultiDataLoad: true, enUnitFlag: false });

const CHOICES: Partial<Record<string, readonly string[]>> = {
  iterateOrder: Object.values(IterateOrder),
  triangle: ['none', 'upper', 'lower'],
};

/** The vendor's switches that would change the result. */
const REFUSED = [
  'intraBlockPartSum',
  'enableMixDualMaster',
  'enableRelu',
  'enableStaticPadZeros',
  'bmmOutMode',
  'decompMode',
];

/** @internal */
export function checkConfig(config: MatmulConfig): MatmulConfig {
  const refused = REFUSED.find((name) => Object(config)[name]);
  if (refused) throw fault('not-modelled', notModelled(`MatmulConfig's ${refused}`));
  const names = Object.keys(CFG_NORM) as (keyof MatmulConfig)[];
  checkOptions(config, "The Matmul's config", names);
  const checked = names.map((name) => {
    const [value, choices] = [config[name] ?? CFG_NORM[name], CHOICES[name]];
    return [name, choices ? checkChoice(value, name, choices) : checkSwitch(value, name)];
  });
  return Object.fromEntries(checked) as MatmulConfig;
}
