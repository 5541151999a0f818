// Writes the C++ declarations of the enums and of the table's calls. The parameters take any element type, since
// `resolve` checks the types when a call is reached, as it does for TypeScript.
import * as enums from '../ascendc/enums.ts';
import { CROSS_CORE_CALLS } from '../ascendc/table/cross-core.ts';
import { CUBE_CALLS, CUBE_COPIES } from '../ascendc/table/cube.ts';
import type { Entry, Parameter, ParameterList, Templates } from '../ascendc/table/entry.ts';
import { CALLS } from '../ascendc/table/index.ts';
import { ofAllGroups } from '../calls/index.ts';
import { notModelled } from '../support.ts';

/** With the members that are refused when used. */
const membersOf = (members: object): string[] => Object.getOwnPropertyNames(members);

const ENUMS: Record<string, string[]> = {
  // LCM is an older name of VECCALC.
  TPosition: membersOf(enums.TPosition).filter((name) => name !== 'LCM'),
  HardEvent: membersOf(enums.HardEvent),
  RoundMode: membersOf(enums.RoundMode),
  CMPMODE: membersOf(enums.CMPMODE),
  SELMODE: membersOf(enums.SELMODE),
  ReduceType: membersOf(enums.ReduceType),
  ReduceOrder: membersOf(enums.ReduceOrder),
  Hardware: ['GM', ...membersOf(enums.Hardware), 'MAX'],
  CacheLine: membersOf(enums.CacheLine),
  FmatrixMode: membersOf(enums.FmatrixMode),
  HF32Mode: membersOf(enums.HF32Mode),
  HF32TransMode: membersOf(enums.HF32TransMode),
  CO2Layout: membersOf(enums.CO2Layout),
  DcciDst: ['CACHELINE_ALL', 'CACHELINE_UB', 'CACHELINE_OUT', 'CACHELINE_ATOMIC'],
  ...Object.fromEntries(Object.entries(ofAllGroups('enums')).map(([type, members]) => [type, membersOf(members)])),
};

/** The simulator is given a member by its name. */
function namer(type: string, members: readonly string[]): string {
  const names = `static const char* const names[] = {${members.map((name) => `"${name}"`).join(', ')}};`;
  const lookUp = `return static_cast<uint32_t>(member) < ${members.length} ? names[static_cast<uint32_t>(member)] : "?";`;
  return `namespace __ks { inline const char* named(${type} member) { ${names} ${lookUp} } }`;
}

export function enumDeclarations(): string {
  const pipes = ['PIPE_S', ...membersOf(enums.BarrierPipe)];
  return [
    `enum pipe_t { ${pipes.join(', ')} };`,
    namer('pipe_t', pipes),
    `enum QuantMode_t { ${membersOf(enums.QuantMode_t).join(', ')} };`,
    namer('QuantMode_t', membersOf(enums.QuantMode_t)),
    ...Object.entries(ENUMS).flatMap(([type, members]) => [
      `namespace AscendC { enum class ${type} : uint8_t { ${members.join(', ')}${type === 'TPosition' ? ', MAX, LCM = VECCALC' : ''} }; }`,
      namer(`AscendC::${type}`, members),
    ]),
  ].join('\n');
}

/** Their C++ forms differ from the table's, so `special_calls.h`, `cross_core.h` and `cube.h` in `headers/kernelscope` have them. */
const HANDWRITTEN = [
  'DataCopyPad',
  'GetBlockIdx',
  'GetBlockNum',
  'GetTPipePtr',
  ...Object.keys({ ...CROSS_CORE_CALLS, ...CUBE_CALLS }),
];

/** Parameters that hold a value of the data's type. The other numbers are counts and strides. */
const SCALARS = ['scalar', 'src1', 'beta', 'epsilon', 'scale'];

const CPP_TYPES: Record<string, string> = {
  LocalTensor: '__ks::Local',
  GlobalTensor: '__ks::Global',
  Mask: '__ks::Mask',
  boolean: 'bool',
  'readonly number[]': '__ks::Shape',
};

/** One C++ parameter, and what is passed on for it. Undefined for a struct of the vendor's that we lack. */
function cppParameter([name, { type, isOptional, cpp }]: ParameterList[number]):
  readonly [declared: string, passed: string] | undefined {
  if (cpp) return cpp;
  const declared = (cpp: string, absent: string = '{}'): string => `${cpp} ${name}${isOptional ? ` = ${absent}` : ''}`;
  if (type === 'number' && isOptional) return [declared('__ks::Scalar'), name];
  if (type === 'number') return [declared(SCALARS.includes(name) ? '__ks::Scalar' : 'int64_t'), name];
  if (type === 'ReduceOrder') return [declared('__ks::Order'), name];
  if (Object.hasOwn(CPP_TYPES, type)) return [declared(CPP_TYPES[type]), name];
  if (Object.hasOwn(ENUMS, type)) return [declared(type), `__ks::named(${name})`];
  const struct = /^\w+Params\b/.exec(type)?.[0];
  return struct ? [declared(`const ${struct}&`), `${name}.__fields()`] : undefined;
}

/** TypeScript has the template flags in a trailing object. */
const isFlags = ([name]: ParameterList[number]): boolean => name === 'modes' || name === 'options';

/** Where the table's first parameter is a template argument in C++: the template's heads, and what is passed on for it. */
function templateParameter({ type }: Parameter): [heads: string[], passed: string] | undefined {
  if (type === 'DType') return [['typename T = void'], '__ks::dtypeOf<T>()'];
  if (!/^(HardEvent|BarrierPipe|ReduceType|'SUM')$/.test(type)) return undefined;
  return [['auto mode, typename T = void', 'auto mode, typename T, typename U'], '__ks::named(mode)'];
}

/** By signature, so that forms which are one in C++ are declared once. `refusal` is for a form that is not modelled. */
function overloadsOf(name: string, list: ParameterList, refusal?: string): [signature: string, declaration: string][] {
  const leading = list[0] && templateParameter(list[0][1]);
  const parameters = list
    .slice(leading ? 1 : 0)
    .filter((parameter) => !isFlags(parameter))
    .map(cppParameter);
  if (!parameters.every((parameter) => parameter !== undefined)) return [];
  const declared = [...parameters.map(([text]) => text), ...(refusal ? ['const Rest&...'] : [])].join(', ');
  const passed = [
    `"${name}"`,
    '__ks::listOf(__ks::named(flags)...)',
    leading?.[1] ?? [],
    parameters.map(([, text]) => text),
  ].flat();
  if (name === 'Duplicate') passed[passed.indexOf('scalar')] = 'scalar.exactly()';
  const body = refusal ? `__ks::lacks(${JSON.stringify(refusal)});` : `__ks::call(${passed.join(', ')});`;
  return (leading?.[0] ?? ['typename T = void', 'typename T, typename U']).map((head) => {
    const signature = `template <${head}, auto... flags${refusal ? ', typename... Rest' : ''}> inline void ${name}(${declared})`;
    return [signature.replace(/ \w+(?=[,)])/g, ''), `${signature} { ${body} }`];
  });
}

/** For an overload that states its templates. */
function templatesOf(
  name: string,
  list: ParameterList,
  templates: Templates,
): [signature: string, declaration: string][] {
  return templates.map((head, index) => {
    const heads = head.split(/,\s*/).filter(Boolean);
    const isType = (text: string): boolean => /^(typename|class) /.test(text);
    const flags = heads.filter((text) => !isType(text)).map((text) => /(\w+)\s*(=|$)/.exec(text)![1]);
    const modes = `__ks::recordOf(${flags.map((flag) => `"${flag}", __ks::named(${flag})`).join(', ')})`;
    const parameters = list.map((each) => (isFlags(each) && !each[1].cpp ? ['', modes] : cppParameter(each)));
    const [declared, passed] = [0, 1].map((side) => parameters.map((texts) => texts![side]).filter(Boolean));
    const defaulted = heads.map((text) =>
      index === 0 && isType(text) && !text.includes('=') ? `${text} = void` : text,
    );
    const signature = `template <${defaulted.join(', ') || 'typename = void'}> inline void ${name}(${declared.join(', ')})`;
    return [signature, `${signature} { __ks::call(${[`"${name}"`, '__ks::listOf()', ...passed].join(', ')}); }`];
  });
}

export function callDeclarations(): string {
  const declarations = Object.entries<Entry>(CALLS)
    .filter(([name]) => !HANDWRITTEN.includes(name))
    .flatMap(([name, { overloads, templates: usual, unmodelled = {} }]) => [
      ...overloads
        .filter((each) => !CUBE_COPIES.includes(each as never))
        .flatMap(({ list, templates = usual }) =>
          templates ? templatesOf(name, list, templates) : overloadsOf(name, list),
        ),
      ...Object.entries(unmodelled).flatMap(([title, leading]) =>
        overloadsOf(name, Object.entries(leading), notModelled(`${name} ${title}`)),
      ),
    ]);
  return `namespace AscendC {\n${[...new Map(declarations).values()].join('\n')}\n}\n`;
}
