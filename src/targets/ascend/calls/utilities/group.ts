import type { CallGroup } from '../group.ts';
import * as exported from './index.ts';

export const UTILITIES: CallGroup = { exported, enums: { MemDsbT: exported.MemDsbT } };
