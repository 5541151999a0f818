import { useNotebook } from '../state/notebook.ts';

/** `wanted`, or x2.txt where x.txt is attached already. */
export function unusedName(wanted: string): string {
  const taken = new Set(useNotebook.getState().files.map((file) => file.name));
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = wanted.replace(/(\.\w+)?$/, `${count}$1`);
  return name;
}
