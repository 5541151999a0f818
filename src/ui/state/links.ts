// Between links and the notebook store.
import { loadExample } from '../../examples/index.ts';
import type { LinkContent } from '../../notebook/link.ts';
import { type AttachedFile, openNotebook, unpackFiles } from './notebook.ts';

/** Fetches what a link needs, and returns the step that opens it. `given` are files that came beside the link. */
export async function prepareLink(link: LinkContent, given: readonly AttachedFile[] = []): Promise<() => void> {
  const id = link.example;
  const source =
    id === undefined
      ? link.source
      : await loadExample(id).catch(() => {
          throw new Error('The example could not be downloaded. Check the connection, and reload the page.');
        });
  if (source === undefined) throw new Error(`The gallery has no example called “${id!.slice(0, 80)}”.`);

  const { files, leftOut } = unpackFiles(link.files);
  return () =>
    openNotebook({
      source,
      controls: link.controls,
      files: [...files, ...given],
      leftOut,
      example: id === undefined ? undefined : { id, source },
    });
}
