import { CircleAlert, List, Plus, TriangleAlert } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useEffect, useMemo, useRef, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { type LineMark, useAllLineMarks } from '../editor/marks.ts';
import { showFile, useCaret } from '../state/caret.ts';
import { useNotebook } from '../state/notebook.ts';
import { isSourceFile } from '../state/texts.ts';
import { FileBar } from './FileBar.tsx';
import { shortNames } from './labels.ts';
import { NameDialog } from './NameDialog.tsx';
import './tabs.css';

/** With more files than this the tabs are likely to scroll, so a list of them all stands beside them. */
const FEW_FILES = 2;

const collator = new Intl.Collator('en', { numeric: true });
/** `add.cpp` comes before `add_tiling.h`, and `part2.h` before `part10.h`. */
const byName = (a: string, b: string): number => collator.compare(a.replaceAll('.', ' '), b.replaceAll('.', ' '));

function Trouble({ marks }: { marks: readonly LineMark[] }): ReactElement | undefined {
  if (marks.length === 0) return undefined;
  const hasError = marks.some(({ severity }) => severity === 'error');
  const [Icon, kind] = hasError ? [CircleAlert, 'errors'] : [TriangleAlert, 'warnings'];
  return <Icon size={13} className={`tab-${kind}`} role="img" aria-label={`has ${kind}`} />;
}

function FileList({ names, open }: { names: readonly string[]; open?: string }): ReactElement {
  return (
    <span className="source-list" title="Go to a file">
      <List size={15} />
      <select
        aria-label="Go to a file"
        value={open ?? ''}
        onChange={({ target }) => showFile(target.value || undefined)}
      >
        <option value="">Notebook</option>
        {names.map((name) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </select>
    </span>
  );
}

/** The notebook's tab, then one for each source file. With `manages`, files can be added, renamed and removed. */
export function SourceTabs({ manages = false }: { manages?: boolean }): ReactElement {
  const attached = useNotebook(useShallow(({ files }) => files.filter(isSourceFile).map(({ name }) => name)));
  const names = useMemo(() => attached.toSorted(byName), [attached]);
  const labels = useMemo(() => ['Notebook', ...shortNames(names)], [names]);
  const open = useCaret(({ file }) => file);
  const openFile = useNotebook(({ files }) => files.find(({ name }) => name === open));
  const marks = useAllLineMarks();
  const [isAdding, setAdding] = useState(false);
  const list = useRef<HTMLDivElement>(null);

  const tabs = [undefined, ...names];
  const at = tabs.indexOf(open);
  const tabAt = (index: number): HTMLElement | undefined => list.current!.querySelectorAll('button')[index];

  // scrollIntoView would also scroll the page, and the page around an embed.
  useEffect(() => {
    const [strip, tab] = [list.current!, tabAt(at)];
    if (!tab || at === 0) return;
    const covered = tabAt(0)!.offsetWidth;
    const atLeast = tab.offsetLeft + tab.offsetWidth - strip.clientWidth;
    strip.scrollLeft = Math.min(Math.max(strip.scrollLeft, atLeast), tab.offsetLeft - covered);
  }, [at]);

  function move(event: KeyboardEvent): void {
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const index = (to + tabs.length) % tabs.length;
    showFile(tabs[index]);
    tabAt(index)!.focus({ preventScroll: true });
  }

  return (
    <>
      <div className="source-tabs">
        <div ref={list} role="tablist" aria-label="Source files" onKeyDown={move}>
          {tabs.map((name, index) => (
            <button
              key={name ?? ''}
              role="tab"
              aria-selected={index === at}
              aria-controls="editor"
              tabIndex={index === at ? 0 : -1}
              title={name}
              onClick={() => showFile(name)}
            >
              <span>{labels[index]}</span>
              <Trouble marks={marks.filter(({ file }) => file === name)} />
            </button>
          ))}
        </div>
        {names.length > FEW_FILES && <FileList names={names} open={open} />}
        {manages && (
          <button
            className="quiet"
            aria-label="New source file"
            title="New source file"
            onClick={() => setAdding(true)}
          >
            <Plus size={15} />
          </button>
        )}
      </div>
      {manages && openFile && <FileBar file={openFile} onRemoved={() => tabAt(0)!.focus()} />}
      {isAdding && <NameDialog onClose={() => setAdding(false)} />}
    </>
  );
}
