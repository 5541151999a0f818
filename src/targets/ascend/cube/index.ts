// The cube's calls.
export { Fixpipe } from './fixpipe.ts';
export { Fill, InitConstValue, LoadData, LoadDataWithStride, LoadDataWithTranspose } from './load.ts';
export { Mmad } from './mmad.ts';
export {
  SetFixPipeConfig,
  SetFixpipeNz2ndFlag,
  SetFixpipePreQuantFlag,
  SetFmatrix,
  SetHF32Mode,
  SetHF32TransMode,
  SetLoadDataBoundary,
  SetLoadDataPaddingValue,
  SetLoadDataRepeat,
  SetLoadDataRepeatWithStride,
  SetMMColumnMajor,
  SetMMLayoutTransform,
  SetMMRowMajor,
} from './settings.ts';
export { LoadDataWithSparse, MmadWithSparse } from './sparse.ts';
