import type { CallGroup } from '../group.ts';
import * as exported from './index.ts';

export const FUSED: CallGroup = { exported };
