// The only part of this folder that every notebook downloads. The rest is fetched when a source file is attached.
import { create } from 'zustand';
import { useNotebook } from '../state/notebook.ts';
import { notifyOfFailedDownload } from '../state/notices.ts';
import { isSourceFile } from '../state/texts.ts';

type SourceTools = typeof import('./tools.ts');

const useLoaded = create<{ tools?: SourceTools }>(() => ({}));

useNotebook.subscribe(({ files }, before) => {
  if (files === before.files || !files.some(isSourceFile)) return;
  import('./tools.ts').then((tools) => {
    useLoaded.setState({ tools });
    tools.readTexts();
  }, notifyOfFailedDownload);
});

/** Undefined while the notebook has no source file, and until the code has arrived. */
export function useSourceTools(): SourceTools | undefined {
  const hasSources = useNotebook(({ files }) => files.some(isSourceFile));
  return useLoaded(({ tools }) => (hasSources ? tools : undefined));
}
