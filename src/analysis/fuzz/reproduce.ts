// The line of TypeScript that runs one case again.
import { isIdentifier, key, quote } from '../../numeric/literals.ts';
import type { Tolerance } from '../compare/tolerance.ts';
import type { Example } from './search.ts';
import type { Parameter } from './space.ts';

/** Longer code than this would hide the rest of the line. */
const LONGEST_LITERAL = 200;

const objectOf = (fields: readonly (readonly [string, string])[]): string =>
  `{ ${fields.map(([name, code]) => `${key(name)}: ${code}`).join(', ')} }`;

/** Undefined for a value that cannot be written out, such as a tensor or a function. */
function literalOf(value: unknown, depth: number = 4): string | undefined {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function' || typeof value === 'symbol') return undefined;
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  const isPlain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  if (!isPlain || depth === 0 || Object.keys(value).length > LONGEST_LITERAL) return undefined;
  const fields = Object.entries(value).map(([name, item]) => [name, literalOf(item, depth - 1)!] as const);
  if (fields.some(([, code]) => code === undefined)) return undefined;
  const code = Array.isArray(value) ? `[${fields.map(([, item]) => item).join(', ')}]` : objectOf(fields);
  return code.length > LONGEST_LITERAL ? undefined : code;
}

function codeOf({ list }: Parameter, number: number): string {
  const value = list ? list.values[number] : number;
  if (typeof value === 'function' && isIdentifier(value.name)) return value.name;
  return literalOf(value) ?? `/* value ${number + 1} of its list */ …`;
}

/**
 * A call of the user's function, where that alone shows the failure. Only `fuzz` compares what the function returns, so
 * for wrong values it is a fuzz of the one case. A `…` stands for what has no name.
 */
export function reproductionOf(
  parameters: readonly Parameter[],
  { numbers, outcome }: Example,
  functionName: string,
  tolerance: Tolerance | undefined,
): string {
  const fields = parameters.map((parameter, n) => [parameter.name, codeOf(parameter, numbers[n])] as const);
  const isNamed = isIdentifier(functionName);
  const failsAlone = outcome.thrown || outcome.missed || outcome.findings.some(({ severity }) => severity === 'error');
  if (isNamed && failsAlone) return `await ${functionName}(${objectOf(fields)});`;
  const only = objectOf(fields.map(([name, code]) => [name, `[${code}]`]));
  const options = tolerance ? `, ${literalOf({ tolerance: { ...tolerance } })}` : '';
  return `await fuzz(${only}, ${isNamed ? functionName : '/* the same function */ …'}${options});`;
}
