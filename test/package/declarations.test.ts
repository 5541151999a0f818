import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { beforeAll, describe, expect, it } from 'vitest';
import { manifest } from '../../scripts/project.js';
import { EXAMPLES } from '../../src/examples/catalogue.ts';
import { MODULES } from '../../src/notebook/modules.ts';
import { ACCEPTANCE_NOTEBOOKS, shared, sharedPath } from '../shared.ts';
import { installBuilt, put, scratchFolder } from './built.ts';
import { typeErrors } from './typecheck.ts';

const project = scratchFolder();
const entries = Object.keys(manifest.exports)
  .filter((key) => key !== './package.json')
  .map((key) => `kernelscope${key.slice(1)}`);

beforeAll(() => {
  put(project, 'package.json', '{ "type": "module" }');
  installBuilt(project, '--types');
});

it('notebooks and programs may import the same modules', () => {
  expect([...MODULES.keys()].sort()).toEqual(entries.toSorted());
});

it('the declarations stand alone, and catch a wrong call', () => {
  const imports = entries.map((entry, i) => `import * as m${i} from '${entry}';`).join('');
  const errors = typeErrors([put(project, 'wrong.ts', `${imports}\nm0.zeros(1, 'half');`)], { lib: ['es2023'] });
  expect(errors).toEqual([expect.stringMatching(/^wrong.ts:2: .*"half"/)]);
});

it('every value that a module has is declared, and every call has hover text', async () => {
  const file = put(project, 'all.ts', entries.map((entry) => `import '${entry}';`).join(''));
  const program = ts.createProgram([file], { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const faults = [];
  for (const { moduleSpecifier } of program.getSourceFile(file).statements) {
    const declared = checker.getExportsOfModule(checker.getSymbolAtLocation(moduleSpecifier));
    for (const [name, value] of Object.entries(await MODULES.get(moduleSpecifier.text)())) {
      const symbol = declared.find((other) => other.name === name);
      const target = symbol && (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
      const isDocumented =
        target && (typeof value !== 'function' || target.getDocumentationComment(checker).length > 0);
      if (!isDocumented)
        faults.push(`${moduleSpecifier.text} ${name} ${target ? 'has no doc comment' : 'is not declared'}`);
    }
  }
  expect(faults).toEqual([]);
});

it("the declarations leave out the simulator's memory and instruction tables", () => {
  const files = readdirSync(`${project}/node_modules/kernelscope/lib/types`, { recursive: true });
  expect(files).toContain('machine/run.d.ts');
  expect(files.filter((file) => /simd|machine.(memory|instruction)|instructions/.test(file))).toEqual([]);
});

it('a kernel may leave out its last parameters', () => {
  const source = `import { zeros } from 'kernelscope';
    import * as ascendc from 'kernelscope/ascendc';
    import * as cuda from 'kernelscope/cuda';
    const x = zeros(16, 'float32');
    ascendc.elementwise({ device: 'atlas-a2' }, [x], (dst, src) => ascendc.Abs(dst, src, 16));
    ascendc.launch({ device: 'atlas-a2', numBlocks: 1 }, (a) => a.SetValue(0, 1), x, x);
    cuda.launch({ device: 'a100', grid: 1, block: 1 }, (a) => a.set(0, 1), x, x);`;
  expect(typeErrors([put(project, 'fewer.ts', source)])).toEqual([]);
});

it('every gallery notebook type-checks', () => {
  expect(typeErrors(EXAMPLES.map(({ id, source }) => put(project, `gallery/${id}.ts`, source)))).toEqual([]);
});

describe.skipIf(!shared)('against the fixed core of the API', () => {
  it('every acceptance notebook type-checks', () => {
    const copy = (name) => put(project, `acceptance/${name}`, readFileSync(sharedPath(`notebooks/${name}`)));
    expect(typeErrors(ACCEPTANCE_NOTEBOOKS.map(copy))).toEqual([]);
  });

  // Only the library makes these, so ours stand in for them in the core's signatures, and must have the core's members.
  const MADE_BY_LIBRARY = ['Tensor', 'Run', 'Ptr', 'Expr', 'Schedule', 'Kernel'];

  /** A program that compiles only if our module offers all that this `declare module` block does. */
  function conformance({ name: { text: module }, body }) {
    return body.statements
      .flatMap((node) => {
        const text = node.getText();
        if (ts.isImportDeclaration(node)) return [text];
        if (!text.startsWith('export') && !ts.isTypeAliasDeclaration(node) && !ts.isInterfaceDeclaration(node))
          return [];
        const own = text.replace(/^export (?=class|function|const)/, 'declare ');
        const names = ts.isVariableStatement(node)
          ? node.declarationList.declarations.map(({ name }) => name.text)
          : [node.name.text];
        const [name] = names;
        if (ts.isClassDeclaration(node) || MADE_BY_LIBRARY.includes(name)) {
          const parameters = node.typeParameters ? `<${node.typeParameters.map((one) => one.getText())}>` : '';
          const args = node.typeParameters ? `<${node.typeParameters.map((one) => one.name.text)}>` : '';
          return [
            own.replace(new RegExp(`(class|interface) ${name}`), `$1 Core${name}`).replace(/private [^;}]*;?/g, ''),
            `type ${name}${parameters} = Ours.${name}${args};`,
            ts.isClassDeclaration(node) && /constructor/.test(text)
              ? `Ours.${name} satisfies typeof Core${name};`
              : `(x: ${name}): Core${name} => x;`,
          ];
        }
        if (ts.isFunctionDeclaration(node) || ts.isVariableStatement(node))
          return [own, ...names.map((one) => `Ours.${one} satisfies typeof ${one};`)];
        return [own, ...(text.startsWith('export') ? [`import type { ${name} as Our${name} } from '${module}';`] : [])];
      })
      .concat(`import * as Ours from '${module}';`);
  }

  it('our declarations offer at least what it does', () => {
    const core = ts.createSourceFile(
      'api.d.ts',
      readFileSync(sharedPath('api.d.ts'), 'utf8'),
      ts.ScriptTarget.Latest,
      true,
    );
    expect(core.statements.map(({ name }) => name.text).sort()).toEqual(entries.toSorted());
    const files = core.statements.map((block) => {
      // Overloads must stay together, so the checks go last.
      const lines = conformance(block).sort((a, b) => a.startsWith('Ours.') - b.startsWith('Ours.'));
      return put(project, `core/${block.name.text.replace('/', '-')}.ts`, lines.join('\n'));
    });
    expect(typeErrors(files)).toEqual([]);
  });
});
