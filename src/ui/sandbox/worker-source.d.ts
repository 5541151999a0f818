/** Made by `vite/worker-source.ts`. */
declare module 'virtual:worker-source' {
  /** The text of each CommonJS part of the worker, by file name. */
  export const parts: Record<string, () => Promise<{ default: string }>>;
  /** The parts that every run needs. The first is the entry. */
  export const core: string[];
  /**
   * The further parts that each `kernelscope/<target>` module needs. Under `formats` are those for reading and writing
   * files, under `fuzz` that call's, and under `kernelscope/<target> source` those for running that target's compiled source.
   */
  export const optional: Record<string, string[]>;
  /** The names that call for `kernelscope/ascendc <part>`, which is among `optional` too. */
  export const namesByPart: Record<string, string[]>;
}
