// A notebook's source to one async function. The page and the command line both come through here.
import type { Site } from '../machine/site.ts';
import { checkSourceBytes, splitCells, type Cell } from './cells.ts';
import { Edits } from './edits.ts';
import { SCRIPT_NAME } from './failure.ts';
import { extractImports, onlyKernelscope, resolveImports } from './imports.ts';
import { instrument, siteOfStatement } from './instrument.ts';
import { parseNotebook } from './parse.ts';
import type { Probes } from './probes.ts';
import { forgetLookups } from './unknown-names/watch.ts';

export interface Scope {
  probes: Probes;
  console: object;
  /** Called before each top-level statement, with its site. */
  statement(site: Site): void;
  /** What each top-level statement waits for first, if anything. */
  unfinished(): Promise<void> | undefined;
}

export interface Notebook {
  cells: Cell[];
  run(scope: Scope): Promise<void>;
}

function require(specifier: unknown): never {
  throw new Error(`${onlyKernelscope(specifier)} It does so with import statements.`);
}

export function compile(source: string): Notebook {
  forgetLookups();
  checkSourceBytes(source.length);
  checkSourceBytes(new TextEncoder().encode(source).length);
  const { code, program, isBetweenStatements } = parseNotebook(source);
  const output = new Edits(code);
  const imports = extractImports(program, output);
  instrument(program, output);
  for (const node of program.body)
    output.before(node.start, `;$ks_unfinished()&&await $ks_unfinished();$ks_statement(${siteOfStatement(node)});`);

  return {
    cells: splitCells(source, isBetweenStatements),
    async run({ probes, console, statement, unfinished }) {
      const values = await resolveImports(imports);
      const helpers = { ...probes, statement, unfinished, imports: values };
      const names = Object.keys(helpers).map((name) => `${name}:$ks_${name}`);
      const bindings = imports.map(({ local }, index) => `const ${local}=$ks_imports[${index}];`);
      // All of this stays on line 1. The outer function lets a notebook declare a `console` of its own.
      const head = `(function($ks_helpers,console,require){'use strict';const{${names.join()}}=$ks_helpers;return async function(){${bindings.join('')}`;
      const make = (0, eval)(`${head}${output.toString()}\n}})\n//# sourceURL=${SCRIPT_NAME}`);
      await make(helpers, console, require)();
    },
  };
}
