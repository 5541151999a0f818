// The other side of `headers/kernelscope/matmul.h`.
import type { Calls, Process } from '../../../compiler/runtime/process.ts';
import { GlobalTensor } from '../ascendc/global-tensor.ts';
import type { TPosition } from '../ascendc/enums.ts';
import { currentBlock, type Block } from '../block.ts';
import type { MatrixOffset } from '../matmul/base.ts';
import { CFG_NORM, IterateOrder, type MatmulConfig } from '../matmul/config.ts';
import { InitGlobalMemory } from '../matmul/fill-global.ts';
import { HOST_TYPES } from '../matmul/host-tiling.ts';
import { MatmulImpl } from '../matmul/impl.ts';
import { Matmul } from '../matmul/matmul.ts';
import { register } from '../matmul/register.ts';
import { dataTypeAt, formatAt } from '../matmul/tiling-calls.ts';
import { TILING_FIELDS, type TCubeTiling } from '../matmul/tiling.ts';
import { BITS, LayoutMode, MatmulType, type MatmulDType, type MatmulTypes } from '../matmul/types.ts';
import { perCore } from '../per-core.ts';
import { notModelled } from '../support.ts';
import { isPromise, Promises } from './matmul-switches.ts';
import { blockObjects, elementType, keep } from './objects.ts';

type Matrix = [position: TPosition, format: number, dtype: string, isTrans: boolean, layout: number, ibShare: boolean];

interface Made {
  readonly object: Matmul | MatmulImpl;
  /** The address of its MatmulApiStaticTiling, or 0. */
  readonly constants: number;
  /** One of the vendor's other schedules, for which the plain one stands in. */
  readonly schedule: string | undefined;
  readonly promises: Promises;
}

/** A core's objects by their addresses, and those that REGIST_MATMUL_OBJ is gathering. */
const stateOf = perCore(() => ({ made: new Map<number, Made>(), enlisted: [] as [Matmul, TCubeTiling | undefined][] }));

const TRIANGLES: Record<string, MatmulConfig['triangle']> = {
  TrianUpperMatmulPolicy: 'upper',
  TrianLowerMatmulPolicy: 'lower',
};

function typeOf({ core }: Block, [position, format, name, isTrans, layout, ibShare]: Matrix): MatmulType {
  const dtype = elementType(name);
  if (!Object.hasOwn(BITS, dtype)) throw core.fault('not-modelled', notModelled(`A Matmul of ${dtype}`));
  return MatmulType(
    position,
    formatAt(format),
    dtype as MatmulDType,
    isTrans,
    Object.values(LayoutMode)[layout],
    ibShare,
  );
}

function configOf(
  switches: Record<string, number>,
  policy: string,
  isOnCube: boolean,
  isConstantTiling: boolean,
): MatmulConfig {
  const { enableMixDualMaster, iterateOrder, ...same } = switches;
  // It concerns only requests from vector cores.
  const dual = !isOnCube && enableMixDualMaster;
  const given = Object.entries({ ...same, enableMixDualMaster: dual }).filter(
    ([name, value]) => (value || name in CFG_NORM) && !isPromise(name),
  );
  const config = {
    ...Object.fromEntries(given),
    iterateOrder: Object.values(IterateOrder)[iterateOrder],
    isConstantTiling,
  };
  return { ...config, triangle: TRIANGLES[policy] ?? 'none' } as MatmulConfig;
}

/** Schedules differ in how they go from one base tile to the next. */
function reportSchedule(schedule: string, { singleCoreM, singleCoreN, baseM, baseN }: TCubeTiling): void {
  if (singleCoreM <= baseM && singleCoreN <= baseN) return;
  currentBlock('A Matmul').core.report({ code: 'ignored-mode' }, () => {
    return `The Matmul's ${schedule} schedule is not modelled. The values are right, and the time is that of the plain schedule with this tiling.`;
  });
}

function madeAt(address: number, call: string): Made {
  const { core } = currentBlock(call);
  const made = stateOf(currentBlock(call)).made.get(address);
  if (made) return made;
  const fix = 'Pass it and its tiling to REGIST_MATMUL_OBJ first, and do not copy it afterwards.';
  throw core.fault('matmul-set-up', `${call} is called on a Matmul that ${core.label} has not set up. ${fix}`);
}

function invoke(address: number, method: string, ...args: unknown[]): unknown {
  const { object, schedule, promises } = madeAt(address, method);
  if (!promises.allows(method === 'takeComing' ? String(args[0]) : method, args)) return undefined;
  // These give two tiles at a time.
  if (method === 'Iterate' && (schedule === 'OUTER_PRODUCT' || schedule === 'SpecialMDL'))
    throw currentBlock(method).core.fault('not-modelled', notModelled(`Iterate under the ${schedule} schedule`));
  return (object as unknown as Record<string, (...args: unknown[]) => unknown>)[method](...args);
}

/** What tells one tiling from another: the shapes, and how they are cut. */
const keyOf = (tiling: TCubeTiling): string =>
  TILING_FIELDS.slice(0, TILING_FIELDS.indexOf('baseK'))
    .map((name) => tiling[name])
    .join();

/** `process` gives the instance that is running. */
export function matmulCalls(process: () => Process): Calls {
  /** The types that this program's GetTiling was told of. Undefined where two calls gave one tiling for different types. */
  const hostTypes = new Map<string, MatmulTypes | undefined>();

  function read(address: number): TCubeTiling {
    const [pointee, length] = [process().addresses.find(address), 4 * TILING_FIELDS.length];
    const words = new Int32Array(
      (pointee?.region.read(pointee.offset, length, undefined) ?? process().bytes(address, length)).slice().buffer,
    );
    return Object.fromEntries(TILING_FIELDS.map((name, i) => [name, words[i]])) as unknown as TCubeTiling;
  }

  /** The constants, and for what they leave open the tiling at `address`. */
  function tilingOf({ object, constants, schedule, promises }: Made, address: number): TCubeTiling | undefined {
    if (!address && !constants) return undefined;
    const given = address ? read(address) : undefined;
    const fixed = constants ? Object.entries(read(constants)).filter(([, value]) => value !== -1) : [];
    const tiling = { ...given, ...Object.fromEntries(fixed) } as TCubeTiling;
    promises.checkTiling(tiling, Object.fromEntries(fixed), given);
    object.isShareConstant = fixed.some(([name]) => name === 'singleCoreM');
    const types = given && hostTypes.get(keyOf(given));
    if (types) HOST_TYPES.set(tiling, types);
    if (schedule) reportSchedule(schedule, tiling);
    return tiling;
  }

  return {
    InitGlobalMemory,
    'matmul.noteTiling'(address: number, dataType: number, transposesA: boolean, transposesB: boolean) {
      const [a, b] = [transposesA, transposesB].map((isTrans) => MatmulType('GM', 'ND', dataTypeAt(dataType), isTrans));
      const [key, types] = [keyOf(read(address)), { a, b, c: a, bias: a }];
      hostTypes.set(
        key,
        !hostTypes.has(key) || JSON.stringify(hostTypes.get(key)) === JSON.stringify(types) ? types : undefined,
      );
    },
    'matmul.make'(
      address: number,
      isOnCube: boolean,
      matrices: Matrix[],
      switches: Record<string, number>,
      policy: string,
      constants: number,
    ) {
      const block = currentBlock('A Matmul');
      // A global TPipe is made when it is first needed.
      void blockObjects('A Matmul').pipe;
      const [a, b, c, bias] = matrices.map((matrix) => typeOf(block, matrix));
      const { doSpecialMDL, scheduleType, ...rest } = switches;
      const schedule = doSpecialMDL ? 'SpecialMDL' : scheduleType ? 'OUTER_PRODUCT' : /^NBuffer33/.exec(policy)?.[0];
      const config = configOf(
        { ...rest, doMultiDataLoad: rest.doMultiDataLoad || doSpecialMDL },
        policy,
        isOnCube,
        constants !== 0,
      );
      const object = new (isOnCube ? MatmulImpl : Matmul)(a, b, c, bias, config);
      stateOf(block).made.set(address, {
        object,
        constants,
        schedule,
        promises: new Promises(block, switches, isOnCube),
      });
    },
    'matmul.init'(address: number, tilingAddress: number) {
      const made = madeAt(address, 'Init');
      const tiling = tilingOf(made, tilingAddress);
      if (!tiling)
        throw currentBlock('Init').core.fault(
          'bad-tiling',
          "The Matmul's tiling is a null pointer, which only a constant tiling allows.",
        );
      made.object.Init(tiling);
    },
    'matmul.enlist'(address: number, tilingAddress: number) {
      const made = madeAt(address, 'REGIST_MATMUL_OBJ');
      stateOf(currentBlock('REGIST_MATMUL_OBJ')).enlisted.push([made.object as Matmul, tilingOf(made, tilingAddress)]);
    },
    'matmul.register'(workspace: GlobalTensor | undefined) {
      const block = currentBlock('REGIST_MATMUL_OBJ');
      if (block.seating.type.vector > 0) return register(block, workspace, stateOf(block).enlisted.splice(0));
      const fix = 'Define ASCENDC_CUBE_ONLY before including lib/matmul_intf.h, or declare the kernel __mix__(1, 2).';
      throw block.core.fault(
        'matmul-set-up',
        `REGIST_MATMUL_OBJ hangs: it waits for requests from vector cores, and this kernel has none. ${fix}`,
      );
    },
    'matmul.isOnVectorCore': () => currentBlock('REGIST_MATMUL_OBJ').seat.unit === 'vector',
    'matmul.call': invoke,
    *'matmul.wait'(address: number, method: string, ...args: unknown[]) {
      const result = yield* invoke(address, method, ...args) as Generator<unknown, unknown>;
      return GlobalTensor.is(result) ? keep(result) : 0;
    },
    'matmul.offset': (address: number, field: keyof MatrixOffset) =>
      madeAt(address, 'GetOffsetC').object.GetOffsetC()[field],
  };
}
