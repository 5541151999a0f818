// The `kernelscope` module.
export { range, type IntegerRange } from '../analysis/fuzz/range.ts';
export type { Program } from '../compiler/program.ts';
export type { SourceOptions } from '../compiler/sources.ts';
export type { CompiledKernel } from '../machine/compiled-kernel.ts';
export { DeviceError, type Diagnostic } from '../machine/diagnostic.ts';
export type { Run } from '../machine/run.ts';
export { cast, empty, everyValue, full, linspace, tensor, workspace, zeros } from '../numeric/create.ts';
export type { DType } from '../numeric/dtype.ts';
export { randn, uniform } from '../numeric/random.ts';
export type { Shape } from '../numeric/shape.ts';
export type { Tensor } from '../numeric/tensor.ts';
/** Textbook definitions in float64. They share no arithmetic with the simulated devices. */
export * as reference from '../reference/index.ts';
export type { GruLayer } from '../reference/gru-model.ts';
export { select, slider, toggle } from './controls.ts';
export { compare, show, sweep, timeline, tradeoff, type Comparison, type Tolerance } from './displays.ts';
export { explain } from './explain.ts';
export { fuzz } from './fuzz.ts';
export { load, loadAll, save } from './files.ts';
