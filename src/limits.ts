const MiB = 2 ** 20;

/** Every limit of the product. `docs/limits.md` lists them for users. */
export const LIMITS = {
  /** A notebook with its C++ files, what one build reads, and what a link may inflate to. */
  sourceBytes: MiB,
  /** One tensor or attached file. */
  tensorBytes: 512 * MiB,
  /** Device memory that one launch touches. Address spaces are sparse. */
  deviceBytes: 1024 * MiB,
  toArrayElements: 2 ** 26,
  /** Axes of one tensor, as in NumPy. */
  axes: 64,
  /** Events in one launch. */
  events: 4_000_000,
  /** The same with `values: false`, where an event costs far less. */
  timedEvents: 10_000_000,
  /** Scalar reads and writes that one Ascend block or DSP core makes with no other instruction between. */
  scalarAccesses: 2 ** 23,
  /** Instructions and scalar stores that one launch keeps for `explain`. A launch with more still runs. */
  recordedInstructions: 1_000_000,
  /** Element operations that `explain` re-evaluates for one output element. */
  explainedOperations: 10_000_000,
  /** Threads in one CUDA launch. */
  cudaThreads: 2 ** 28,
  /** Allocations that one CUDA launch touches. One over 16 KiB counts once for each 16 KiB. */
  cudaAllocations: 2 ** 17,
  /** Memory accesses and maths calls that the threads of one CUDA warp make from one wait to the next. */
  warpOperations: 2 ** 25,
  /** Times that one CUDA warp, Ascend block or DSP core waits for others in a launch: barriers, shuffles and kin. */
  waits: 2 ** 18,
  /** The same for all threads of one CUDA block together, since 1024 of them would take minutes to reach `waits`. */
  blockWaits: 2 ** 24,
  /** Passes that a polling loop makes with nothing new to read, before it counts as a hang. */
  idlePolls: 2 ** 16,
  /** A folder that a starter notebook is written for. With more it is not one project, and would take long to read. */
  projectFiles: 5000,
  projectSourceBytes: 16 * MiB,
  /** The compiler's memory, and its time for one build. */
  compilerBytes: 512 * MiB,
  compileSeconds: 120,
  /** Requests to build that one run makes in the page. */
  builds: 200,
  /** What is kept of compiled modules and of precompiled headers, in the browser and on disk alike. */
  cachedModuleBytes: 64 * MiB,
  cachedHeaderBytes: 192 * MiB,
  /** One unit of source, once its includes and macros are expanded. */
  expandedBytes: 8 * MiB,
  /** Templates inside templates. */
  templateDepth: 128,
  /** Errors that one build reports. */
  compileErrors: 10,
  /** The memory and the stack of compiled code. The stack is Linux's usual one. */
  programBytes: 2047 * MiB,
  stackBytes: 8 * MiB,
  /** The stack of a CUDA kernel that is compiled by itself. A GPU gives a thread at most half of this. */
  threadStackBytes: MiB,
  /** What `malloc` and `new` give out in CUDA device code. It is a GPU's default. */
  kernelHeapBytes: 8 * MiB,
  /** Passes through loops that compiled code makes: on the host between two launches, and in one block of a kernel. */
  hostLoopPasses: 2 ** 29,
  kernelLoopPasses: 2 ** 26,
  /** Launches of one Ascend program. A CUDA program may make more, and keeps this many Runs: the first and the last. */
  programLaunches: 1000,
  cudaLaunches: 100_000,
  /** The outputs that a CUDA program's Runs keep together. Later Runs have none, apart from the last. */
  keptOutputBytes: 256 * MiB,
  /** Unfinished copies and launches of a CUDA program whose host memory is watched. Older ones no longer are. */
  watchedWork: 64,
  /** A watched access is slow. After this many by host code the watching ends, until there is more work. */
  watchedHostAccesses: 2 ** 20,
  /** Managed or pinned memory that is larger is not copied to see what a launch changes in it, and so is not watched. */
  watchedBufferBytes: 64 * MiB,
  /** An operator's tiling data. A device gives as much as the struct needs. */
  tilingBytes: 256 * 1024,
  /** Combinations of types that an operator offers. DataTypeList multiplies them, but a real one has some dozens. */
  operatorTypeRows: 100_000,
  /** What one program or launch prints. */
  printedBytes: 16 * MiB,
  displays: 200,
  consoleLines: 1000,
  /** One console line or error message. The rest is cut. */
  messageCharacters: 10_000,
  controls: 100,
  /** Files that one run saves. */
  savedFiles: 100,
  /** Tensors in one .npz or .safetensors file. */
  fileTensors: 100_000,
  /** The header of an .npy file. NumPy's own default is 10,000 bytes. */
  npyHeaderBytes: MiB,
  /** Attached files that travel in a link, together. Others are asked for by name. */
  linkFileBytes: 64 * 1024,
  /** A downloaded notebook with its files. It is read into memory in one piece. */
  notebookFileBytes: 1024 * MiB,
  /** Distinct diagnostics. */
  diagnostics: 100,
  /** Runs in one `sweep` or `tradeoff`. */
  sweepRuns: 1000,
  /** Parameters of one `sweep` or `fuzz`. */
  parameters: 32,
  /** Cases in one `fuzz`, and values in one of its lists. */
  fuzzCases: 10_000,
  fuzzChoices: 1000,
  /** Failures that one `fuzz` shows. It makes this many times `fuzzShrinkRuns` runs to shrink them, at most. */
  fuzzFailures: 8,
  /** Runs to shrink one kind of failure. */
  fuzzShrinkRuns: 300,
  /** Cases that go past another of these limits before a `fuzz` stops, since each may take seconds. */
  fuzzOverLimit: 3,
  /** Runs in one `timeline`. */
  timelineRuns: 16,
  /** One Markdown cell. A longer one is shown as plain text. */
  proseCharacters: 20_000,
  /** A run in the page. */
  runSeconds: 30,
  /** How long a run waits for its timers after its last line. */
  timerSeconds: 2,
} as const;

/** A job past one of the stated limits. The message names the limit. */
export class LimitError extends RangeError {
  override readonly name: string = 'LimitError';
}

/** A size as people say it: "48 bytes", "192 KiB", "1.5 MiB". */
export function formatBytes(bytes: number): string {
  const units = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(units.length - 1, Math.max(0, Math.floor(Math.log2(bytes) / 10)));
  return bytes === 1 ? '1 byte' : `${Number((bytes / 1024 ** power).toFixed(2))} ${units[power]}`;
}
