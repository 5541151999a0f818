// The part of kernelscope/ascendc that is for the cube unit.
export {};
