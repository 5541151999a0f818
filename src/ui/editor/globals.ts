/** What a notebook has besides the language: the DOM's declarations would offer much that the sandbox lacks. */
export const GLOBALS = `
  /** Lines appear under their cell. */
  declare const console: Record<
    'log' | 'info' | 'debug' | 'trace' | 'dir' | 'dirxml' | 'warn' | 'error' | 'table',
    (...values: unknown[]) => void
  > & {
    /** Writes an error if the condition is false. The run goes on. */
    assert(condition: unknown, ...values: unknown[]): void;
    /** Writes how often it has been called with this label. */
    count(label?: unknown): void;
    countReset(label?: unknown): void;
    /** Starts a timer on this computer. A Run's \`microseconds\` is the modelled time on the device. */
    time(label?: unknown): void;
    timeLog(label?: unknown, ...values: unknown[]): void;
    timeEnd(label?: unknown): void;
    /** Indents the lines that follow, until \`groupEnd\`. */
    group(...values: unknown[]): void;
    groupCollapsed(...values: unknown[]): void;
    groupEnd(): void;
    /** Does nothing: each run starts with an empty console. */
    clear(): void;
  };
  /** Milliseconds on this computer. A Run's \`microseconds\` is the modelled time on the device. */
  declare const performance: { now(): number };
  declare function structuredClone<T>(value: T): T;
  /** After its last line, a run waits briefly for timers. For a longer one, await a promise that it resolves. */
  declare function setTimeout(callback: (...values: any[]) => void, milliseconds?: number, ...values: unknown[]): number;
  declare function clearTimeout(timer?: number): void;
  declare function queueMicrotask(callback: () => void): void;
  declare function atob(base64: string): string;
  declare function btoa(bytes: string): string;
  declare class TextEncoder {
    encode(text?: string): Uint8Array<ArrayBuffer>;
  }
  declare class TextDecoder {
    constructor(encoding?: string, options?: { fatal?: boolean; ignoreBOM?: boolean });
    decode(bytes?: ArrayBufferLike | ArrayBufferView): string;
  }`;
