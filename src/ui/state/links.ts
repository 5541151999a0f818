// Between links and the notebook store.
import { loadExample } from '../../examples/index.ts';
import type { LinkContent } from '../../notebook/link.ts';
import { type AttachedFile, openNotebook, unpackFiles } from './notebook.ts';

async function fetchExample(id: string): Promise<{ id: string; source: string; files: AttachedFile[] } | undefined> {
  const source = await loadExample(id);
  if (source === undefined) return undefined;
  const isCompiled = /\b(compile|runProgram|loadOperator)\(/.test(source);
  const sources = isCompiled ? await (await import('../../examples/sources.ts')).sourcesOf(id) : [];
  return { id, source, files: sources.map(({ name, text }) => ({ name, blob: new Blob([text]) })) };
}

/** Fetches what a link needs, and returns the step that opens it. `given` are files that came beside the link. */
export async function prepareLink(link: LinkContent, given: readonly AttachedFile[] = []): Promise<() => void> {
  const id = link.example;
  const example =
    id === undefined
      ? undefined
      : await fetchExample(id).catch(() => {
          throw new Error('The example could not be downloaded. Check the connection, and reload the page.');
        });
  const source = link.source ?? example?.source;
  if (source === undefined) throw new Error(`The gallery has no example called “${id!.slice(0, 80)}”.`);

  const { files, leftOut } = unpackFiles(link.files);
  const brought = [...files, ...given];
  const own = example?.files.filter(({ name }) => !brought.some((file) => file.name === name)) ?? [];
  return () => openNotebook({ source, controls: link.controls, files: [...own, ...brought], leftOut, example });
}
