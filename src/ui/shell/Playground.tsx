import { type ReactElement, useEffect, useRef } from 'react';
import { Editor } from '../editor/Editor.tsx';
import { DropVeil } from '../files/DropVeil.tsx';
import { FilesPanel } from '../files/FilesPanel.tsx';
import { NotebookView } from '../notebook/NotebookView.tsx';
import { useSourceTools } from '../sources/load.ts';
import { useNotebook } from '../state/notebook.ts';
import { useSettled } from '../state/settled.ts';
import { useDraft } from '../storage/autosave.ts';
import { usePreferences } from '../storage/preferences.ts';
import { Notices } from './Notices.tsx';
import { COMMAND_KEY } from './keys.ts';
import { RunStatus } from './RunControls.tsx';
import './shell.css';
import './print.css';
import { Splitter } from './Splitter.tsx';
import { Toolbar } from './Toolbar.tsx';
import { NARROW, TOUCH, useMedia } from './use-media.ts';
import { Welcome } from './Welcome.tsx';

function SourcePane({ narrow }: { narrow: boolean }): ReactElement {
  const settled = useSettled();
  const percent = usePreferences((preferences) => preferences.sourcePercent);
  const touch = useMedia(TOUCH);
  const isOpen = useNotebook(({ opening }) => opening > 0);
  const tools = useSourceTools();
  return (
    <section
      className="source-pane"
      id="source"
      aria-label="Source"
      style={narrow ? undefined : { width: `${percent}%` }}
    >
      {tools && <tools.SourceTabs manages />}
      <Editor upgrade={narrow || touch ? 'never' : settled ? 'now' : 'on use'} fitContent={narrow} readOnly={!isOpen} />
      <FilesPanel />
    </section>
  );
}

function ResultsPane(): ReactElement {
  // A new key for each notebook starts it at its top, with no zoom or selection left over.
  const opening = useNotebook((notebook) => notebook.opening);
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    if (opening < 2) return;
    // On a phone it is the window that scrolls. A link in the old notebook took the focus away with it.
    scrollTo({ top: 0 });
    if (document.activeElement === document.body) pane.current!.focus({ preventScroll: true });
  }, [opening]);
  return (
    <section key={opening} ref={pane} className="results-pane" id="results" aria-label="Results" tabIndex={0}>
      <Welcome />
      <NotebookView />
    </section>
  );
}

export function Playground(): ReactElement {
  const narrow = useMedia(NARROW);
  const isUnsaved = useDraft(({ status }) => status === 'failed');
  return (
    <div className="playground">
      <div className="page-top">
        <Toolbar />
        <Notices />
      </div>
      <main className="workspace">
        {!narrow && <SourcePane narrow={false} />}
        {!narrow && <Splitter />}
        <ResultsPane />
        {narrow && <SourcePane narrow />}
      </main>
      <footer className="status-bar">
        <RunStatus />
        {isUnsaved && <b className="status-unsaved">Not saved</b>}
        <span className="status-hints">
          <span>Simulated devices; times are modelled</span>
          <span>
            <kbd>{COMMAND_KEY}</kbd> <kbd>Enter</kbd> runs
          </span>
          <span>
            <kbd>Esc</kbd> leaves the editor
          </span>
        </span>
        {narrow && (
          <span className="status-jumps">
            <button onClick={() => scrollTo({ top: 0 })}>Top</button>{' '}
            <button onClick={() => document.getElementById('source')!.scrollIntoView()}>Code</button>
          </span>
        )}
      </footer>
      <DropVeil />
    </div>
  );
}
