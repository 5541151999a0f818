import type { CallGroup } from '../group.ts';
import * as exported from './index.ts';

export const MASKS: CallGroup = { exported, enums: { MaskMode: exported.MaskMode } };
