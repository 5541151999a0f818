import { type ReactElement, useEffect, useId, useState } from 'react';
import { isSource } from '../../compiler/paths.ts';
import { formatBytes, LIMITS } from '../../limits.ts';
import type { FileNote } from '../../notebook/contents.ts';
import { embedCode, type EmbedOptions, linkUrl, markdownLink } from '../../notebook/share.ts';
import { plural } from '../../numeric/arguments.ts';
import { Dialog } from '../shell/Dialog.tsx';
import { titleOf, useNotebook } from '../state/notebook.ts';
import { messageOf } from '../state/notices.ts';
import { CopyField } from './CopyField.tsx';
import { type CurrentLink, currentLink, PLAYGROUND } from './current-link.ts';
import './sharing.css';

/** Where some chat programs cut a message. */
const CHAT_CHARACTERS = 2000;

function Choice<Value extends string>(props: {
  label: string;
  value: Value;
  names: Record<Value, string>;
  onChange: (value: NoInfer<Value>) => void;
}): ReactElement {
  const id = useId();
  return (
    <span>
      <label htmlFor={id}>{props.label}</label>
      <select id={id} value={props.value} onChange={({ target }) => props.onChange(target.value as Value)}>
        {Object.entries<string>(props.names).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </span>
  );
}

const listOfFiles = (files: readonly FileNote[]): string =>
  files.map(({ name, size }) => `${name} (${formatBytes(size)})`).join(', ');

function Forms({ hash, carried, leftOut }: CurrentLink): ReactElement {
  const data = carried.filter(({ name }) => !isSource(name));
  const sources = carried.length - data.length;
  const title = titleOf(useNotebook.getState().source);
  const [code, setCode] = useState<Required<EmbedOptions>['code']>('editable');
  const [theme, setTheme] = useState<Required<EmbedOptions>['theme']>('auto');
  const url = linkUrl(PLAYGROUND, hash);
  const options = { title, code: code === 'editable' ? undefined : code, theme: theme === 'auto' ? undefined : theme };

  return (
    <>
      <p className="muted">
        The link holds the source{sources > 0 && `, ${plural(sources, 'source file')}`} and the controls
        {data.length > 0 && (
          <>
            , and the whole of <b>{listOfFiles(data)}</b>
          </>
        )}
        . Nothing is uploaded.
      </p>
      {leftOut.length > 0 && (
        <p className="callout">
          Too large for the link: <b>{listOfFiles(leftOut)}</b>. A link carries up to{' '}
          {formatBytes(LIMITS.linkFileBytes)} of data files. Send the rest separately: whoever opens the link is asked
          for each by name. Or send the file from Download, which holds everything attached.
        </p>
      )}
      <CopyField label="Link" text={url} first>
        {url.length.toLocaleString('en')} characters.
        {url.length > CHAT_CHARACTERS &&
          ' Some chat programs cut messages at 2,000. If yours does, send the file from Download.'}
        {/^(localhost|127\.|\[::1\])/.test(location.hostname) &&
          ' It names this computer: others need Kernelscope running at the same address.'}
      </CopyField>
      <CopyField label="Markdown" text={markdownLink(title, url)} />
      <CopyField label="Embed" text={embedCode(PLAYGROUND, hash, options)}>
        <span className="embed-options">
          <Choice
            label="Code"
            value={code}
            names={{ editable: 'Editable', readonly: 'Read-only', hidden: 'Hidden' }}
            onChange={setCode}
          />
          <Choice
            label="Theme"
            value={theme}
            names={{ auto: 'The reader’s', light: 'Light', dark: 'Dark' }}
            onChange={setTheme}
          />
        </span>
      </CopyField>
    </>
  );
}

export function ShareDialog({ onClose }: { onClose(): void }): ReactElement | undefined {
  const [link, setLink] = useState<CurrentLink | { fault: string }>();
  useEffect(() => {
    currentLink().then(setLink, (error: unknown) => setLink({ fault: messageOf(error) }));
  }, []);

  return (
    link && (
      <Dialog title="Share this notebook" onClose={onClose}>
        {'fault' in link ? (
          <p className="callout" role="alert">
            {link.fault}
          </p>
        ) : (
          <Forms {...link} />
        )}
      </Dialog>
    )
  );
}
