import { memo, type ReactElement, type ReactNode } from 'react';
import { formatProgress } from '../../analysis/words.ts';
import { isOutput, type Output, type OutputOf } from '../state/outputs.ts';
import { firstCurrentRun, useResults } from '../state/results.ts';
import { Controls } from './Controls.tsx';
import { DisplayOutput } from './DisplayOutput.tsx';
import { MissingFile, SavedFile } from './FileMessages.tsx';
import { ErrorMessage, Finding } from './Problem.tsx';

function Logs({ lines }: { lines: readonly OutputOf<'log'>[] }): ReactElement {
  return (
    <div className="logs" role="group" aria-label="Console output" tabIndex={0}>
      {lines.map(({ key, event }) => (
        <div key={key} className={`log-${event.level}`}>
          {event.text || ' '}
        </div>
      ))}
    </div>
  );
}

function Progress({ index }: { index: number }): ReactElement | undefined {
  const progress = useResults((results) => (results.progress?.codeCell === index ? results.progress : undefined));
  const isRunning = useResults(({ state }) => state === 'running');
  if (!progress) return undefined;
  const { label, done, total } = progress;
  return (
    <div className="progress">
      {isRunning ? <progress aria-label={label} value={done} max={total} /> : 'Stopped at '}
      {formatProgress(progress)}
    </div>
  );
}

/** Lines logged one after another share a box. Everything else stands alone. */
function blocksOf(outputs: readonly Output[]): Output[][] {
  const blocks: Output[][] = [];
  for (const output of outputs) {
    const last = blocks.at(-1);
    if (output.event.type === 'log' && last?.[0].event.type === 'log') last.push(output);
    else if (output.event.type !== 'control') blocks.push([output]);
  }
  return blocks;
}

function contentOf(block: readonly Output[], stale: boolean): ReactNode {
  const [first] = block;
  if (isOutput('display')(first)) return <DisplayOutput output={first} stale={stale} />;
  const { event, notebook } = first;
  switch (event.type) {
    case 'log':
      return <Logs lines={block.filter(isOutput('log'))} />;
    case 'error':
      return <ErrorMessage event={event} ran={notebook} />;
    case 'diagnostic':
      return <Finding diagnostic={event.diagnostic} ran={notebook} />;
    case 'saved':
      return <SavedFile name={event.name} bytes={event.bytes} tensor={event.tensor} />;
    case 'missing-file':
      return <MissingFile name={event.name} />;
  }
}

interface Props {
  /** Among the code cells. */
  index: number;
  hasFirstControls: boolean;
}

/** What one code cell has put out: its controls, then the rest in order. */
export const CodeCell = memo(function CodeCell({ index, hasFirstControls }: Props): ReactElement {
  const outputs = useResults((results) => results.outputs[index]) ?? [];
  const currentRun = useResults(firstCurrentRun);
  const controls = outputs.filter(isOutput('control')).map(({ event }) => event);

  return (
    <div className="cell" data-cell={index}>
      {controls.length > 0 && <Controls events={controls} first={hasFirstControls} />}
      <Progress index={index} />
      {blocksOf(outputs).map((block) => {
        const stale = block[0].run < currentRun;
        return (
          <div key={block[0].key} className="output" data-stale={stale || undefined}>
            {contentOf(block, stale)}
            {/* It comes last, since Chromium restyles all that follows an inserted element. */}
            {stale && !isOutput('missing-file')(block[0]) && (
              <span className="stale-tag">Stale: from an earlier run</span>
            )}
          </div>
        );
      })}
    </div>
  );
});
