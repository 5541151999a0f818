// The host's tiling classes. Their setters fill in a request, and GetTiling hands it to the search.
import { fault } from '../../../machine/fault.ts';
import { checkChoice, checkInteger } from '../../../numeric/arguments.ts';
import type { Enum, TPosition } from '../ascendc/enums.ts';
import type { AscendDevice, Profile } from '../devices.ts';
import { noCube, profileOf } from '../support.ts';
import type { Triple } from './core-tiling.ts';
import { searchTiling, type TilingRequest } from './search.ts';
import { completeTiling, type Capacity, type TCubeTiling } from './tiling.ts';
import { checkSwitch, enumOf, MatmulType, type CubeFormat, type MatmulDType, type MatmulTypes } from './types.ts';

export type MatrixTraverse = 'NOSET' | 'FIRSTM' | 'FIRSTN';
/** The axis along which a core's tiles advance first, for SetTraverse. */
export const MatrixTraverse: Enum<MatrixTraverse> = enumOf('NOSET', 'FIRSTM', 'FIRSTN');

/** @internal */
export function capacityOf(profile: Profile): Capacity {
  if (!profile.cube) throw fault('not-modelled', noCube(profile, 'The Matmul library'));
  const KiB = profile.cube.memoryKiB.value;
  const [l1, l0a, l0b, l0c, biasTable, ub] = [
    KiB.L1,
    KiB.L0A,
    KiB.L0B,
    KiB.L0C,
    KiB['bias table'],
    profile.ubKiB.value,
  ].map((size) => size * 1024);
  return { l1, l0a, l0b, l0c, biasTable, ub };
}

/** What a mixed kernel loses of L1, to the messages between its cores. */
const HELD_BACK = 256;
const FREE: Triple = [-1, -1, -1];

/** @internal The types that the host made each tiling for. */
export const HOST_TYPES = new WeakMap<object, MatmulTypes>();

const sizes = <T extends number[]>(call: string, ...values: T): T =>
  values.map((value) => checkInteger(value, `Each size for ${call}`, -1, 2 ** 31 - 1)) as T;

/**
 * Works out the tiling of a matmul on one core. The search is Kernelscope's own: its tilings keep the vendor's
 * constraints, and may differ from those that the vendor's library chooses. A size of -1 is left to the search.
 */
export class MatmulApiTiling {
  /** @internal */
  request: TilingRequest;
  readonly #whole: Capacity;

  constructor(device: AscendDevice) {
    const capacity = capacityOf(profileOf(device));
    this.#whole = { ...capacity, l1: capacity.l1 - HELD_BACK };
    const float = MatmulType('GM', 'ND', 'float32');
    this.request = {
      types: { a: float, b: float, c: float, bias: float },
      capacity: this.#whole,
      cores: 1,
      hasBias: false,
      splitsK: false,
      traverse: 'NOSET',
      orgShape: [-1, -1, -1, -1],
      ...{ shape: FREE, single: FREE, mostSingle: FREE, leastSingle: FREE, alignSingle: FREE, fixedBase: FREE },
      batch: {},
    };
  }

  /** Describes A. With `isTrans` it is stored as [K, M]. */
  SetAType(position: TPosition, format: CubeFormat, dtype: MatmulDType, isTrans: boolean = false): void {
    this.#setType('a', MatmulType(position, format, dtype, isTrans));
  }

  /** Describes B. With `isTrans` it is stored as [N, K]. */
  SetBType(position: TPosition, format: CubeFormat, dtype: MatmulDType, isTrans: boolean = false): void {
    this.#setType('b', MatmulType(position, format, dtype, isTrans));
  }

  /** Describes C. For VECIN, a base tile takes at most half of UB. */
  SetCType(position: TPosition, format: CubeFormat, dtype: MatmulDType): void {
    this.#setType('c', MatmulType(position, format, dtype));
  }

  /** Describes the bias, which EnableBias switches on. */
  SetBiasType(position: TPosition, format: CubeFormat, dtype: MatmulDType): void {
    this.#setType('bias', MatmulType(position, format, dtype));
  }

  /** The whole matrices are [M, Ka] and [Kb, N]. */
  SetOrgShape(M: number, N: number, Ka: number, Kb: number = Ka): void {
    this.set({ orgShape: sizes('SetOrgShape', M, N, Ka, Kb) });
  }

  /** The part of them that is multiplied. By default, all. */
  SetShape(m: number, n: number, k: number): void {
    this.set({ shape: sizes('SetShape', m, n, k) });
  }

  /** Makes room for the row that the kernel's SetBias adds. */
  EnableBias(isBias: boolean = false): void {
    this.set({ hasBias: checkSwitch(isBias, "EnableBias's argument") });
  }

  /** Fixes the size of one Mmad. */
  SetFixSplit(baseM: number = -1, baseN: number = -1, baseK: number = -1): void {
    this.set({ fixedBase: sizes('SetFixSplit', baseM, baseN, baseK) });
  }

  /** Fixes the axis along which a core's tiles advance first. */
  SetTraverse(traverse: MatrixTraverse): void {
    this.set({ traverse: checkChoice(traverse, "SetTraverse's argument", Object.values(MatrixTraverse)) });
  }

  /** The bytes of L1, L0C, UB and the bias table that the tiling may use. -1 stands for all. */
  SetBufferSpace(l1: number = -1, l0c: number = -1, ub: number = -1, biasTable: number = -1): void {
    sizes('SetBufferSpace', l1, l0c, ub, biasTable);
    const given = Object.entries({ l1, l0c, ub, biasTable }).filter(([, bytes]) => bytes >= 0);
    const allowed = given.map(([name, bytes]) => [name, Math.min(bytes, this.#whole[name as keyof Capacity])]);
    this.set({ capacity: { ...this.#whole, ...Object.fromEntries(allowed) } });
  }

  /** The axes of a batch of A. S is m, and D is k. */
  SetALayout(b: number, s: number, n: number, g: number, d: number): void {
    this.#setBatch('SetALayout', {
      ALayoutInfoB: b,
      ALayoutInfoS: s,
      ALayoutInfoN: n,
      ALayoutInfoG: g,
      ALayoutInfoD: d,
    });
  }

  /** The axes of a batch of B. */
  SetBLayout(b: number, s: number, n: number, g: number, d: number): void {
    this.#setBatch('SetBLayout', {
      BLayoutInfoB: b,
      BLayoutInfoS: s,
      BLayoutInfoN: n,
      BLayoutInfoG: g,
      BLayoutInfoD: d,
    });
  }

  /** The axes of a batch of C. S is m, and D is n. */
  SetCLayout(b: number, s: number, n: number, g: number, d: number): void {
    this.#setBatch('SetCLayout', {
      CLayoutInfoB: b,
      CLayoutInfoS1: s,
      CLayoutInfoN: n,
      CLayoutInfoG: g,
      CLayoutInfoS2: d,
    });
  }

  /** For the NORMAL layout: how many A and B there are, and the shape of one product. */
  SetBatchInfoForNormal(batchA: number, batchB: number, m: number, n: number, k: number): void {
    this.SetALayout(batchA, m, 1, 1, k);
    this.SetBLayout(batchB, n, 1, 1, k);
    this.SetCLayout(Math.max(batchA, batchB), m, 1, 1, n);
    this.SetBatchNum(Math.max(batchA, batchB));
  }

  /** The most matrices that one IterateBatch takes. */
  SetBatchNum(batch: number): void {
    this.#setBatch('SetBatchNum', { BatchNum: batch });
  }

  /** Searches for a tiling, in Kernelscope's own way. Where C++ returns -1, this throws with the reason. */
  GetTiling(): TCubeTiling {
    const found = searchTiling(this.request);
    if (typeof found === 'string') throw fault('bad-tiling', `GetTiling finds no tiling: ${found}.`);
    // With every field, it can also be a compiled kernel's argument.
    const tiling = completeTiling(found);
    HOST_TYPES.set(tiling, this.request.types);
    return tiling;
  }

  /** @internal */
  protected set(change: Partial<TilingRequest>): void {
    this.request = { ...this.request, ...change };
  }

  #setType(matrix: keyof MatmulTypes, type: MatmulType): void {
    this.set({ types: { ...this.request.types, [matrix]: type } });
  }

  #setBatch(call: string, fields: Partial<TCubeTiling>): void {
    sizes(call, ...Object.values(fields));
    this.set({ batch: { ...this.request.batch, ...fields } });
  }
}

/** The tiling of a batch on one core. It has the same setters as MatmulApiTiling, and the search is Kernelscope's own. */
export class BatchMatmulTiling extends MatmulApiTiling {}

/**
 * Works out the tiling of a matmul that cores share. The search is Kernelscope's own, and may choose otherwise than the
 * vendor's: take each core's place from the tiling's fields. It may use fewer cores than SetDim allows.
 */
export class MultiCoreMatmulTiling extends MatmulApiTiling {
  /** The most cores to use: cube cores for a cube kernel, and vector cores for a mixed one. */
  SetDim(cores: number): void {
    this.set({ cores: checkInteger(cores, "SetDim's count of cores", 0, 65535) });
  }

  /** Fixes one core's share. */
  SetSingleShape(m: number = -1, n: number = -1, k: number = -1): void {
    this.set({ single: sizes('SetSingleShape', m, n, k) });
  }

  /** Bounds one core's share. */
  SetSingleRange(
    maxM: number = -1,
    maxN: number = -1,
    maxK: number = -1,
    minM: number = -1,
    minN: number = -1,
    minK: number = -1,
  ): void {
    this.set({
      mostSingle: sizes('SetSingleRange', maxM, maxN, maxK),
      leastSingle: sizes('SetSingleRange', minM, minN, minK),
    });
  }

  /** Makes one core's share a multiple of these. */
  SetAlignSplit(m: number, n: number, k: number): void {
    this.set({ alignSingle: sizes('SetAlignSplit', m, n, k) });
  }

  /** Lets cores share k too. They must then add their results atomically, into a C that starts as zeros. */
  EnableMultiCoreSplitK(splitsK: boolean): void {
    this.set({ splitsK: checkSwitch(splitsK, "EnableMultiCoreSplitK's argument") });
  }
}
