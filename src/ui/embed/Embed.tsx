import { ChevronDown, ExternalLink } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import { Editor } from '../editor/Editor.tsx';
import { NotebookView } from '../notebook/NotebookView.tsx';
import { type CurrentLink, currentLink, PLAYGROUND } from '../sharing/current-link.ts';
import { offerFiles } from '../sharing/handover.ts';
import { Notices } from '../shell/Notices.tsx';
import { RunButtons, RunStatus } from '../shell/RunControls.tsx';
import { TOUCH, useMedia } from '../shell/use-media.ts';
import { useSourceTools } from '../sources/load.ts';
import { useCaret } from '../state/caret.ts';
import { useNotebook } from '../state/notebook.ts';
import { useText } from '../state/texts.ts';
import './embed.css';
import { OPTIONS } from './host.ts';

/** A real link, with the reader's edits in it, so that it can be copied or opened in any way. */
function OpenInPlayground(): ReactElement | undefined {
  const notebook = useNotebook();
  const [link, setLink] = useState<CurrentLink>();
  useEffect(() => {
    let isLatest = true;
    const show = (made?: CurrentLink): unknown => isLatest && setLink(made);
    currentLink().then(show, () => show(undefined));
    return () => void (isLatest = false);
  }, [notebook]);
  useEffect(offerFiles, []);

  // The playground asks its opener for the files that are too large for the link.
  return (
    link && (
      <a
        className="embed-open"
        href={PLAYGROUND + link.hash}
        target="_blank"
        rel={link.leftOut.length > 0 ? 'opener' : 'noopener'}
      >
        Open in playground <ExternalLink size={13} />
      </a>
    )
  );
}

/** A longer source starts folded, so that the results are in sight. embed.css has the folded height. */
const UNFOLDED_LINES = 20;

function Source(): ReactElement {
  const isPhone = useMedia(TOUCH);
  const tools = useSourceTools();
  const file = useCaret((caret) => caret.file);
  const lines = (useText(file) ?? '').trimEnd().split('\n').length;
  // Each tab is unfolded by itself, so that a click on a chart does not push the chart away with a long file.
  const [opened, setOpened] = useState<{ file?: string }>();
  const wasRevealed = useCaret(({ reveal }) => reveal?.focus === true);
  const folded = lines > UNFOLDED_LINES && !(opened && opened.file === file) && !wasRevealed;
  return (
    <section className="embed-source" aria-label="Source">
      {tools && <tools.SourceTabs />}
      <div className={folded ? 'folded' : undefined} onFocus={() => setOpened({ file })}>
        <Editor upgrade={isPhone ? 'never' : 'on use'} readOnly={OPTIONS.code === 'readonly'} fitContent />
      </div>
      {folded && (
        <button className="unfold" onClick={() => setOpened({ file })}>
          <ChevronDown size={14} /> Show all {lines} lines
        </button>
      )}
    </section>
  );
}

/** The compact view. */
export function Embed(): ReactElement {
  const opening = useNotebook((notebook) => notebook.opening);
  return (
    <main className="embed">
      <Notices />
      {opening > 0 && (
        <>
          <div className="embed-bar">
            <RunButtons />
            <RunStatus />
            <OpenInPlayground />
          </div>
          {OPTIONS.code !== 'hidden' && <Source />}
          <section key={opening} className="embed-results" id="results" aria-label="Results" tabIndex={-1}>
            <NotebookView playground={PLAYGROUND} />
          </section>
        </>
      )}
    </main>
  );
}
