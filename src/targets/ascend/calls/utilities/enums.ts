import { enumOf, type Enum } from '../../ascendc/enums.ts';

export type MemDsbT = 'ALL' | 'DDR' | 'UB' | 'SEQ';
/** The accesses that DataSyncBarrier waits for. DDR is global memory. */
export const MemDsbT: Enum<MemDsbT> = enumOf(['ALL', 'DDR', 'UB', 'SEQ']);
