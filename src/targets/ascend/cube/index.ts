// The cube's calls.
export { Fixpipe } from './fixpipe.ts';
export { LoadData } from './load-2d.ts';
export { Mmad } from './mmad.ts';
