import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The folder of published cases and acceptance notebooks. Tests that need it skip themselves without it. */
export const shared = process.env.KERNELSCOPE_SHARED;

export const sharedPath = (path) => join(shared, path);
export const sharedJson = (path) => JSON.parse(readFileSync(sharedPath(path), 'utf8'));

/** The acceptance notebooks that need no compiled source. */
export const ACCEPTANCE_NOTEBOOKS = [
  'add-pipeline.ts',
  'cuda.ts',
  'gelu.ts',
  'gru.ts',
  'kml.ts',
  'matmul-gelu.ts',
  'tbe.ts',
];
