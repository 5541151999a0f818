// kernelscope/ascendc: the cube's layouts, on the host.
export { fractalLayout, type FractalLayout, type FractalOptions } from '../targets/ascend/cube-picture.ts';
