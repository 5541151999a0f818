import { CircleAlert, Info, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { dismiss, useNotices } from '../state/notices.ts';

export function Notices(): ReactElement {
  const notices = useNotices((state) => state.notices);
  return (
    <>
      {notices.map(({ topic, tone, text, action }) => (
        <div key={topic} className={`notice notice-${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
          {tone === 'error' ? <CircleAlert size={16} /> : <Info size={16} />}
          <p>
            {text}
            {action && (
              <>
                {' '}
                <button className="link" onClick={action.act}>
                  {action.label}
                </button>
              </>
            )}
          </p>
          <button className="quiet" aria-label="Dismiss" onClick={() => dismiss(topic)}>
            <X size={14} />
          </button>
        </div>
      ))}
    </>
  );
}
