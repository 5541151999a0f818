// The starter notebook for a DSP's firmware in C. It runs `main`, which finds its data at fixed addresses, or else the
// file's last function.
import { type DType, isFloat } from '../../numeric/dtype.ts';
import { quote } from '../../numeric/literals.ts';
import { hasMain } from './cpp.ts';
import { dtypeOf, functionsIn, type Variable } from './declarations.ts';
import { guessFloat } from './guesses.ts';
import { type Settings, settingsFields } from './settings.ts';
import { notebookOf, objectOf, randomTensor, SHOW_OUTPUTS } from './typescript.ts';

/** The elements at an address, unless the next one comes sooner. */
const MOST_ELEMENTS = 4096;
const WIDEST_ELEMENT = 4;
const MOST_ADDRESSES = 24;
/** For a pointer parameter. It fits any core's private memory. */
const LENGTH = 256;
/** Both chips have DDR here, well above what the vendor's examples use. */
const SPARE = { start: 0xa0000000, step: 0x01000000 };

/** `float *x = (void *)0x88000000`, or `#define X ((float *)0x88000000)`. */
const ADDRESS =
  /(?:\b(\w+)\s*\*\s*(\w+)\s*=|#\s*define\s+(\w+))[\s(]*\((?:\s*(?:const|volatile)\b)*\s*(\w+)\s*\*\s*\)\s*(0x[\da-f]{8})u?[\s)]*(?:;|$)/gim;

/** Only FT78NE has int8, its L2 at 0x10800000 and its shared memory at 0x0C000000. */
export function dspDeviceFor(code: string): string {
  if (/\bhp_\w+\s*\(|\b(?:half|float16)\b/.test(code)) return 'mt7004';
  return /\bi8_\w+\s*\(|\b0x(?:1[0-7]8|0?c[0-7])[\da-f]{5}\b/i.test(code) ? 'ft78ne' : 'mt7004';
}

/** The mask that the source names, or else one core unless it tells cores apart. */
function guessMask(code: string): string {
  const named = /\b(?:core_?)?mask\b\s*=?\s*(0b[01]+|0x[\da-f]+|[1-9]\d*)\b/i.exec(code)?.[1];
  return named ?? (/\b(?:get_core_id|sys_bar)\b/.test(code) ? '0b1111' : '0b0001');
}

const isResult = (name: string): boolean => /out|dst|result|score|^y$/i.test(name);

/** Zeros for a result, since it is not known how much of it is written. */
const tensorFor = (name: string, count: number, dtype: DType, seed: number): string =>
  isResult(name) ? `zeros(${count}, '${dtype}')` : randomTensor(String(count), dtype, seed);

/** A tensor for each array of numbers that has a name and an address. */
function placements(code: string): string[] {
  const arrays = new Map<number, { name: string; dtype: DType; literal: string }>();
  for (const [, declared, variable, macro, cast, literal] of code.matchAll(ADDRESS)) {
    const dtype = dtypeOf(declared ?? cast, code);
    if (dtype && !arrays.has(Number(literal))) arrays.set(Number(literal), { name: variable ?? macro, dtype, literal });
  }
  const addresses = (code.match(/\b0x[\da-f]{8}/gi) ?? []).map(Number);
  return [...arrays].slice(0, MOST_ADDRESSES).map(([address, { name, dtype, literal }], seed) => {
    const room = Math.min(...addresses.filter((other) => other > address)) - address;
    const count = Math.max(1, Math.min(MOST_ELEMENTS, Math.floor(room / WIDEST_ELEMENT)));
    return `at(${literal}, ${tensorFor(name, count, dtype, seed)}), // ${name}`;
  });
}

function argumentFor({ name, type, isPointer, length }: Variable, code: string, seed: number): string {
  const dtype = dtypeOf(type, code) ?? 'float32';
  if (isPointer || length !== undefined) return tensorFor(name, LENGTH, dtype, seed);
  if (isFloat(dtype)) return guessFloat(name);
  if (/mask/i.test(name)) return 'coreMask';
  return /^(?:n|len|length|size|count|total)$/i.test(name) ? String(LENGTH) : '1';
}

/** An address for each name that is copied to and never declared: the firmware's build would supply it. */
function spareAddresses(code: string): [name: string, address: string][] {
  const targets = new Set(Array.from(code.matchAll(/\bmem(?:cpy|set)\s*\(\s*([a-z_]\w*)\s*,/gi), ([, name]) => name));
  const isOnlyPassed = (name: string): boolean =>
    !new RegExp(`[^(,\\s]\\s*\\b${name}\\b|\\b${name}\\s*[[=;]`).test(code);
  return [...targets].filter(isOnlyPassed).map((name, i) => [name, `0x${(SPARE.start + i * SPARE.step).toString(16)}`]);
}

/** `code` is the file with the headers that came with it, and no comments. It has a function. */
export function firmwareNotebook(file: string, code: string, settings: Settings): string {
  const entry = hasMain(code) ? undefined : functionsIn(code).at(-1);
  const spare = spareAddresses(code).filter(([name]) => !settings.defines.has(name));
  const options = [
    'device',
    ...(entry ? [`kernel: ${quote(entry.name)}`] : []),
    ...settingsFields({ ...settings, defines: new Map([...spare, ...settings.defines]) }),
  ];
  const args = [
    ...(entry?.parameters.map((one, seed) => `${argumentFor(one, code, seed)}, // ${one.name}`) ?? []),
    ...placements(code),
  ];
  const lines = ['{ device, coreMask },', 'firmware,', ...args];
  return notebookOf(
    'dsp',
    file,
    [
      `This runs \`${entry?.name ?? 'main'}\` on each core of the mask. The chip, the mask and the`,
      'data are guesses: set them before you trust a finding.',
    ],
    [
      `const device = ${quote(settings.device)};`,
      `const coreMask = ${guessMask(code)};`,
      ...spare.map(([name]) => `// ${name} is not declared, so it gets a spare address.`),
      `const firmware = await compile(${quote(file)}, ${objectOf(options)});`,
      '',
      '// at(address, tensor) puts data where the firmware looks for it.',
      ...['const run = launch(', ...lines.map((line) => `  ${line}`), ');'],
      '',
      ...(args.some((one) => one.includes('zeros(')) ? SHOW_OUTPUTS : []),
      'timeline(run);',
    ],
  );
}
