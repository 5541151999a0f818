import { key, quote } from '../../numeric/literals.ts';
import type { Kernel } from './declarations.ts';
import { objectOf } from './typescript.ts';

/** How a project's own build would compile it. */
export interface Settings {
  device: string;
  defines: ReadonlyMap<string, string>;
  /** Folders, named as the source files are. */
  includes: readonly string[];
}

/** The `defines` and `includes` fields of a call's options, where there are any. */
export function settingsFields({ defines, includes }: Settings): string[] {
  const literal = (value: string): string => (/^(?:0|-?[1-9]\d{0,14})$/.test(value) ? value : quote(value));
  const fields = [...defines].map(([name, value]) => `${key(name)}: ${literal(value)}`);
  return [
    ...(fields.length > 0 ? [`defines: ${objectOf(fields)}`] : []),
    ...(includes.length > 0 ? [`includes: [${includes.map(quote).join(', ')}]`] : []),
  ];
}

/** Declares `device` and `kernel`. `instance` is the first of `kernels`, with any template arguments. */
export function compileLines(file: string, kernels: readonly Kernel[], instance: string, settings: Settings): string[] {
  const [{ name }, ...others] = kernels;
  const isNamed = instance !== name || others.length > 0;
  const options = ['device', ...(isNamed ? [`kernel: ${quote(instance)}`] : []), ...settingsFields(settings)];
  return [
    `const device = ${quote(settings.device)};`,
    ...(others.length > 0 ? [`// The file also has ${others.map((other) => other.name).join(', ')}.`] : []),
    `const kernel = await compile(${quote(file)}, ${objectOf(options)});`,
  ];
}
