// The parts of the files panel that a notebook with no files does not need.
export { NameDialog } from '../sources/NameDialog.tsx';
export { FileRow } from './FileRow.tsx';
export { PasteDialog } from './PasteDialog.tsx';
