import type { ReactElement } from 'react';
import type { Thrown } from '../../analysis/schema/problems.ts';
import { lineLabel, type SourceLine } from '../../machine/source-line.ts';
import type { EventOf } from '../../notebook/output.ts';
import { revealLine } from '../state/caret.ts';
import { useLineNow } from '../state/lines.ts';
import type { Notebook } from '../state/notebook.ts';
import { blobIn, textIn } from '../state/texts.ts';
import { Message } from './Message.tsx';

type Diagnostic = EventOf<'diagnostic'>['diagnostic'];

/** The notebook that was run, which the line numbers are about. */
interface OfRun {
  ran: Notebook;
}

function LineLink({ ran, ...whenRun }: OfRun & SourceLine): ReactElement {
  const { file } = whenRun;
  const line = useLineNow(ran, whenRun);
  if (file && !blobIn(ran, file)) return <span className="muted">{lineLabel(whenRun)}</span>;
  if (!line) return <span className="muted">on a line {file && `of ${file} `}that is gone</span>;
  return (
    <button className="link" title="Show this line in the source" onClick={() => revealLine(line, true, file)}>
      {lineLabel({ file, line })}
    </button>
  );
}

function Where({
  code,
  file,
  line,
  otherFile,
  otherLine,
  core,
  coreName,
  count,
  ran,
}: OfRun & Partial<Diagnostic>): ReactElement {
  const extent = [
    core !== undefined && `${count ? 'first on ' : ''}${coreName ?? `core ${core}`}`,
    count && `${count.toLocaleString('en')} times`,
  ];
  return (
    <>
      {!!line && <LineLink file={file} line={line} ran={ran} />}{' '}
      {!!otherLine && (otherLine !== line || otherFile !== file) && (
        <LineLink file={otherFile} line={otherLine} ran={ran} />
      )}{' '}
      <span className="muted">{extent.filter(Boolean).join(', ')}</span>{' '}
      {code && (
        <code className="muted" title="This kind of finding has an entry in the manual, under Findings">
          {code}
        </code>
      )}
    </>
  );
}

/** The message, then its line, which saves a look at the editor, and is all there is where an embed hides the code. */
function Words({ code, message, file, line, ran }: OfRun & Partial<Diagnostic> & { message: string }): ReactElement {
  // The compiler quotes the line itself, with a caret that must stay under its column.
  const [words, quoted] = code === 'compile-error' ? message.split(/\n(.*)/s) : [message];
  const excerpt = line && !quoted && textIn(ran, file)?.split('\n', line)[line - 1]?.trim().slice(0, 300);
  return (
    <>
      <p>{words}</p>
      {quoted && (
        <pre className="message-code" role="group" aria-label="What the compiler quotes" tabIndex={0}>
          {quoted}
        </pre>
      )}
      {!!excerpt && <code className="message-code">{excerpt}</code>}
    </>
  );
}

const COMPILE_ERROR = 'Compile error';

export function ErrorMessage({ event, ran, alert = true }: OfRun & { event: Thrown; alert?: boolean }): ReactElement {
  const { name, message, file, line, fault } = event;
  return (
    <Message
      tone="error"
      alert={alert}
      title={fault?.code === 'compile-error' ? COMPILE_ERROR : fault ? `${name} (${fault.check})` : name}
      details={<Where {...fault} file={file} line={line} ran={ran} />}
    >
      <Words code={fault?.code} message={message} file={file} line={line} ran={ran} />
    </Message>
  );
}

export function Finding({ diagnostic, ran }: OfRun & { diagnostic: Diagnostic }): ReactElement {
  const { check, severity, code } = diagnostic;
  const title = code === 'compile-error' ? COMPILE_ERROR : `${check} ${severity}`;
  return (
    <Message tone={severity} title={title} details={<Where {...diagnostic} ran={ran} />}>
      <Words {...diagnostic} ran={ran} />
    </Message>
  );
}
