// `kernelscope` as a Node program imports it, with files.
import './node-host.ts';

export * from '../api/index.ts';
