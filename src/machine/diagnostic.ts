/** A fault in a kernel, under the vendors' own check names. */
export interface Diagnostic {
  check: 'memcheck' | 'racecheck' | 'initcheck' | 'synccheck' | 'usage';
  severity: 'error' | 'warning';
  /** What happened, with the numbers, and what to change. */
  message: string;
  /** Names the kind of fault, in kebab case, and never changes. The manual's page on findings has an entry for each. */
  code: string;
  /** 1-based. Absent when a TypeScript kernel runs outside a notebook. */
  line?: number;
  /** The source file of `line`, as the user named it. Absent for the notebook itself. */
  file?: string;
  /** A second line that takes part, such as the earlier access of a race. */
  otherLine?: number;
  otherFile?: string;
  /** The first core on which it happened. */
  core?: number;
  /** That core's name, in a launch with cube cores: "vector core 1". */
  coreName?: string;
  /** How often it happened, over all cores and tiles. Absent for once. */
  count?: number;
}

/** Thrown for a fault that stops or hangs real hardware, or that its compiler refuses. */
export class DeviceError extends Error {
  override readonly name: string = 'DeviceError';
  readonly diagnostic: Diagnostic;
  /** What the checks had found when the launch ended. A race among them is often the cause. */
  diagnostics: readonly Diagnostic[] = [];

  constructor(diagnostic: Diagnostic) {
    super(diagnostic.message);
    this.diagnostic = diagnostic;
  }
}
