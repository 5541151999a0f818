// What `show(run)` draws of the tiling that an operator chose.
import { formatBytes } from '../../../limits.ts';
import type { Picture } from '../../../machine/picture.ts';
import { dataViewOf } from '../../../numeric/codec.ts';
import { numberAt, type Field } from './fields.ts';
import type { Tiling } from './tiling.ts';

const MOST_ITEMS = 64;

/** An array is mostly sized for the largest case, so it ends in a long run of zeros, which is given as a count. */
function listText(values: readonly string[]): string {
  const used = values.findLastIndex((value) => value !== '0') + 1;
  const shown = Math.min(values.length - used > 4 ? used : values.length, MOST_ITEMS);
  const rest = shown < values.length ? [`… ${values.length - shown} ${shown >= used ? 'zeros' : 'more'}`] : [];
  return `[${[...values.slice(0, shown), ...rest].join(', ')}]`;
}

function rowsOf(field: Field, path: string): string[][] {
  if (!('fields' in field)) return [[path, field.length === undefined ? field.values[0] : listText(field.values)]];
  return field.fields.flatMap((inner, i) =>
    rowsOf(inner, field.type === '[]' ? `${path}[${i}]` : [path, inner.name].filter((name) => name).join('.')),
  );
}

function wordsOf(data: Uint8Array): string[][] {
  const words = Array.from({ length: data.length >> 2 }, (_, i) => numberAt(dataViewOf(data), 4 * i, 'uint', 4));
  return words.length > 0 ? [['As 32-bit words', listText(words)]] : [];
}

export function picturesOf(operator: string, tiling: Tiling, userWorkspace: number): Picture[] {
  const { key, templateArguments, blocks, workspaceBytes, struct, data } = tiling;
  const system = workspaceBytes - userWorkspace;
  const shares = `${formatBytes(userWorkspace)} for the kernel, ${system > 0 ? formatBytes(system) : 'none'} for the system`;
  const launch = [
    ['Tiling key', String(key)],
    ...templateArguments.map(({ name, value }) => [`Template argument ${name}`, value]),
    ['Blocks', String(blocks)],
    ['Workspace', workspaceBytes === 0 ? 'None' : shares],
    ['Tiling data', formatBytes(data.length)],
  ];
  const fields = struct ? rowsOf(struct, '') : wordsOf(data);
  const title = struct?.type.replace(/^.*::|^const /, '') ?? 'Tiling data';
  return [
    { kind: 'table', columns: [`Tiling of ${operator}`, 'Value'], rows: launch },
    ...(fields.length > 0 ? [{ kind: 'table' as const, columns: [title, 'Value'], rows: fields }] : []),
  ];
}
