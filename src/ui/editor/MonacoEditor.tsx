import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { useSourceTools } from '../sources/load.ts';
import { moveCaret, useCaret } from '../state/caret.ts';
import { editSource, useNotebook } from '../state/notebook.ts';
import { run } from '../state/runner.ts';
import { useText } from '../state/texts.ts';
import {
  cellDecorations,
  markDecorations,
  replaceText,
  revealDecoration,
  setRunMarkers,
  shareDecorations,
} from './decorations.ts';
import { useLineMarks, useLineShares } from './marks.ts';
import { monaco } from './monaco.ts';
import type { Place } from './PlainEditor.tsx';
import { editorLabel, followTabs, PLAIN_BRACKETS } from './tab-models.ts';

export { grammarLoaded } from './monaco.ts';

type Editor = monaco.editor.IStandaloneCodeEditor;

export interface MonacoEditorProps {
  /** Grow with the text, as an embed does, where the playground fills its pane. */
  fitContent: boolean;
  /** Where the user was in the plain editor that this one replaces. */
  place: Place;
}

const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  ariaLabel: editorLabel(),
  automaticLayout: true,
  // The size, line height, padding and gutter match editor.css, so nothing moves when Monaco takes over.
  fontFamily: getComputedStyle(document.documentElement).getPropertyValue('--font-mono'),
  fontSize: 13,
  lineHeight: 20,
  padding: { top: 12, bottom: 12 },
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 40,
  wrappingIndent: 'indent',
  folding: false,
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 10 },
  fixedOverflowWidgets: true,
  // Dropped files are attached, and Chinese punctuation in comments is no mistake.
  dropIntoEditor: { enabled: false },
  unicodeHighlight: { ambiguousCharacters: false },
  // A textarea is what input methods, screen readers and password managers know best.
  editContext: false,
};

/** Monaco owns the text: the store hears of each edit and never writes it back, which would double composed input. */
function followSource(editor: Editor, model: monaco.editor.ITextModel): () => void {
  let cells = model.deltaDecorations([], cellDecorations(model));
  let known = useNotebook.getState().source;
  let applying = false;
  model.onDidChangeContent(() => {
    cells = model.deltaDecorations(cells, cellDecorations(model));
    if (!applying) editSource((known = model.getValue(monaco.editor.EndOfLinePreference.LF)));
  });
  return useNotebook.subscribe(({ source, opening }, before) => {
    if (source === known && opening === before.opening) return;
    known = source;
    applying = true;
    if (opening === before.opening) replaceText(model, source);
    else {
      model.setValue(source);
      editor.setScrollTop(0);
    }
    applying = false;
  });
}

function followCaret(editor: Editor): () => void {
  const revealed = editor.createDecorationsCollection();
  editor.onDidFocusEditorText(() => moveCaret(editor.getPosition()?.lineNumber));
  editor.onDidChangeCursorPosition(({ position }) => {
    revealed.clear();
    if (editor.hasTextFocus()) moveCaret(position.lineNumber);
  });
  return useCaret.subscribe(({ reveal }, before) => {
    if (!reveal || reveal === before.reveal) return;
    const lineNumber = Math.min(reveal.line, editor.getModel()!.getLineCount());
    editor.setPosition({ lineNumber, column: editor.getModel()!.getLineFirstNonWhitespaceColumn(lineNumber) || 1 });
    editor.revealLineInCenterIfOutsideViewport(lineNumber);
    revealed.set([revealDecoration(lineNumber)]);
    if (reveal.focus) editor.focus();
  });
}

function addKeys(editor: Editor): void {
  const { KeyCode, KeyMod } = monaco;
  editor.addAction({
    id: 'run',
    label: 'Run Notebook',
    keybindings: [KeyMod.CtrlCmd | KeyCode.Enter],
    run: () => run(),
  });
  // Tab indents, so the keyboard needs another way out. Escape closes whatever is open first.
  editor.addAction({
    id: 'leave',
    label: 'Go to Results',
    keybindings: [KeyCode.Escape],
    keybindingContext:
      'editorTextFocus && !suggestWidgetVisible && !parameterHintsVisible && !findWidgetVisible && !inSnippetMode' +
      ' && !markersNavigationVisible && !editorHasSelection && !editorHasMultipleSelections',
    run: () => document.getElementById('results')?.focus({ preventScroll: true }),
  });
}

/** Tab indents only once the user has begun to work in the editor. Until then it passes through, in either direction. */
function letTabPass(editor: Editor): void {
  const pass = (tabFocusMode: boolean): void => editor.updateOptions({ tabFocusMode });
  pass(true);
  editor.onDidBlurEditorWidget(() => pass(true));
  editor.onMouseUp(() => pass(!editor.hasTextFocus()));
  editor.onKeyDown(({ keyCode }) => {
    if (keyCode !== monaco.KeyCode.Tab && keyCode !== monaco.KeyCode.Shift) pass(false);
  });
}

export function MonacoEditor({ fitContent, place }: MonacoEditorProps): ReactElement {
  const container = useRef<HTMLDivElement>(null);
  const current = useRef<Editor>(null);
  const tools = useSourceTools();
  const editFile = useEffectEvent((file: string, text: string) => tools?.editFile(file, text));

  useLayoutEffect(() => {
    const element = container.current!;
    const model = monaco.editor.createModel(
      useNotebook.getState().source,
      'typescript',
      monaco.Uri.file('notebook.ts'),
    );
    model.updateOptions({ tabSize: 2, ...PLAIN_BRACKETS });
    // An embed takes over at a click, and wrapping would move the text from under the pointer.
    const wordWrap = fitContent ? 'off' : 'on';
    const editor = (current.current = monaco.editor.create(element, { ...OPTIONS, model, wordWrap }));
    // The order matters: a line can be revealed only once its tab's model is in the editor.
    const stops = [followSource(editor, model), followTabs(editor, model, editFile), followCaret(editor)];
    addKeys(editor);
    letTabPass(editor);
    if (fitContent) {
      const fit = (): void => element.style.setProperty('height', `${editor.getContentHeight()}px`);
      editor.onDidContentSizeChange(fit);
      fit();
      editor.layout();
    }

    if (place.focused) {
      editor.setSelection(monaco.Selection.fromPositions(place.anchor, place.caret));
      editor.focus();
    }
    editor.setScrollPosition(place);
    return () => {
      stops.forEach((stop) => stop());
      editor.dispose();
      model.dispose();
    };
  }, [fitContent, place]);

  // The editor drops its decorations with each change of model, and a file gets its model once it has been read.
  const file = useCaret((caret) => caret.file);
  const isRead = useText(file) !== undefined;
  const marks = useLineMarks(file);
  useEffect(() => {
    setRunMarkers(current.current!.getModel()!, marks);
    const decorations = current.current!.createDecorationsCollection(markDecorations(marks));
    return () => decorations.clear();
  }, [marks, isRead]);

  const shares = useLineShares(file);
  useEffect(() => {
    const decorations = current.current!.createDecorationsCollection(shareDecorations(shares));
    return () => decorations.clear();
  }, [shares, isRead]);

  return <div className="monaco-host" ref={container} />;
}
