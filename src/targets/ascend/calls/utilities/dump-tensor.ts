// What DumpTensor prints, in the manual's format.
import { checkInteger } from '../../../../numeric/arguments.ts';
import { wideInteger } from '../../../../numeric/codec.ts';
import { BYTES, isFloat } from '../../../../numeric/dtype.ts';
import { NO_VALUE } from '../../../../numeric/format.ts';
import { checkShape, sizeOf } from '../../../../numeric/shape.ts';
import { LocalTensor } from '../../ascendc/local-tensor.ts';
import { snapshot } from '../../ascendc/snapshot.ts';
import { resolverOf } from '../../ascendc/table/resolve.ts';
import { UTILITIES_CALLS } from './table.ts';

const resolve = resolverOf(UTILITIES_CALLS);

/** What one call may print, unless aclInit's configuration raises it. */
const MOST_BYTES = 30 * 1024;

/** As C's %f. */
function fixed(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
  if (Math.abs(value) >= 1e21) return `${BigInt(value)}.000000`;
  return Object.is(value, -0) ? '-0.000000' : value.toFixed(6);
}

/** In nested brackets, with a line for each row. What `texts` lacks is a dash. */
function shaped(texts: readonly string[], [length, ...inner]: readonly number[], first: number = 0): string {
  const item = (i: number): string =>
    inner.length > 0 ? shaped(texts, inner, first + i * sizeOf(inner)) : (texts[first + i] ?? '-');
  return `[${Array.from({ length }, (_, i) => item(i)).join(inner.length > 0 ? ',\n' : ',')}]`;
}

function bodyOf(texts: readonly string[], shape: readonly number[] | undefined): string[] {
  if (!shape?.length) return [`[${texts.join(', ')}]`];
  const size = sizeOf(shape);
  const misfit = size > texts.length ? 'data is not enough' : 'dumpSize is greater than shapeSize';
  const notice =
    size === texts.length ? [] : [`shape is [${shape.join(', ')}], dumpSize is ${texts.length}, ${misfit}.`];
  return [...notice, ...shaped(texts, shape).split('\n')];
}

/** The lines for DumpTensor's arguments. As the vendor's call does, it first waits for every pipe. */
export function dumpLines(args: readonly unknown[]): string[] {
  const { block, name, tensor, desc, dumpSize, shape: given } = resolve('DumpTensor', args);
  const { core } = block;
  const count = checkInteger(dumpSize, `${name}'s dumpSize`);
  const shape = given && checkShape(given as readonly number[]);
  const stored = tensor.element === 'int4' ? Math.ceil(count / 2) : count;
  const isLocal = LocalTensor.is(tensor);
  if (isLocal && !block.holds(tensor.space)) return [];
  const { memory, address } = isLocal
    ? tensor.viewInPlace(block, name, 'tensor', stored)
    : tensor.view(block, name, stored);
  core.drain(name);
  const bytes = Math.max(count, sizeOf(shape ?? [])) * BYTES[tensor.dtype];
  if (bytes > MOST_BYTES) {
    core.report({ code: 'outside-domain' }, () => {
      return `${name} is asked for ${bytes} bytes, and past ${MOST_BYTES} a device prints nothing. Dump it in parts.`;
    });
    return [];
  }
  const { values, unset } = snapshot(tensor.element, { machine: core.machine, memory, address, count, place: '' });
  const texts = values.toArray().map((value, i) => {
    if (unset[i]) return NO_VALUE;
    return isFloat(values.dtype) ? fixed(value) : String(wideInteger(values, i) ?? value);
  });
  const place = `addr=${address}, data_type=${tensor.element}, position=${isLocal ? tensor.space : 'GM'}`;
  return [
    `${name}: desc=${checkInteger(desc, `${name}'s desc`)}, ${place}, dump_size=${count}`,
    ...bodyOf(texts, shape),
  ];
}
