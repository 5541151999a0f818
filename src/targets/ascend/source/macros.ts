// The macros that the vendor's compiler predefines for each device. `__NPU_ARCH__` is from the manual's page on built-in
// macros. The Kirins' numbers and the older macros are as the vendor's headers and public operators test them.
import type { BuildRequest } from '../../../compiler/request.ts';
import type { AscendDevice, Profile } from '../devices.ts';

const A2 = '__NPU_ARCH__=2201 __CCE_AICORE__=220 __DAV_C220_VEC__ __DAV_VEC__';
const ASCEND_950 = '__NPU_ARCH__=3510 __CCE_AICORE__=310 __DAV_C310__ __DAV_C310_VEC__ __DAV_VEC__';

const MACROS: Record<Exclude<AscendDevice, 'ascend-310'>, string> = {
  'atlas-a2': A2,
  'atlas-a3': A2,
  'ascend-950pr': ASCEND_950,
  'ascend-950dt': ASCEND_950,
  'kirin-x90': '__NPU_ARCH__=3003',
  'kirin-9030': '__NPU_ARCH__=3113',
  'ascend-310p': '__NPU_ARCH__=2002 __CCE_AICORE__=200 __DAV_M200__',
  'ascend-310p-vector': '__NPU_ARCH__=2002 __CCE_AICORE__=200 __DAV_M200_VEC__',
  'atlas-200i-a2': '__NPU_ARCH__=3002 __CCE_AICORE__=300 __DAV_M300__',
  'ascend-910': '__NPU_ARCH__=1001 __CCE_AICORE__=100 __DAV_C100__',
};

/** For a device that has Ascend C, as its vector cores' code is compiled. */
export function deviceMacros({ id }: Profile): BuildRequest['defines'] {
  return `${MACROS[id as keyof typeof MACROS]} __CCE__ __KS_CORE=AIV`.split(' ').map((macro) => {
    const [name, value = '1'] = macro.split('=');
    return [name, value];
  });
}

/** Source with none of these words has nothing for a cube core to do. */
const NAMES_CUBE = /__cube__|__mix__\s*\(\s*[^0\s]|_AIC_|Mmad|Matmul|Fixpipe|LoadData/;

/** The request's macros as the cube cores' code is compiled. Undefined if it needs no such code. */
export function cubeMacros({ files, defines }: BuildRequest): BuildRequest['defines'] | undefined {
  if (!files.some(({ text }) => NAMES_CUBE.test(text))) return undefined;
  return defines.map(([name, value]) =>
    name === '__KS_CORE' ? [name, 'AIC'] : [name.replace(/^(__DAV_(?:C\d+_)?)VEC__$/, '$1CUBE__'), value],
  );
}
