// What the compiler is told about Ascend C.
import { CPP } from '../../../compiler/cpp.ts';
import type { Dialect } from '../../../compiler/dialect.ts';
import { COMMON_HEADERS, headersIn } from '../../../compiler/headers.ts';
import type { BuildRequest, SourceFile } from '../../../compiler/request.ts';
import { CALLS } from '../ascendc/table/index.ts';
import { formsOf } from '../ascendc/table/overloads.ts';
import { notModelled } from '../support.ts';
import { callDeclarations, enumDeclarations } from './declarations.ts';
import { cubeMacros } from './macros.ts';
import { hostTilings, kernelTilings, TILING_NAMES } from './tiling-structs.ts';

const WRITTEN = headersIn(
  import.meta.glob<string>(['./headers/**/*.h', '../operator/headers/**/*.h', '../calls/*/headers/**/*.h'], {
    query: '?raw',
    import: 'default',
    eager: true,
  }),
);

/** The vendor's headers whose contents are in the prelude, or are refused name by name. */
const ALREADY_INCLUDED = `
  kernel_operator_intf.h kernel_operator_list_tensor_intf.h kernel_common.h kernel_log.h kernel_tensor.h kernel_tpipe.h
  kernel_type.h kernel_utils.h kernel_basic_intf.h kernel_vec_intf.h basic_api/kernel_basic_intf.h
  basic_api/kernel_vec_intf.h basic_api/kernel_operator_intf.h adv_api/kernel_api.h lib/kernel_api.h
  c_api/asc_simd.h utils/debug/asc_printf.h utils/debug/asc_assert.h
  utils/debug/asc_dump.h utils/std/algorithm.h utils/std/cmath.h utils/std/type_traits.h kernel_operator_data_copy_intf.h
  kernel_operator_mm_intf.h kernel_operator_fixpipe_intf.h impl/dav_c220/kernel_operator_reg_others_impl.h
  lib/math/kernel_operator_tanh_intf.h lib/math/kernel_operator_erf_intf.h lib/sigmoid/kernel_operator_sigmoid_intf.h`;

/** The names that public operators use below Ascend C's own calls. */
const INTRINSIC =
  /^(v(c[gp]?(add|max|min)|(add|mul|max|min)s?|sub|div|abs|exp|ln|r?sqrt|sel|brcb|conv_\w+|cmp\w*)|vector_dup|TransDataTo5HDImpl|VA[0-7]|scatter_vnchwconv_\w+|copy_[a-z]+_to_\w+|set_(va_reg_sb|vector_mask|mask_count|mask_norm|ctrl)|get_(acc_val|max_min_cnt|ctrl))$/;

/** Kernels that use no Matmul often include one of these, and name its namespace. */
const MATMUL_HEADERS = `
  lib/matmul_intf.h lib/matmul/matmul_intf.h lib/matmul/matmul.h lib/matrix/matmul/matmul.h adv_api/matmul_intf.h
  adv_api/matmul/matmul_intf.h adv_api/matmul/matmul.h`;

const MATMUL_TILING_HEADERS = `
  tiling/matmul/bmm_tiling.h tiling/matmul/matmul_tiling_base.h tiling/matmul/matmul_tilingdata.h
  lib/matmul/matmul_tiling.h lib/matmul/bmm_tiling.h adv_api/matmul/matmul_tiling.h adv_api/matmul/bmm_tiling.h`;

/** Source with none of a header's words is spared the time that it takes to compile, and its global names. */
const ON_DEMAND = {
  'kernelscope/matmul.h': /\b(Matmul(Type|Impl|Config)|REGIST_MATMUL_OBJ|CFG_(NORM|MDL))\b|\bMatmul\s*</,
  'kernelscope/tuples.h': /\bStd::(\w*tuple|tie|get|forward|\w*index_sequence)/,
};

const each = (names: string, text: string): (readonly [string, string])[] =>
  names
    .trim()
    .split(/\s+/)
    .map((name) => [name, text]);

let headers: Map<string, string> | undefined;

function allHeaders(): Map<string, string> {
  return (headers ??= new Map([
    ...each(ALREADY_INCLUDED, including('kernel_operator.h')),
    ...each(MATMUL_HEADERS, `${including('kernel_operator.h')}namespace matmul = AscendC;\n`),
    ...each(MATMUL_TILING_HEADERS, including('tiling/tiling_api.h')),
    ...COMMON_HEADERS,
    ...WRITTEN,
    ['kernelscope/enums.h', enumDeclarations()],
    ['kernelscope/calls.h', callDeclarations()],
    ['kernelscope/kernel_tilings.h', kernelTilings()],
    ['kernelscope/host_tilings.h', hostTilings()],
  ]));
}

const including = (...names: string[]): string => names.map((name) => `#include "${name}"\n`).join('');

/** The library's tiling structs have global names too, unless the source gives those to structs of its own. */
function globalTilingNames(files: readonly SourceFile[], names: readonly string[]): string {
  const isTaken = (name: string): boolean =>
    files.some(({ text }) => new RegExp(`(?:(?:struct|class|using)\\s+|TILING_DATA_DEF\\(\\s*)${name}\\b`).test(text));
  const free = names.filter((name) => !isTaken(name));
  return free.map((name) => `using AscendC::tiling::${name};`).join('\n');
}

function devicePreamble(files: readonly SourceFile[]): string {
  const named = Object.entries(ON_DEMAND).filter(([, words]) => files.some(({ text }) => words.test(text)));
  return including(...named.map(([header]) => header)) + globalTilingNames(files, TILING_NAMES);
}

/** A host file that includes the kernel's structs shares a plain tiling struct with it. */
const hostPreamble = (files: readonly SourceFile[]): string =>
  globalTilingNames(files, files.some(({ text }) => text.includes('kernel_tiling.h')) ? ['TCubeTiling'] : []);

function advice(message: string): string | undefined {
  const call = /^no matching function for call to '(\w+)'/.exec(message)?.[1];
  if (call && Object.hasOwn(CALLS, call)) return formsOf(call, CALLS[call as keyof typeof CALLS]);
  if (message.endsWith('file not found'))
    return 'Put the header beside the file that includes it, or name its folder in includes (-I).';
  return undefined;
}

/** `vendorSentence` says that a name of the vendor's, alone or as a member of a class, is not modelled. */
export function ascendDialects(
  vendorSentence: (name: string, owner?: string) => string | undefined,
): Record<Extract<BuildRequest['dialect'], `ascend-${string}`>, Dialect> {
  const lacking: Dialect['lacking'] = (name, scope) => {
    if (/^(acl[a-z]*[A-Z]|ACL_)/.test(name) && !scope)
      return `${name} is not among the parts of the acl runtime that Kernelscope models.`;
    if (INTRINSIC.test(name) && !scope)
      return `${name} is one of the vendor's compiler's own instructions, which are not modelled in Kernelscope.`;
    if (scope === 'AscendC::tiling' && name.endsWith('Tiling')) return notModelled(name);
    if (!scope || scope === 'AscendC' || scope === 'optiling') return vendorSentence(name);
    const owner = /^(?:const )?(?:AscendC::)?(\w+)/.exec(scope)?.[1];
    return vendorSentence(name, owner);
  };
  const common = {
    language: CPP,
    headers: allHeaders,
    preamble: devicePreamble,
    lacking,
    advice,
    isProgram: false,
    describesParameters: false,
  };
  const host = ['kernelscope/standard.h', 'kernelscope/host.h'];
  return {
    'ascend-kernel': {
      ...common,
      prelude: including('kernel_operator.h'),
      describesParameters: true,
      twinDefines: cubeMacros,
    },
    'ascend-program': {
      ...common,
      prelude: including(...host, 'kernel_operator.h', 'acl/acl.h'),
      isProgram: true,
      twinDefines: cubeMacros,
    },
    'ascend-operator-host': {
      ...common,
      prelude: including(...host, 'kernelscope/operator_host.h'),
      preamble: hostPreamble,
    },
  };
}
