/** How SetVectorMask takes a single number: as the lanes of each repeat, or as the count for counter mode. */
export const MaskMode = { NORMAL: 'NORMAL', COUNTER: 'COUNTER' } as const;
export type MaskMode = keyof typeof MaskMode;

/** Stands for the mask of a call that has `{ isSetMask: false }`. */
export const MASK_PLACEHOLDER = 0;
