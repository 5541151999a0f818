import { Check, Pin, PinOff, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Display } from '../../../analysis/display.ts';
import { usePage } from '../context.ts';

export function Caption(props: { title: string; detail?: string; children?: ReactNode }): ReactElement {
  return (
    <figcaption className="d-caption">
      <span className="d-heading">
        <strong>{props.title}</strong> <span className="muted">{props.detail}</span>
      </span>
      {props.children}
    </figcaption>
  );
}

/** A pass or a miss, by sign as well as by colour. */
export function Outcome({ passed, children }: { passed: boolean; children: ReactNode }): ReactElement {
  const Icon = passed ? Check : X;
  return (
    <span className="d-outcome" data-passed={passed}>
      <Icon size={14} strokeWidth={2.5} aria-hidden />
      {children}
    </span>
  );
}

/** What the figures and the verdict do not cover. */
export function Notes({ notes }: { notes: readonly string[] }): ReactNode {
  return (
    notes.length > 0 && (
      <p className="d-verdict" data-tone="warn">
        {notes.join(' ')}
      </p>
    )
  );
}

export function PinButton({ display }: { display: Display }): ReactNode {
  const { pinned, pin } = usePage();
  if (!pin) return null;
  const Icon = pinned ? PinOff : Pin;
  return (
    <button
      className="quiet"
      title={pinned ? 'Forget the pinned result' : 'Keep this result, to see what your next edit changes'}
      onClick={() => pin(pinned ? undefined : display)}
    >
      <Icon size={14} aria-hidden />
      {pinned ? 'Unpin' : 'Pin'}
    </button>
  );
}

/** What was pinned at this display's place, if it is of the same kind. */
export function usePinned<D extends Display>(display: D): D | undefined {
  const { pinned } = usePage();
  return pinned?.kind === display.kind ? (pinned as D) : undefined;
}

/** With no `change`, the display is itself the pinned one. */
export function PinNote({ change }: { change?: string }): ReactElement {
  return (
    <p className="d-pin" role="status">
      <Pin size={13} aria-hidden />
      <span>
        {change ? 'Against the pinned run: ' : 'Pinned. Edit the code or move a control to see what changes.'}
        <strong>{change}</strong>
      </span>
    </p>
  );
}
