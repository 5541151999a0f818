import { Component, lazy, memo, Suspense, type ReactElement, type ReactNode } from 'react';
import type { Display } from '../../analysis/display.ts';
import { CompareView } from './compare/CompareView.tsx';
import { PageContext, type DisplayContext } from './context.ts';
import { TradeoffView } from './tradeoff/TradeoffView.tsx';
import './displays.css';

const ExplainView = lazy(() => import('./explain/ExplainView.tsx'));
const TimelineView = lazy(() => import('./timeline/TimelineView.tsx'));
const FuzzView = lazy(() => import('./fuzz/FuzzView.tsx'));
const ShowView = lazy(() => import('./show/ShowView.tsx'));

const LOADING = (
  <p className="d-hint" aria-busy>
    Loading…
  </p>
);

interface GuardProps {
  display: Display;
  children: ReactNode;
}

interface GuardState {
  display?: Display;
  error?: unknown;
}

/** Notebook code can forge a display that fits the schema and makes no sense. That costs only the one figure. */
class Guard extends Component<GuardProps, GuardState> {
  override state: GuardState = {};

  static getDerivedStateFromError(error: unknown): GuardState {
    return { error };
  }

  static getDerivedStateFromProps({ display }: GuardProps, state: GuardState): GuardState | null {
    return display === state.display ? null : { display, error: undefined };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <p role="alert">This display could not be drawn. {String(error)}</p> : this.props.children;
  }
}

const Body = memo(function Body({ display }: { display: Display }): ReactElement {
  switch (display.kind) {
    case 'compare':
      return <CompareView display={display} />;
    case 'tradeoff':
      return <TradeoffView display={display} />;
    case 'timeline':
      return <TimelineView display={display} />;
    case 'explain':
      return <ExplainView display={display} />;
    case 'show':
      return <ShowView display={display} />;
    case 'fuzz':
      return <FuzzView display={display} />;
  }
});

/** `stale` marks the result of an earlier run. */
export function DisplayView(props: { display: Display; stale: boolean; context: DisplayContext }): ReactElement {
  const { display, stale, context } = props;
  return (
    <PageContext value={context}>
      <figure className="display" data-display={display.kind} data-stale={stale || undefined}>
        <Guard display={display}>
          <Suspense fallback={LOADING}>
            <Body display={display} />
          </Suspense>
        </Guard>
      </figure>
    </PageContext>
  );
}
