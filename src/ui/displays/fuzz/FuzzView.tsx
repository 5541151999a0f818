import { useState, type ReactElement } from 'react';
import { scopeOf, unfinishedText } from '../../../analysis/fuzz/text.ts';
import type { FuzzDisplay } from '../../../analysis/schema/fuzz.ts';
import { Caption, Notes, Outcome } from '../parts/Caption.tsx';
import { Choice } from '../parts/Choice.tsx';
import { Swatch } from '../parts/Tip.tsx';
import { CaseMap } from './CaseMap.tsx';
import { ChoiceTallies } from './ChoiceTallies.tsx';
import { FailurePanel } from './FailurePanel.tsx';
import { failureColour } from './marks.ts';
import './fuzz.css';

function Failures({ display }: { display: FuzzDisplay }): ReactElement {
  const [chosen, choose] = useState('0');
  const { failures } = display;
  const open = Math.min(Number(chosen), failures.length - 1);
  const options = failures.map(({ label }, n) => ({
    value: String(n),
    text: (
      <>
        <Swatch colour={failureColour(n)} />
        Failure {n + 1} <small>{label}</small>
      </>
    ),
  }));
  return (
    <div className="d-section">
      {failures.length > 1 && (
        <Choice
          className="d-tabs d-fuzz-tabs"
          label="Failures"
          options={options}
          value={String(open)}
          onChange={choose}
        />
      )}
      <FailurePanel key={open} failure={failures[open]} index={open} isDraft={display.isDraft} />
    </div>
  );
}

export default function FuzzView({ display }: { display: FuzzDisplay }): ReactElement {
  const { title, isDraft, verdict, tolerance, notes, parameters, failures } = display;
  const passed = failures.length === 0;
  return (
    <>
      <Caption title={title ?? 'Fuzz'} detail={scopeOf(display)}>
        {isDraft ? (
          <span className="d-tag">{unfinishedText(display)}</span>
        ) : (
          !passed && <Outcome passed={false}>Failed</Outcome>
        )}
      </Caption>
      <p className="d-verdict" data-tone={passed ? (isDraft ? undefined : 'good') : 'bad'}>
        <strong>{verdict}</strong> {tolerance && <span className="muted">Outputs were held to {tolerance}.</span>}
      </p>
      <Notes notes={notes} />
      {parameters.some(({ choices }) => !choices) && <CaseMap display={display} />}
      <ChoiceTallies display={display} />
      {!passed && <Failures display={display} />}
    </>
  );
}
