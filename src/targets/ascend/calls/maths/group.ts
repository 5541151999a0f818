import { GetGeluMaxMinTmpSize } from '../../ascendc/gelu.ts';
import type { CallGroup } from '../group.ts';
import * as exported from './index.ts';

export const MATHS: CallGroup = { exported, answers: { GetGeluMaxMinTmpSize } };
