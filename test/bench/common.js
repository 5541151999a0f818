import { fileURLToPath } from 'node:url';

/** A path from the benchmarks' folder. */
export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function report(what, value, unit, target) {
  const verdict = target === undefined ? '' : `  (target under ${target}: ${value < target ? 'met' : 'MISSED'})`;
  console.log(`${what.padEnd(58)}${value.toFixed(1).padStart(8)} ${unit}${verdict}`);
}

export function printRow({ work, target, measured, met }) {
  const verdict = met === undefined ? '' : met ? ': met' : ': MISSED';
  console.log(`${work}\n    ${measured}${target ? `  (target ${target}${verdict})` : ''}`);
}
