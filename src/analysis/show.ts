// Any value as a bounded outline. Cycles, throwing getters and huge arrays all come out as a few lines.
import { MEMORY, PICTURES, showsMemory, type Pictured } from '../machine/picture.ts';
import { detailsOf, isRun } from '../machine/run.ts';
import { describe } from '../numeric/arguments.ts';
import { formatValue } from '../numeric/format.ts';
import { Tensor } from '../numeric/tensor.ts';
import { memoryBlock, pictureBlock, runBlock, tensorBlock, tensorText } from './blocks.ts';
import { MOST_ENTRIES, MOST_TABLE_COLUMNS, MOST_TABLE_ROWS, type Block, type Entry } from './schema/values.ts';
import { counted, formatCount } from './words.ts';

const MOST_DEPTH = 8;
const MOST_CHILDREN = 100;

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value);
}

function isPictured(value: unknown): value is Pictured {
  return isObject(value) && typeof (value as Pictured)[PICTURES] === 'function';
}

function read(object: object, key: string | number): unknown {
  try {
    return Reflect.get(object, key);
  } catch (error) {
    return error;
  }
}

/** The first few members, and how many there are. */
function childrenOf(value: object, most: number = MOST_CHILDREN): { children: [string, unknown][]; total: number } {
  if (isList(value)) {
    const isSingle = value instanceof Float32Array;
    const item = (i: number): unknown => (isSingle ? Number(formatValue(value[i], 'float32')) : read(value, i));
    const children = Array.from({ length: Math.min(value.length, most) }, (_, i): [string, unknown] => [
      `${i}`,
      item(i),
    ]);
    return { children, total: value.length };
  }
  if (value instanceof Map || value instanceof Set) {
    const children: [string, unknown][] = [];
    for (const [key, item] of value.entries()) {
      if (children.length === most) break;
      children.push([value instanceof Map ? briefly(key, 0) : `${children.length}`, item]);
    }
    return { children, total: value.size };
  }
  const keys = Object.keys(value);
  return { children: keys.slice(0, most).map((key) => [key, read(value, key)]), total: keys.length };
}

/** Text for a value that has no members to list, else undefined. */
function leafText(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return formatValue(value, 'float64');
  if (value instanceof Tensor) return tensorText(value);
  if (isRun(value)) return `a run on ${value.device}`;
  if (value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  return isObject(value) ? undefined : describe(value);
}

/** A value on one line, `depth` levels deep. */
export function briefly(value: unknown, depth: number = 2, most: number = 8): string {
  const leaf = leafText(value);
  if (leaf !== undefined) return leaf;
  const isBare = isList(value) || value instanceof Set;
  const { children, total } = childrenOf(value as object, depth === 0 ? 0 : most);
  const parts = children.map(([key, item]) => `${isBare ? '' : `${key}: `}${briefly(item, depth - 1)}`);
  if (total > parts.length) parts.push(parts.length === 0 ? '…' : `… ${formatCount(total - parts.length)} more`);
  return isBare ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}

function isRecord(value: unknown): value is object {
  return isObject(value) && Object.getPrototypeOf(value) === Object.prototype && !isRun(value) && !isPictured(value);
}

/** An array of plain objects, whose members are small enough for cells. */
function tableOf(value: unknown): Block | undefined {
  if (!Array.isArray(value) || value.length === 0) return undefined;
  const records: unknown[] = Array.from(value.slice(0, MOST_TABLE_ROWS));
  if (!records.every(isRecord)) return undefined;
  const columns = [...new Set(records.flatMap((record) => Object.keys(record)))];
  if (columns.length === 0 || columns.length > MOST_TABLE_COLUMNS) return undefined;
  const cells = records.map((record) => columns.map((key) => (key in record ? read(record, key) : '')));
  if (cells.flat().some((cell) => isPictured(cell) || showsMemory(cell) || isRun(cell) || cell instanceof Tensor))
    return undefined;
  return { kind: 'table', columns, rows: cells.map((row) => row.map((cell) => briefly(cell))), rowCount: value.length };
}

function blocksOf(value: unknown): Block[] {
  if (value instanceof Tensor) return [tensorBlock(value)];
  if (isRun(value)) return [...(detailsOf(value).pictures?.() ?? []).slice(0, 32).map(pictureBlock), runBlock(value)];
  if (showsMemory(value)) return [memoryBlock(value[MEMORY]())];
  if (isPictured(value)) return value[PICTURES]().slice(0, 32).map(pictureBlock);
  const table = tableOf(value);
  return table ? [table] : [];
}

export function entriesOf(root: unknown): Entry[] {
  if (typeof root === 'number') return [{ depth: 0, text: '', blocks: [{ kind: 'number', value: root }] }];
  const entries: Entry[] = [];

  function visit(value: unknown, key: string | undefined, depth: number, ancestors: readonly unknown[]): void {
    const add = (text: string, blocks: Block[] = []): void => void entries.push({ depth, key, text, blocks });
    if (ancestors.includes(value)) return add('(itself, again)');
    const blocks = blocksOf(value);
    if (blocks.length > 0) return add('', blocks);
    if (leafText(value) !== undefined || depth === MOST_DEPTH) return add(briefly(value));
    const { children, total } = childrenOf(value as object);
    if (total === 0 || (isList(value) && !children.some(([, item]) => isObject(item)))) {
      return add(briefly(value, 1, MOST_CHILDREN));
    }
    // The outermost object's members need no heading.
    const inner = key === undefined ? depth : depth + 1;
    if (key !== undefined) add(isList(value) ? counted(total, 'item') : '');
    let listed = 0;
    for (; listed < children.length && entries.length < MOST_ENTRIES; listed++) {
      visit(children[listed][1], children[listed][0], inner, [...ancestors, value]);
    }
    if (listed < total) entries.push({ depth: inner, text: `… ${formatCount(total - listed)} more`, blocks: [] });
  }

  visit(root, undefined, 0, []);
  return entries;
}
