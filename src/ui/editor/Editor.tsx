import { type ReactElement, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useSourceTools } from '../sources/load.ts';
import { useCaret } from '../state/caret.ts';
import './editor.css';
import { PlainEditor, type PlainEditorHandle } from './PlainEditor.tsx';

interface Props {
  /** When Monaco replaces the plain editor: at once, when the user starts to edit, or not at all. */
  upgrade: 'now' | 'on use' | 'never';
  readOnly?: boolean;
  /** Grow with the text instead of filling the pane. */
  fitContent?: boolean;
}

/** The open tab's text. It can be edited from the first moment, and stays editable if Monaco cannot be fetched. */
export function Editor({ upgrade, readOnly = false, fitContent = false }: Props): ReactElement {
  const plain = useRef<PlainEditorHandle>(null);
  const [used, setUsed] = useState(false);
  const [monaco, setMonaco] = useState<ReactElement>();
  const file = useCaret((caret) => caret.file);
  const asPanel = useSourceTools() && { role: 'tabpanel', 'aria-label': file ?? 'Notebook' };
  const wanted = !readOnly && (upgrade === 'now' || (upgrade === 'on use' && used));

  useEffect(() => {
    if (!wanted) return;
    import('./MonacoEditor.tsx')
      .then(async ({ MonacoEditor, grammarLoaded }) => {
        await grammarLoaded;
        while (plain.current?.isBusy()) await new Promise((resolve) => setTimeout(resolve, 100));
        // The place is read and Monaco is mounted in one task, so that no key can move the caret between the two.
        const place = plain.current?.place();
        if (place) flushSync(() => setMonaco(<MonacoEditor fitContent={fitContent} place={place} />));
      })
      .catch(console.warn);
  }, [wanted, fitContent]);

  return (
    <div id="editor" className={fitContent ? 'editor editor-fit' : 'editor'} {...asPanel}>
      {monaco ?? <PlainEditor key={file} file={file} ref={plain} readOnly={readOnly} onUse={() => setUsed(true)} />}
    </div>
  );
}
