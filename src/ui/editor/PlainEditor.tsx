import {
  type CSSProperties,
  type ReactElement,
  type Ref,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
} from 'react';
import { useSourceTools } from '../sources/load.ts';
import { moveCaret, useCaret } from '../state/caret.ts';
import { editSource } from '../state/notebook.ts';
import { useText } from '../state/texts.ts';
import { highlight } from './highlight.tsx';
import { useLineMarks, useLineShares } from './marks.ts';

/** Both count from 1. Offsets would not do: a text area drops the CR of a CRLF, and Monaco keeps it. */
interface Position {
  lineNumber: number;
  column: number;
}

export interface Place {
  /** The selection runs from its anchor to the caret. */
  anchor: Position;
  caret: Position;
  scrollTop: number;
  scrollLeft: number;
  focused: boolean;
}

export interface PlainEditorHandle {
  /** Whether replacing the editor would cut something short: composed input, such as Chinese, or a drag. */
  isBusy(): boolean;
  place(): Place;
}

interface Props {
  /** The source file to show. Absent for the notebook. */
  file?: string;
  readOnly: boolean;
  /** The user has clicked or typed in it. */
  onUse(): void;
  ref: Ref<PlainEditorHandle>;
}

/** An input method's user goes straight on to the next word, which a change of focus would break off. */
const PAUSE_BETWEEN_WORDS_MS = 1000;

function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split('\n');
  return { lineNumber: lines.length, column: lines.at(-1)!.length + 1 };
}

const atLine = (line: number, more?: object): CSSProperties => ({ '--line': line, ...more }) as CSSProperties;

/** A text area over coloured text: the editor on phones, and everywhere else until Monaco has arrived. */
export function PlainEditor({ file, readOnly, onUse, ref }: Props): ReactElement {
  const tools = useSourceTools();
  const text = useText(file);
  const source = text ?? '';
  const edit = (edited: string): void => (file === undefined ? editSource(edited) : tools?.editFile(file, edited));
  const reveal = useCaret((caret) => caret.reveal);
  const marks = useLineMarks(file);
  const shares = useLineShares(file);
  const scroller = useRef<HTMLDivElement>(null);
  const area = useRef<HTMLTextAreaElement>(null);
  const revealed = useRef<HTMLDivElement>(null);
  /** The time, by `performance.now`, until which an input method counts as in use. */
  const composingUntil = useRef(0);

  useImperativeHandle(ref, () => ({
    isBusy: () => performance.now() < composingUntil.current || area.current!.matches(':active'),
    place() {
      const { value, selectionStart, selectionEnd, selectionDirection } = area.current!;
      const ends = [positionAt(value, selectionStart), positionAt(value, selectionEnd)];
      const [anchor, caret] = selectionDirection === 'backward' ? ends.reverse() : ends;
      const { scrollTop, scrollLeft } = scroller.current!;
      return { anchor, caret, scrollTop, scrollLeft, focused: document.activeElement === area.current };
    },
  }));

  useLayoutEffect(() => tools?.keepScroll(scroller.current!, file), [tools, file]);

  useEffect(() => {
    if (!reveal) return;
    // A tap on a chart must not carry a reader off to the source, where that is elsewhere on the page.
    const { scrollHeight, clientHeight } = scroller.current!;
    if (reveal.focus || scrollHeight > clientHeight)
      revealed.current!.scrollIntoView({ block: 'center', inline: 'start' });
    if (!reveal.focus) return;
    const offset = area.current!.value.split('\n', reveal.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
    area.current!.setSelectionRange(offset, offset);
    area.current!.focus({ preventScroll: true });
  }, [reveal]);

  const colour = file === undefined ? highlight : tools?.highlightCpp;
  const coloured = useMemo(() => colour?.(source), [colour, source]);
  const numbers = useMemo(() => source.split('\n').map((_, index) => index + 1), [source]);

  return (
    <div className="plain-editor" ref={scroller}>
      <div className="plain-sheet">
        <div aria-hidden="true" className="plain-gutter">
          {numbers.join('\n')}
          {shares.map(({ line, percent, description }) => (
            <div key={line} className="line-share" style={atLine(line, { '--share': percent })} title={description} />
          ))}
        </div>
        {marks.map(({ line, severity }, index) => (
          <div key={index} className={`plain-line line-${severity}`} style={atLine(line)} />
        ))}
        {reveal && <div ref={revealed} className="plain-line line-revealed" style={atLine(reveal.line)} />}
        <div className="plain-text">
          <pre aria-hidden="true">
            {coloured}
            {'\n'}
          </pre>
          <textarea
            ref={area}
            aria-label={file === undefined ? 'Notebook source' : `Source of ${file}`}
            value={source}
            readOnly={readOnly || text === undefined}
            wrap="off"
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            autoComplete="off"
            onChange={({ target }) => {
              tools?.rememberEdit(file, source);
              edit(target.value);
              onUse();
            }}
            onKeyDown={(event) => tools?.undoByKey(event, file, edit)}
            onClick={onUse}
            onSelect={({ currentTarget: { value, selectionStart } }) =>
              moveCaret(positionAt(value, selectionStart).lineNumber)
            }
            onCompositionStart={() => (composingUntil.current = Infinity)}
            onCompositionEnd={() => (composingUntil.current = performance.now() + PAUSE_BETWEEN_WORDS_MS)}
          />
        </div>
      </div>
    </div>
  );
}
