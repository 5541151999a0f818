// Which cores a compiled kernel starts: what it declares, or else what the vendor's compiler would deduce from its calls.
import type { KernelInfo } from '../../../compiler/manifest.ts';
import { fault } from '../../../machine/fault.ts';
import { VECTOR_CALLS } from '../ascendc/table/index.ts';
import { KERNEL_TYPES, type KernelTypeName } from '../kernel-type.ts';
import { notModelled } from '../support.ts';

/** By what follows KERNEL_TYPE_ or ASCENDC_TPL_ in the vendor's names. The last two are for chips with one kind of core. */
const TASK_TYPES: Partial<Record<string, KernelTypeName>> = {
  AIV_ONLY: 'vector',
  AIC_ONLY: 'cube',
  MIX_AIV_1_0: 'mix(0,1)',
  MIX_AIC_1_0: 'mix(1,0)',
  MIX_AIC_1_1: 'mix(1,1)',
  MIX_AIC_1_2: 'mix(1,2)',
  AICORE: 'vector',
  MIX_VECTOR_CORE: 'vector',
};

export function taskType(name: string): KernelTypeName {
  const type = TASK_TYPES[name.replace(/^.*KERNEL_TYPE_/, '')];
  if (!type) throw fault('not-modelled', notModelled(`The kernel type ${name}`));
  return type;
}

const CUBE_WORK = ['Mmad', 'Fixpipe', 'LoadData'];
const VECTOR_WORK = Object.keys(VECTOR_CALLS);

/** The type that the kernel's source states, for this tiling key if it has one. */
export function declaredType({ name, marks }: KernelInfo, tilingKey?: bigint): KernelTypeName | undefined {
  const words = marks.map((mark) => mark.split(' '));
  const keyed = words.find(
    ([kind, , key]) => kind === 'keyed' && /^-?\d+$/.test(key) && BigInt.asUintN(64, BigInt(key)) === tilingKey,
  );
  const task = keyed ?? words.find(([kind]) => kind === 'default');
  if (task) return taskType(task[1]);
  const qualifier = marks.find((mark) => /^(vector|cube|mix\(.*)$/.test(mark));
  if (qualifier === undefined || Object.hasOwn(KERNEL_TYPES, qualifier)) return qualifier as KernelTypeName | undefined;
  const forms = '__mix__(0,1), __mix__(1,0), __mix__(1,1) or __mix__(1,2)';
  throw fault('launch-configuration', `${name} is declared ${qualifier.replace('mix', '__mix__')}. Write ${forms}.`);
}

export function deducedType({ marks, twin }: KernelInfo): KernelTypeName {
  const calls = (names: readonly string[]): boolean => names.some((name) => marks.includes(`calls ${name}`));
  const usesCube = marks.includes('uses:cube') || calls(CUBE_WORK);
  const setsFlags = calls(['CrossCoreSetFlag']);
  // Code that tells the kinds of core apart and sets flags has work for both, if only copies.
  if (marks.includes('uses:mix') || (usesCube && (calls(VECTOR_WORK) || (setsFlags && twin)))) return 'mix(1,2)';
  if (setsFlags) return usesCube ? 'mix(1,0)' : 'mix(0,1)';
  return usesCube ? 'cube' : 'vector';
}
