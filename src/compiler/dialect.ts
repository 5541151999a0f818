import type { IrModule } from './ir/syntax.ts';
import type { Language } from './language.ts';
import type { KernelInfo } from './manifest.ts';
import type { BuildRequest, SourceFile } from './request.ts';
import type { Place } from './unit.ts';

/** One way to compile a unit. Its precompiled prelude is kept under its name. */
export interface Side {
  readonly name: string;
  readonly language: Language;
  readonly prelude: string;
}

/** The IR that Clang made of one file for the device. */
export interface DeviceUnit {
  readonly name: string;
  readonly text: string;
  /** 0 outside the user's files. */
  siteOf(place: Place): number;
}

export interface DeviceTools {
  readonly defines: ReadonlyMap<string, string>;
  /** Runs LLVM on IR for WebAssembly. */
  backEnd(flags: readonly string[], ir: string): Promise<Uint8Array>;
  /** The text of a module, with the definitions of `ir/support.ll`. */
  withSupport(module: IrModule): string;
  /** Ends the build with a compile error. */
  refuse(message: string, site: number): never;
}

export interface DeviceCode {
  readonly objects: readonly Uint8Array[];
  readonly kernels: readonly KernelInfo[];
  /** What else its target needs to run it, as JSON. */
  readonly details: unknown;
}

/** For source that is compiled once for the host and once for the device, as CUDA is. The target lowers the device's code. */
export interface Split {
  sidesOf(unit: string, files: readonly SourceFile[]): { host?: Side; device?: Side };
  lower(units: readonly DeviceUnit[], tools: DeviceTools): Promise<DeviceCode>;
}

/** What a target tells the compiler about one kind of source. */
export interface Dialect {
  readonly language: Language;
  /** The target's headers, by the names that source includes them under. */
  headers(): ReadonlyMap<string, string>;
  /** Precompiled, and then included before every unit. */
  readonly prelude: string;
  readonly split?: Split;
  /**
   * For a chip with two kinds of core that run one function: the macros with which to compile the kernels once more, for
   * the other kind. Undefined where the source has no use for those cores.
   */
  twinDefines?(request: BuildRequest): BuildRequest['defines'] | undefined;
  /** C++ that follows the prelude, and depends on the user's files. */
  preamble(files: readonly SourceFile[]): string;
  /** A program starts at `main`. Anything else waits to be called. */
  readonly isProgram: boolean;
  /** `LIMITS.stackBytes` by default. */
  readonly stackBytes?: number;
  /** Whether `launch` must know the types of its kernels' parameters. They cost time to compile. */
  readonly describesParameters: boolean;
  /**
   * Says that a name is the vendor's and is not modelled, or gives undefined. `owner` is the class or namespace that
   * Clang looked in.
   */
  lacking(name: string, owner: string | undefined): string | undefined;
  /** What to add to one of Clang's messages, if anything. */
  advice(message: string): string | undefined;
}
