// Writes the library's tiling structs in C++: a plain one for the kernel, and one with setters for the host.
import { ofAllGroups } from '../calls/index.ts';

type Field = readonly [type: string, name: string];

function fieldsOf(declarations: string): Field[] {
  return declarations.split(';').flatMap((declaration) => {
    const [type, ...names] = declaration.match(/\w+/g) ?? [];
    return names.map((name): Field => [type!, name]);
  });
}

const STRUCTS = Object.entries(ofAllGroups('tilings')).map(([name, text]) => ({ name, fields: fieldsOf(text) }));

/** With the Matmul's, which its own headers declare. */
export const TILING_NAMES: readonly string[] = [...STRUCTS.map(({ name }) => name), 'TCubeTiling'];

/** For `__ks::fillTiling`. */
const visitor = (fields: readonly Field[]): string =>
  `template <typename Visit> void __visit(Visit visit) { ${fields.map(([, name]) => `visit("${name}", ${name});`).join(' ')} }`;

export function kernelTilings(): string {
  const structs = STRUCTS.map(({ name, fields }) => {
    const members = fields.map(([type, field]) => `${type} ${field} = 0;`).join(' ');
    return `struct ${name} { ${members} ${visitor(fields)} };`;
  });
  return `#pragma once\nnamespace AscendC::tiling {\n${structs.join('\n')}\n}\n`;
}

export function hostTilings(): string {
  const structs = STRUCTS.map(({ name, fields }) => {
    const members = fields.map(([type, field]) => `TILING_DATA_FIELD_DEF(${type}, ${field})`).join(' ');
    return `BEGIN_TILING_DATA_DEF(${name}) ${members} ${visitor(fields)} END_TILING_DATA_DEF`;
  });
  return `#pragma once\nnamespace optiling {\n${structs.join('\n')}\n}\n`;
}
