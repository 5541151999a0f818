import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState, type RefObject } from 'react';
import { flushSync } from 'react-dom';
import type { Detail, DetailRequest, Display } from '../../../analysis/display.ts';
import { usePage } from '../context.ts';

/** An element's width: 0 until it is known. While the element is hidden, its last width. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = ref.current!;
    function measure(): void {
      const { width: measured } = element.getBoundingClientRect();
      if (measured === 0) return;
      setWidth(Math.floor(measured));
      // A chart is not drawn again for paper, so `print.css` scales it.
      element.style.setProperty('--drawn-width', String(measured));
    }
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    // The observer's first report comes a frame later, which would leave the first frame without its chart.
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, width];
}

/** Whether an element is on screen or a short scroll from it, or the page is being printed. */
export function useIsNearScreen(ref: RefObject<Element | null>): boolean {
  const [isNear, setNear] = useState(true);
  const [isPrinting, setPrinting] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => setNear(entries.at(-1)!.isIntersecting), {
      rootMargin: '100px',
      // The playground's results scroll in a pane of their own, to which the root's margin does not apply.
      scrollMargin: '100px',
    } as IntersectionObserverInit);
    observer.observe(ref.current!);
    const listening = new AbortController();
    addEventListener('beforeprint', () => flushSync(() => setPrinting(true)), listening);
    addEventListener('afterprint', () => setPrinting(false), listening);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [ref]);
  return isNear || isPrinting;
}

export interface Answered<R extends DetailRequest> {
  request: R;
  /** Absent when the worker could not answer. */
  detail?: Extract<Detail, { kind: R['kind'] }>;
}

/**
 * Asks the worker, and asks again after each new run, so that a zoom or an open element follows the user's edits.
 * The last answer stands until the next arrives. `request` must keep its identity between renders.
 */
export function useDetail<R extends DetailRequest>(display: Display, request: R | undefined): Answered<R> | undefined {
  const page = usePage();
  const ask = useEffectEvent((asked: R) => page.requestDetail(asked));
  const [answered, setAnswered] = useState<Answered<R>>();
  useEffect(() => {
    if (!request) return;
    let isWanted = true;
    const settle = (detail?: Detail): void => {
      const fitting = detail?.kind === request.kind ? (detail as Answered<R>['detail']) : undefined;
      if (isWanted) setAnswered({ request, detail: fitting });
    };
    ask(request).then(settle, () => settle());
    return () => void (isWanted = false);
  }, [display, request]);
  if (!request && answered) setAnswered(undefined);
  return request && answered;
}
