import { Play, Square } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { failureOf } from '../../analysis/display.ts';
import { plural } from '../../numeric/arguments.ts';
import { useCompilerStatus } from '../compiler/status.ts';
import { lineIn } from '../state/lines.ts';
import { type Notebook, useNotebook } from '../state/notebook.ts';
import { isOutput } from '../state/outputs.ts';
import { type Results, useResults } from '../state/results.ts';
import { run, stop } from '../state/runner.ts';
import { COMMAND_KEY } from './keys.ts';
import './common.css';

export function RunButtons(): ReactElement {
  const running = useResults(({ state }) => state === 'running');

  // Monaco has the same keys as an action of its own, and keeps them from here.
  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
      if (document.querySelector('dialog[open]')) return;
      event.preventDefault();
      run();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  return (
    <>
      <button
        className="primary"
        title={`${COMMAND_KEY}+Enter`}
        aria-keyshortcuts="Control+Enter Meta+Enter"
        onClick={() => run()}
      >
        <Play size={13} fill="currentColor" /> Run
      </button>
      {/* A button that is really disabled would drop the keyboard's focus when the run ends. */}
      <button aria-disabled={!running} onClick={stop}>
        <Square size={11} fill="currentColor" /> Stop
      </button>
    </>
  );
}

const ifAny = (count: number, noun: string): string[] => (count ? [plural(count, noun)] : []);

function findingsOf({ outputs }: Results): string {
  const all = outputs.flat();
  const displays = all.filter(isOutput('display')).map(({ event }) => event.display);
  const missed = displays.filter((display) => display.kind !== 'fuzz' && failureOf(display)).length;
  const fuzzed = displays.flatMap((display) => (display.kind === 'fuzz' ? display.failures : [])).length;
  const found = all.filter(isOutput('diagnostic')).length;
  return [...ifAny(found, 'finding'), ...ifAny(missed, 'missed tolerance'), ...ifAny(fuzzed, 'fuzz failure')].join(
    ', ',
  );
}

function summaryOf({ state, milliseconds = 0, outputs, changed }: Results, now: Notebook): string {
  const edited = 'Edited since the last run';
  if (state === 'done') {
    const time = milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
    return changed ? edited : `Done in ${time}`;
  }
  if (state !== 'error') return { idle: 'Not started', running: 'Running…', stopped: 'Stopped' }[state];
  const error = outputs.flat().find(isOutput('error'));
  const line = error && lineIn(now, error.notebook, error.event);
  const file = error?.event.file?.split('/').at(-1);
  const failure = error
    ? `${error.event.name.slice(0, 40)}${line ? ` on line ${line}${file ? ` of ${file}` : ''}` : ''}`
    : 'Failed';
  if (!changed) return failure;
  return line ? `Edited since ${failure}` : edited;
}

/** The one element with `data-run-state`, which tests and embedders rely on. */
export function RunStatus(): ReactElement {
  const state = useResults((results) => results.state);
  const notebook = useNotebook();
  const summary = useResults((results) => summaryOf(results, notebook));
  const awaited = useCompilerStatus(({ label }) => state === 'running' && label);
  const outdated = useResults((results) => results.changed && results.state !== 'running');
  const findings = useResults((results) => (results.state === 'done' && !results.changed ? findingsOf(results) : ''));
  const hasMessage = useResults(
    ({ state, interruption, outputs }) =>
      state !== 'running' &&
      ((interruption && interruption.cause !== 'stop') ||
        outputs.flat().some(({ event }) => event.type === 'error' || event.type === 'diagnostic')),
  );
  const showMessage = (): void => {
    const message =
      document.querySelector('.notebook .message[role=alert]') ??
      document.querySelector('.message-error, .message-warning');
    message?.scrollIntoView({ block: 'center' });
    message?.querySelector('button')?.focus({ preventScroll: true });
  };

  return (
    <span
      className={findings ? 'run-status has-findings' : 'run-status'}
      role="status"
      data-run-state={state}
      data-outdated={outdated || undefined}
    >
      {findings ? `${summary}, with ${findings}` : awaited || summary}
      {hasMessage && (
        <button className="link" onClick={showMessage}>
          Show
        </button>
      )}
    </span>
  );
}
