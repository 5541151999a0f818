// The other side of `operator/headers/tiling/matmul/matmul_tiling.h`. Programs and operators share these calls.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { ambient } from '../../../machine/ambient.ts';
import { fault } from '../../../machine/fault.ts';
import { diagnosticOf } from '../../../machine/findings.ts';
import type { Profile } from '../devices.ts';
import { notModelled } from '../support.ts';
import { CFG_NORM } from './config.ts';
import { partsOfL1 } from './constraints.ts';
import { MultiCoreMatmulTiling } from './host-tiling.ts';
import { searchTiling, type TilingRequest } from './search.ts';
import { completeTiling, type Tiling } from './tiling.ts';
import { CubeFormat, type MatmulDType } from './types.ts';

// By the numbers of the vendor's enums.
const POSITIONS = 'GM A1 A2 B1 B2 C1 C2 CO1 CO2 VECIN VECOUT VECCALC SPM TSCM'.split(' ');
const FORMATS = 'ND NZ ZN ZZ NN ND_ALIGN SCALAR VECTOR COLUMN_MAJOR'.split(' ');
const DATA_TYPES: Partial<Record<number, MatmulDType>> = {
  0: 'float32',
  1: 'float16',
  2: 'int8',
  3: 'int32',
  4: 'uint8',
  27: 'bfloat16',
  29: 'int4',
  33: 'bfloat16',
};

export function formatAt(number: number): CubeFormat {
  if (Object.hasOwn(CubeFormat, FORMATS[number])) return FORMATS[number] as CubeFormat;
  throw fault('not-modelled', notModelled(`A Matmul with CubeFormat::${FORMATS[number]}`));
}

export function dataTypeAt(number: number): MatmulDType {
  const dtype = DATA_TYPES[number];
  if (dtype) return dtype;
  throw fault('not-modelled', notModelled(`A Matmul of DataType ${number}`));
}

/** Programs often ignore a -1, and go on with an empty tiling. */
function fail(call: string, reason: string): void {
  ambient.report?.(diagnosticOf({ code: 'failed-call', site: ambient.site }, `${call} returns -1. ${reason}`));
}

/** The reserved fields that MatmulGetTmpBufSize reads. */
function withSizes({ types }: TilingRequest, tiling: Tiling): Tiling {
  const shareL1Size = Object.values(partsOfL1({ types, tiling, config: CFG_NORM })).reduce((sum, bytes) => sum + bytes);
  const batches = { batchM: 1, batchN: 1, singleBatchM: 1, singleBatchN: 1 };
  return { ...tiling, ...batches, shareL1Size, shareL0CSize: 4 * tiling.baseM * tiling.baseN * tiling.dbL0C };
}

export function tilingCalls({ id }: Profile): Calls {
  /** By handle. 0 stands for a new object. */
  const requests: (TilingRequest | undefined)[] = [undefined];
  let found: Tiling;
  const objectAt = (handle: number): MultiCoreMatmulTiling => {
    const object = new MultiCoreMatmulTiling(id);
    object.request = requests[handle] ?? object.request;
    return object;
  };
  return {
    'matmulTiling.set'(handle: number, setter: keyof MultiCoreMatmulTiling, ...given: number[]) {
      const object = objectAt(handle);
      const args = setter.endsWith('Type')
        ? [POSITIONS[given[0]], formatAt(given[1]), dataTypeAt(given[2]), given[3]]
        : given;
      try {
        (object[setter] as (...args: unknown[]) => void)(...args);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        fail(setter, error.message);
        return -1;
      }
      return requests.push(object.request) - 1;
    },
    'matmulTiling.search'(handle: number) {
      const { request } = objectAt(handle);
      const result = searchTiling(request);
      if (typeof result === 'string') fail('GetTiling', `It finds no tiling: ${result}.`);
      else found = withSizes(request, completeTiling(result));
      return typeof result !== 'string';
    },
    'matmulTiling.field': (name: keyof Tiling) => found[name],
  };
}
