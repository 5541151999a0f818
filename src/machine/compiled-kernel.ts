/** A kernel from a source file. It stands where `launch` takes a function. */
export class CompiledKernel {
  /** What its target needs to run it. */
  private readonly compiled: unknown;
  /** As in the source, with its template arguments. */
  readonly name: string;

  /** @internal */
  constructor(name: string, compiled: unknown) {
    this.name = name;
    this.compiled = compiled;
    Object.defineProperty(this, 'compiled', { enumerable: false });
  }

  /** @internal */
  static partsOf<Parts>(kernel: CompiledKernel): Parts {
    return kernel.compiled as Parts;
  }
}
