// The TypeScript declarations and the manual's table of calls, held to the one table.
import { format, resolveConfig } from 'prettier';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { CASTS_BY_CHIP } from '../../src/targets/ascend/ascendc/table/casts.ts';
import { CALLS } from '../../src/targets/ascend/ascendc/table/index.ts';
import { FAMILIES } from '../../src/targets/ascend/devices.ts';

/** Every way to choose one member of each union. */
const spread = (parameters) =>
  parameters.reduce(
    (forms, [name, types]) => forms.flatMap((form) => types.map((type) => [...form, `${name}: ${type}`])),
    [[]],
  );

it("each call's declared overloads are those of its entry", () => {
  const options = {
    strict: true,
    allowImportingTsExtensions: true,
    noEmit: true,
    module: ts.ModuleKind.NodeNext,
    types: [],
  };
  const program = ts.createProgram(['src/api/ascendc.ts'], options);
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile('src/api/ascendc.ts'));

  // A rest parameter's tuple stands for its members.
  const parametersOf = (node) => {
    const type = checker.getTypeAtLocation(node);
    const nodes = node.dotDotDotToken ? (type.target.labeledElementDeclarations ?? []) : [node];
    return nodes.map(({ name, questionToken, type }) => [name.text + (questionToken ? '?' : ''), type.getText()]);
  };
  const formsOf = (overloads) =>
    [
      ...new Set(
        overloads.flatMap((list) => spread(list.map(([name, type]) => [name, type.split(' | ')]))).map(String),
      ),
    ].sort();

  for (const [name, { overloads }] of Object.entries(CALLS)) {
    const symbol = checker.getExportsOfModule(module).find((each) => each.name === name);
    const signatures = checker.getTypeOfSymbol(symbol).getCallSignatures();
    const declared = signatures.map(({ declaration }) => declaration.parameters.flatMap(parametersOf));
    const listed = overloads.map(({ parameters }) =>
      Object.entries(parameters).map(([role, { type, isOptional }]) => [role + (isOptional ? '?' : ''), type]),
    );
    expect.soft(formsOf(declared), name).toEqual(formsOf(listed));
  }
});

const SHORT = { float16: 'f16', bfloat16: 'bf16', float32: 'f32', float64: 'f64' };
const ORDER = ['f16', 'bf16', 'f32', 'f64', ...[8, 16, 32, 64].flatMap((bits) => [`i${bits}`, `u${bits}`])];
const short = (dtype) => SHORT[dtype] ?? dtype[0] + /\d+/.exec(dtype)[0];
const table = (rows) =>
  [rows[0], rows[0].map(() => '-'), ...rows.slice(1)].map((row) => `| ${row.join(' | ')} |`).join('\n');
const sorted = (types) => ORDER.filter((type) => types.map(short).includes(type));

function cellOf({ chips, unlisted = [], unmodelledTypes = [] }, family) {
  const types = chips[family];
  if (!types) return '–';
  const starred = sorted(types).map((type) => (unmodelledTypes.map(short).includes(type) ? `(${type})` : type));
  const all =
    types.length === ORDER.length
      ? 'all'
      : types.length === ORDER.length - 1 && `all but ${ORDER.find((type) => !starred.includes(type))}`;
  return (all || starred.join(' ') || 'yes') + (unlisted.includes(family) ? ' ?' : '');
}

/** A row for each form and mode. Names that share an entry share a row. */
function callRows() {
  const rows = new Map();
  for (const [name, entry] of Object.entries(CALLS)) {
    const forms = entry.overloads.flatMap(({ support }) =>
      support && support.title !== 'with a mask' ? [[support.title, support]] : [],
    );
    const modes = Object.entries(entry.modes ?? {}).map(([mode, support]) => [
      `in mode ${mode}`,
      { page: entry.page, ...support },
    ]);
    for (const [title, support] of [['', entry], ...new Map(forms), ...modes]) {
      const page = `${support.page ?? name}.md`;
      const cells = FAMILIES.map((family) => cellOf(support, family));
      const key = [title, page, ...cells].join();
      rows.set(key, { names: [...(rows.get(key)?.names ?? []), name], title, page, cells });
    }
  }
  return [...rows.values()].map(({ names, title, page, cells }) => [`${names.join(', ')} ${title}`, ...cells, page]);
}

function castRows() {
  const families = FAMILIES.filter((family) => CASTS_BY_CHIP[family]);
  const pairs = families.flatMap((family) =>
    Object.entries(CASTS_BY_CHIP[family]).flatMap(([from, targets]) =>
      Object.keys(targets).map((to) => `${from} ${to}`),
    ),
  );
  const rank = (pair) => pair.split(' ').reduce((sum, dtype) => 16 * sum + ORDER.indexOf(short(dtype)), 0);
  const letters = { NONE: 'N', RINT: 'R', FLOOR: 'F', CEIL: 'C', ROUND: 'A', TRUNC: 'Z', ODD: 'O' };
  const modesOf = (modes = []) =>
    Object.keys(letters)
      .flatMap((mode) => (modes.includes(`CAST_${mode}`) ? letters[mode] : []))
      .join('') || '–';
  const rows = [...new Set(pairs)].sort((a, b) => rank(a) - rank(b)).map((pair) => pair.split(' '));
  return [
    ['From', 'To', ...families],
    ...rows.map(([from, to]) => [
      short(from),
      short(to),
      ...families.map((family) => modesOf(CASTS_BY_CHIP[family][from]?.[to])),
    ]),
  ];
}

it("the manual's table of calls is the table", async () => {
  const page = `<!-- Written by test/package/calls.test.ts. After a change to the table, run: npx vitest run package/calls -u -->

# Ascend C calls by chip

The element types that each call takes, from the vendor's manual (\`docs/zh/api\` in cann/asc-devkit). The last column is
the call's page there. [Ascend C](ascend.md#calls) says what happens to a call or type that a chip lacks.

- A2 stands for A3 too. \`f\` is a float, \`i\` a signed integer and \`u\` an unsigned one, with its bits.
- – means that the chip lacks the call. A type in brackets is the chip's, and is not modelled.
- [The cube's calls](cube.md) are listed only for A2 and the 950, where the cube is modelled. They take int4 as that page says.
- [Cast and the quantising calls](ascend-vector.md) also take int4. [The 310P's sorts](ascend-sorting.md#not-modelled) are not modelled.
- ? marks a chip that the page does not speak for, where the vendor's headers have the call. Where they lack it too, it is –.
- With a mask, the 950 takes only the 16-bit and 32-bit types of the element-wise calls.
- Two cells for the Kirins follow the vendor's headers, which have more than the manual: Duplicate, and DataCopy inside UB.

${table([['Call', ...FAMILIES, 'Page'], ...callRows()])}

## Cast

The modes are N for \`CAST_NONE\`, R for \`RINT\`, F for \`FLOOR\`, C for \`CEIL\`, A for \`ROUND\` (ties away from zero), Z for
\`TRUNC\` and O for \`ODD\`. Where Cast.md and the vendor's implementation disagree, this follows the implementation:

- The 310P and the 910 go from float to int32, where the page has int64. The 910 does not go from int16 to half.
- The 950 also takes \`CAST_NONE\` from half to 8-bit integers, from int16 to half and from int32 to float.
- The page lists five casts for the Kirins. The two with bfloat16 are from there, and the rest from the implementation.

${table(castRows())}
`;
  const path = 'docs/ascend-calls.md';
  await expect(await format(page, { ...(await resolveConfig(path)), filepath: path })).toMatchFileSnapshot(
    `../../${path}`,
  );
});
