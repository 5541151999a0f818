import { Check, Copy } from 'lucide-react';
import { type ReactElement, type ReactNode, useId, useRef, useState } from 'react';
import { COMMAND_KEY } from '../shell/keys.ts';
import '../shell/field.css';

interface FieldProps {
  label: string;
  text: string;
  first?: boolean;
  children?: ReactNode;
}

/** Text to copy. It can also be selected, since a browser may refuse the clipboard. */
export function CopyField({ label, text, first, children }: FieldProps): ReactElement {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [attempt, setAttempt] = useState<{ text: string; copied: boolean }>();
  const copied = attempt?.text === text ? attempt.copied : undefined;

  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setAttempt({ text, copied: true });
    } catch {
      input.current?.select();
      setAttempt({ text, copied: false });
    }
  };

  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input id={id} ref={input} readOnly value={text} onFocus={({ target }) => target.select()} />
      <button
        className={first ? 'primary' : undefined}
        data-first={first}
        aria-describedby={id}
        aria-live="polite"
        onClick={copy}
      >
        {copied ? <Check size={14} /> : <Copy size={14} />} {copied ? 'Copied' : 'Copy'}
      </button>
      {copied === false && (
        <small role="status">The browser refused the clipboard. The text is selected: press {COMMAND_KEY}+C.</small>
      )}
      {children && <small>{children}</small>}
    </div>
  );
}
