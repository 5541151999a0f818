import ts from 'typescript';

/** Names in the fixed core of the API that the product does not offer. Take a name out when its feature arrives. */
const NOT_OFFERED = new Set(['fuzz', 'range', 'IntegerRange', 'Drawn']);

const mentionsOne = (node) =>
  ts.isIdentifier(node) || ts.isStringLiteral(node) ? NOT_OFFERED.has(node.text) : ts.forEachChild(node, mentionsOne);

/** Whether a declaration stays well formed without this node. */
const isOptional = (node) =>
  [ts.isModuleBlock, ts.isUnionTypeNode, ts.isNamedImports, ts.isVariableDeclarationList].some((is) =>
    is(node.parent),
  ) || ts.isTypeElement(node);

/** Declarations without the smallest parts that mention those names. */
export function offeredPart(declarations) {
  const prune = (context) => {
    const visit = (node) => {
      const pruned = ts.visitEachChild(node, visit, context);
      return node.parent && isOptional(node) && mentionsOne(pruned) ? undefined : pruned;
    };
    return visit;
  };
  const parse = (text) => ts.createSourceFile('api.d.ts', text, ts.ScriptTarget.Latest, true);
  const [pruned] = ts.transform(parse(declarations), [prune]).transformed;
  return parse(ts.createPrinter().printFile(pruned));
}
