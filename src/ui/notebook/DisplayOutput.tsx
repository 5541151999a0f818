import { memo, type ReactElement, useMemo } from 'react';
import type { DisplayContext } from '../displays/context.ts';
import { DisplayView } from '../displays/DisplayView.tsx';
import { download } from '../files/transfer.ts';
import { useCaret } from '../state/caret.ts';
import { lineWhenRun, revealLineOf, useLineNow } from '../state/lines.ts';
import { useNotebook } from '../state/notebook.ts';
import type { OutputOf } from '../state/outputs.ts';
import { pinOn, useResults } from '../state/results.ts';
import { requestDetail } from '../state/runner.ts';

interface Props {
  output: OutputOf<'display'>;
  stale: boolean;
}

export const DisplayOutput = memo(function DisplayOutput({ output, stale }: Props): ReactElement {
  const { notebook, event, place } = output;
  const { display } = event;
  const isTimeline = display.kind === 'timeline';
  const caretLine = useCaret(({ line }) => (isTimeline ? line : undefined));
  const file = useCaret((caret) => (isTimeline ? caret.file : undefined));
  const line = useNotebook((now) => lineWhenRun(now, notebook, { file, line: caretLine }));
  const activeLine = useMemo(() => (line ? { file, line } : undefined), [file, line]);
  const pinned = useResults(({ pins }) => pins.find(({ on }) => on === output)?.display);

  const context = useMemo(
    (): DisplayContext => ({
      ran: output.notebook,
      requestDetail: (request) => requestDetail(output.run, output.event.id, request),
      revealLine: (where) => revealLineOf(output.notebook, where),
      useLineNow: useLineNow.bind(undefined, output.notebook),
      activeLine,
      download,
      pinned,
      pin: (chosen) => pinOn(output, chosen),
    }),
    [output, activeLine, pinned],
  );
  const turnTo = isTimeline ? () => useResults.setState({ profiled: place }) : undefined;

  return (
    <div onPointerOver={turnTo} onFocus={turnTo}>
      <DisplayView display={display} stale={stale} context={context} />
    </div>
  );
});
