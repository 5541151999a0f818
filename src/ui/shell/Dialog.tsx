import { X } from 'lucide-react';
import { type ReactElement, type ReactNode, useEffect, useId, useRef } from 'react';
import './dialog.css';
import './field.css';

interface Props {
  title: string;
  className?: string;
  onClose(): void;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is mounted. An element marked `data-first` takes the focus. */
export function Dialog({ title, className, onClose, children }: Props): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();

  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current!.showModal();
    dialog.current!.querySelector<HTMLElement>('[data-first]')?.focus();
    return () => opener?.focus();
  }, []);

  return (
    <dialog
      ref={dialog}
      className={className}
      aria-labelledby={heading}
      onClose={onClose}
      // A press on the backdrop arrives at the dialog itself, which its content otherwise covers.
      onPointerDown={({ target }) => target === dialog.current && onClose()}
    >
      <div className="dialog-head">
        <h2 id={heading}>{title}</h2>
        <button className="quiet" aria-label="Close" onClick={onClose}>
          <X size={16} />
        </button>
      </div>
      <div className="dialog-body">{children}</div>
    </dialog>
  );
}
