import { create } from 'zustand';

export interface Notice {
  /** A newer notice on the same topic replaces the older. */
  topic: 'opening' | 'files' | 'drafts' | 'unsaved' | 'download' | 'lines';
  tone: 'error' | 'info';
  text: string;
  /** A button beside the text. */
  action?: { label: string; act(): void };
}

/** Messages about the page itself. What a notebook causes appears in its cell instead. */
export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export function dismiss(topic: Notice['topic']): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((notice) => notice.topic !== topic) }));
}

export function dismissAll(): void {
  useNotices.setState({ notices: [] });
}

export function notify(
  topic: Notice['topic'],
  text: string,
  tone: Notice['tone'] = 'error',
  action?: Notice['action'],
): void {
  dismiss(topic);
  useNotices.setState(({ notices }) => ({ notices: [...notices, { topic, tone, text, action }] }));
}

/** For code that is fetched when it is first wanted. */
export function notifyOfFailedDownload(): void {
  notify('opening', 'That part of the page could not be downloaded. Check the connection, and reload.');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}
