// The members of `reference`: textbook definitions in float64. They share no arithmetic with the simulated devices.
export * from './activations.ts';
export * from './normalisations.ts';
export * from './products.ts';
export * from './attention.ts';
export * from './segments.ts';
export * from './gru.ts';
