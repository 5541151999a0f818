// Monaco completes only the names that are in scope. This offers the rest of Kernelscope's, and writes their import.
import * as monaco from 'monaco-editor/editor';
import { getTypeScriptWorker } from 'monaco-editor/languages/features/typescript/register';
import exportNames from 'virtual:export-names';

const CORE = 'kernelscope';
const TARGETS = Object.keys(exportNames).filter((module) => module !== CORE);

/** A file for each module, at whose end TypeScript's completions are that module's exports. */
export const EXPORT_LISTS = [CORE, ...TARGETS].map((module) => ({
  module,
  filePath: `file:///exports/${module}.ts`,
  content: `import * as all from '${module}'; all.`,
}));

interface Completions {
  isMemberCompletion: boolean;
  entries: { name: string }[];
}

interface Suggestion extends monaco.languages.CompletionItem {
  list: (typeof EXPORT_LISTS)[number];
  notebook: monaco.Uri;
}

function importEdit(model: monaco.editor.ITextModel, name: string, module: string): monaco.languages.TextEdit {
  const source = model.getValue();
  const existing = new RegExp(`^(import\\s*\\{\\s*)[^{}]*\\}\\s*from\\s*['"]${module}['"]`, 'm').exec(source);
  const offset = existing ? existing.index + existing[1].length : Math.max(0, source.search(/^import\b/m));
  return {
    range: monaco.Range.fromPositions(model.getPositionAt(offset)),
    text: existing ? `${name}, ` : `import { ${name} } from '${module}';\n`,
  };
}

/** Targets share names such as `launch`, so a notebook that has chosen its targets is offered no others. */
function modulesFor(model: monaco.editor.ITextModel): string[] {
  const used = TARGETS.filter((module) => model.getValue().includes(module));
  return [CORE, ...(used.length > 0 ? used : TARGETS)];
}

/** TypeScript's codes for "Cannot find name", without and with a guess at the spelling. */
const UNKNOWN_NAME = ['2304', '2552'];

/** The quick fix for a name that was typed or pasted without its import. */
export const importFixes: monaco.languages.CodeActionProvider = {
  provideCodeActions(model, _, { markers }) {
    const unknown = markers.filter(({ code }) => UNKNOWN_NAME.includes(String(code)));
    const actions = unknown.flatMap((marker) => {
      const name = model.getValueInRange(marker);
      return modulesFor(model)
        .filter((module) => exportNames[module].includes(name))
        .map((module) => ({
          title: `Import from '${module}'`,
          kind: 'quickfix',
          diagnostics: [marker],
          isPreferred: true,
          edit: {
            edits: [
              { resource: model.uri, versionId: model.getVersionId(), textEdit: importEdit(model, name, module) },
            ],
          },
        }));
    });
    return { actions, dispose() {} };
  },
};

export const importCompletions: monaco.languages.CompletionItemProvider = {
  async provideCompletionItems(model, position) {
    const { startColumn, endColumn } = model.getWordUntilPosition(position);
    const range = new monaco.Range(position.lineNumber, startColumn, position.lineNumber, endColumn);
    const offset = model.getOffsetAt(position);
    const worker = await (await getTypeScriptWorker())(model.uri);
    const here: Completions | undefined = await worker.getCompletionsAtPosition(model.uri.toString(), offset);
    const inScope = new Set(here?.entries.map(({ name }) => name));
    // NaN is offered wherever a value may stand, and not in a string, a comment, a type or a new name.
    if (!inScope.has('NaN') || here?.isMemberCompletion) return { suggestions: [] };

    const modules = modulesFor(model);
    const suggestions: Suggestion[] = [];
    for (const list of EXPORT_LISTS.filter(({ module }) => modules.includes(module))) {
      const { entries }: Completions = await worker.getCompletionsAtPosition(list.filePath, list.content.length);
      for (const { name } of entries.filter(({ name }) => !inScope.has(name))) {
        suggestions.push({
          label: { label: name, description: list.module },
          kind: monaco.languages.CompletionItemKind.Module,
          insertText: name,
          range,
          additionalTextEdits: [importEdit(model, name, list.module)],
          list,
          notebook: model.uri,
        });
      }
    }
    return { suggestions };
  },

  async resolveCompletionItem(item) {
    const { list, notebook, insertText } = item as Suggestion;
    const worker = await (await getTypeScriptWorker())(notebook);
    const details: { documentation?: { text: string }[] } | undefined = await worker.getCompletionEntryDetails(
      list.filePath,
      list.content.length,
      insertText,
    );
    return { ...item, documentation: { value: details?.documentation?.map(({ text }) => text).join('') ?? '' } };
  },
};
