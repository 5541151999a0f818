// sucrase takes any tokens for an import list, and reads `{ show slider }` as `{ type slider }`, which it drops.
import jsTokens from 'js-tokens';

const ENTRY = /^(type )?\S+ (as \S+ )?$/;
const UNFINISHED_ENTRY = /^(type )?\S+ as $/;

/** Throws as a parser would at the first token that does not belong in an `import { … }` list. */
export function checkImportLists(source: string): void {
  let pos = 0;
  let previous = '';
  let afterImport = false;
  /** The words since the last `{` or comma, each with a space after it. Undefined outside an import list. */
  let entry: string | undefined;
  const fail = (message: string): never => {
    throw Object.assign(new SyntaxError(message), { pos });
  };

  for (const { type, value } of jsTokens(source)) {
    if (!/WhiteSpace|LineTerminator|Comment/.test(type)) {
      if (entry === undefined) entry = afterImport && value === '{' ? '' : undefined;
      else if (value === '}' && (entry === '' || ENTRY.test(entry))) entry = undefined;
      else if (value === ',' && ENTRY.test(entry)) entry = '';
      else {
        const expected = ENTRY.test(entry) ? ', expected ","' : '';
        entry += `${type === 'StringLiteral' ? 'name' : value} `;
        const isName = type === 'IdentifierName' || type === 'StringLiteral';
        if (!isName || !(ENTRY.test(entry) || UNFINISHED_ENTRY.test(entry))) fail(`Unexpected token${expected}`);
      }
      afterImport = value === 'import' ? previous !== '.' : afterImport && value === 'type';
      previous = value;
    }
    pos += value.length;
  }
}
