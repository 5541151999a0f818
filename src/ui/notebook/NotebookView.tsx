import { type ReactElement, useDeferredValue, useMemo } from 'react';
import { type Cell, splitCells } from '../../notebook/cells.ts';
import { useCompilerStatus } from '../compiler/status.ts';
import { useNotebook } from '../state/notebook.ts';
import { isOutput } from '../state/outputs.ts';
import { useResults } from '../state/results.ts';
import { CodeCell } from './CodeCell.tsx';
import { Interrupted } from './Interrupted.tsx';
import { LeftOutFiles } from './LeftOutFiles.tsx';
import { LoosePins } from './LoosePins.tsx';
import './notebook.css';
import { Prose } from './Prose.tsx';

const countCode = (cells: readonly Cell[]): number => cells.filter((cell) => cell.kind === 'code').length;

/** Prose follows the typing, as long as the results of the last run still have their cells to stand in. */
function useCells(): readonly Cell[] {
  const source = useDeferredValue(useNotebook((notebook) => notebook.source));
  const ranSource = useResults((results) => results.source);
  const ranCells = useResults((results) => results.cells);
  return useMemo(() => {
    const typed = source === ranSource ? ranCells : splitCells(source);
    return countCode(typed) === countCode(ranCells) ? typed : ranCells;
  }, [source, ranSource, ranCells]);
}

/** The rendered notebook. `playground` is as in `renderMarkdown`. */
export function NotebookView({ playground }: { playground?: string }): ReactElement {
  const cells = useCells();
  const compilerPanel = useCompilerStatus(({ panel }) => panel);
  const outputCells = useResults(({ outputs }) => outputs.length);
  const firstControls = useResults(({ outputs }) => outputs.findIndex((cell) => cell.some(isOutput('control'))));
  const showsNothing = useResults(
    ({ state, outputs }) => state === 'done' && outputs.every((cell) => cell.length === 0),
  );

  const codeCell = (index: number): ReactElement => (
    <CodeCell key={`code ${index}`} index={index} hasFirstControls={index === firstControls} />
  );
  const children: ReactElement[] = [];
  let code = 0;
  for (const { kind, text } of cells) {
    if (kind === 'code') children.push(codeCell(code++));
    else children.push(<Prose key={`prose ${children.length - code}`} text={text} playground={playground} />);
  }
  // After a failed run, the results of cells that were deleted are still on show.
  while (code < outputCells) children.push(codeCell(code++));

  return (
    <div className="notebook">
      <Interrupted />
      {compilerPanel}
      <LeftOutFiles />
      {children}
      <LoosePins />
      {showsNothing && (
        <p className="notebook-empty">
          Nothing to show yet. Results come from <code>compare</code>, <code>tradeoff</code>, <code>timeline</code>,{' '}
          <code>show</code> and <code>console.log</code>.
        </p>
      )}
    </div>
  );
}
