// What kernelscope/ascendc exports of the maths library.
export { GeGLU, ReGlu, Sigmoid, Silu, SwiGLU, Swish } from './activations.ts';
export { Digamma } from './digamma.ts';
export { Erf, Erfc } from './error-functions.ts';
export { Acosh, Asinh, Atanh, Cosh, Log, Log10, Log2, Sinh, Tanh } from './exponential.ts';
export type { MathsModes } from './forms.ts';
export { Acos, Asin, Atan } from './inverse-trigonometry.ts';
export { Lgamma } from './lgamma.ts';
export { Power } from './power.ts';
export * from './sizes.ts';
export { Cos, Sin, Tan } from './trigonometry.ts';
export { Ceil, ClampMax, ClampMin, Floor, Fmod, Frac, Round, Sign, Trunc, Xor } from './whole-numbers.ts';
