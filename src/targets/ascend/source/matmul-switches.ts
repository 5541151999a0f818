// What C++ promises a Matmul at compile time, and the calls and tilings that break the promise.
import type { Block } from '../block.ts';
import { reportSetUp } from '../matmul/checks.ts';
import type { TCubeTiling } from '../matmul/tiling.ts';

/** The switch whose `false` compiles a call out. Except for the bias, that happens only to requests from vector cores. */
const SWITCH_OF: Partial<Record<string, string>> = {
  SetBias: 'enableSetBias',
  SetTail: 'enableSetTail',
  SetSingleShape: 'enableSetTail',
  SetOrgShape: 'enableSetOrgShape',
  SetQuantScalar: 'enableQuantVector',
  SetQuantVector: 'enableQuantVector',
  GetTensorC: 'enableGetTensorC',
};

/** In the order of iterateMode's bits. */
const ITERATES = ['Iterate', 'IterateAll', 'IterateBatch', 'IterateNBatch'];

const NAMES = [...Object.values(SWITCH_OF), 'iterateMode', 'doBasicBlock', 'basicM', 'basicN', 'basicK'];

/** Whether a switch is for this file alone, and no part of the simulator's MatmulConfig. */
export const isPromise = (name: string): boolean => NAMES.includes(name);

export class Promises {
  readonly #block: Block;
  readonly #switches: Record<string, number>;
  readonly #isOnCube: boolean;
  #constants: Partial<TCubeTiling> = {};
  /** A row pitch in which the constants differ from the host's tiling, until SetOrgShape settles it. */
  #pitch: string | undefined;

  constructor(block: Block, switches: Record<string, number>, isOnCube: boolean) {
    [this.#block, this.#switches, this.#isOnCube] = [block, switches, isOnCube];
  }

  /** `tiling` is the host's, with the constants laid over it. */
  checkTiling(tiling: TCubeTiling, constants: Partial<TCubeTiling>, host: TCubeTiling | undefined): void {
    this.#constants = constants;
    const field = (['N', 'Ka', 'Kb'] as const).find((name) => host && host[name] > 0 && host[name] !== tiling[name]);
    this.#pitch = field && `${field} = ${tiling[field]}, and not the host's ${host![field]}`;
    const { doBasicBlock, basicM, basicN, basicK } = this.#switches;
    if (!doBasicBlock) return;
    const [basic, base] = [
      [basicM, basicN, basicK].join(' × '),
      [tiling.baseM, tiling.baseN, tiling.baseK].join(' × '),
    ];
    if (basic === base) return this.#checkShare('The tiling', [tiling.singleCoreM, tiling.singleCoreN]);
    reportSetUp(this.#block, 'basic block', () => {
      return `GetBasicConfig is given ${basic}, and the tiling's base tile is ${base}. Give SetFixSplit the same sizes.`;
    });
  }

  /** Whether the call has any effect. */
  allows(call: string, args: readonly unknown[]): boolean {
    const [block, name] = [this.#block, SWITCH_OF[call]];
    if (name && !this.#switches[name] && (call === 'SetBias' || !this.#isOnCube)) {
      const off = `the Matmul's config has ${name} = false. Set it to true.`;
      if (call === 'GetTensorC') throw block.core.fault('matmul-set-up', `GetTensorC is compiled out, since ${off}`);
      reportSetUp(block, name, () => `${call} has no effect, since ${off}`);
      return false;
    }
    if (call === 'SetOrgShape') this.#pitch = undefined;
    if (call === 'SetTail' || call === 'SetSingleShape') this.#checkShare(call, args as number[]);
    if (ITERATES.includes(call)) this.#checkIterate(call);
    return true;
  }

  #checkIterate(call: string): void {
    if (!(this.#switches.iterateMode & (1 << ITERATES.indexOf(call))))
      reportSetUp(this.#block, 'iterateMode', () => {
        return `The iterateMode in the Matmul's config leaves out ${call}. Use ITERATE_MODE_DEFAULT.`;
      });
    if (this.#pitch)
      reportSetUp(this.#block, 'constant pitch', () => {
        return `The constant tiling takes the matrices to be one core's share, so ${call} uses ${this.#pitch}. Call SetOrgShape first.`;
      });
  }

  #checkShare(source: string, sizes: readonly number[]): void {
    // The vendor's loop over tiles is compiled out only then. Its own samples pass a longer constant share's end.
    const { singleCoreM = Infinity, singleCoreN = Infinity, baseM = 0, baseN = 0 } = this.#constants;
    const isOneTile = singleCoreM <= baseM && singleCoreN <= baseN;
    ['M', 'N'].forEach((axis, at) => {
      const [size, most] = [sizes[at], this.#constants[`singleCore${axis}` as keyof TCubeTiling]];
      const gives = `${source} gives the core ${size} along ${axis.toLowerCase()}`;
      if (isOneTile && most && size > most)
        reportSetUp(this.#block, 'constant share', () => {
          return `${gives}, and the constant tiling is made for one tile of at most ${most}. Raise singleCore${axis} in MatmulShapeParams.`;
        });
      const unit = this.#switches.doBasicBlock && this.#switches[`basic${axis}`];
      if (unit && size > 0 && size % unit !== 0)
        reportSetUp(this.#block, 'basic block', () => {
          return `${gives}, and GetBasicConfig takes only whole base tiles of ${unit}. Use CFG_NORM or CFG_MDL.`;
        });
    });
  }
}
