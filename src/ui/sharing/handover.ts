// "Open in playground" is a link, and a link carries only small files. The playground that it opens asks the embed for
// the rest. Both are pages of one origin, and neither listens to any other.
import * as v from 'valibot';
import { attachFile, missingFiles, useNotebook } from '../state/notebook.ts';

const WANTED = 'kernelscope:files-wanted';

const Offer = v.object({
  type: v.literal('kernelscope:files'),
  files: v.array(v.object({ name: v.string(), blob: v.blob() })),
});

/** The embed's side. Returns the function that ends it. */
export function offerFiles(): () => void {
  const answer = ({ origin, data, source }: MessageEvent): void => {
    if (origin !== location.origin || data !== WANTED) return;
    const offer: v.InferOutput<typeof Offer> = { type: 'kernelscope:files', files: [...useNotebook.getState().files] };
    source?.postMessage(offer, { targetOrigin: origin });
  };
  addEventListener('message', answer);
  return () => removeEventListener('message', answer);
}

/** The playground's side. If no answer comes, the reader is asked for the files as after any link. */
export function askOpenerForFiles(): void {
  const { opening } = useNotebook.getState();
  const embed: Window | null = window.opener;
  if (!embed || missingFiles(useNotebook.getState()).length === 0) return;

  addEventListener('message', ({ origin, data, source }) => {
    const notebook = useNotebook.getState();
    if (origin !== location.origin || source !== embed || notebook.opening !== opening || !v.is(Offer, data)) return;
    const wanted = missingFiles(notebook).map(({ name }) => name);
    for (const file of data.files) if (wanted.includes(file.name)) attachFile(file);
  });
  embed.postMessage(WANTED, location.origin);
}
