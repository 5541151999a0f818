import { Pin } from 'lucide-react';
import type { ReactElement } from 'react';
import { dropPin, useResults } from '../state/results.ts';
import { Message } from './Message.tsx';

/** Names the pins whose display the last whole run did not make. */
export function LoosePins(): ReactElement[] {
  const pins = useResults((results) => results.pins);
  return pins
    .filter(({ on, wasAbsent }) => wasAbsent && !on)
    .map((pin, index) => {
      const { title, kind } = pin.display;
      return (
        <Message
          key={index}
          tone="info"
          icon={Pin}
          title={`The pinned ${title ? `“${title}”` : kind} was not found in this run`}
          actions={<button onClick={() => dropPin(pin)}>Forget it</button>}
        >
          <p>The pin is kept, and comes back with the call that made it.</p>
        </Message>
      );
    });
}
