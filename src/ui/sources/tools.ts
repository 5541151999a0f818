// What the page needs once a notebook has source files. `load.ts` fetches it.
export { editFile } from './edit.ts';
export { highlightCpp } from './highlight.tsx';
export { keepScroll, rememberEdit, undoByKey } from './plain-history.ts';
export { readTexts } from './read.ts';
export { SourceTabs } from './SourceTabs.tsx';
