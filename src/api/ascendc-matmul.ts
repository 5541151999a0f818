// The part of kernelscope/ascendc that is the Matmul library.
export {};
