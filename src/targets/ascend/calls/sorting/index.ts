// What kernelscope/ascendc exports of the calls that sort.
export { GetMrgSortResult, MrgSort, type MrgSort4Info, type MrgSortModes, type MrgSortSrcList } from './merge.ts';
export { GetConcatTmpSize, GetSortTmpSize, GetTopKMaxMinTmpSize, TopKMode } from './sizes.ts';
export { Concat, Extract, GetSortLen, GetSortOffset, Sort, Sort32, type SortModes } from './sort.ts';
export { TopK, type TopKInfo, type TopKModes } from './top-k.ts';
