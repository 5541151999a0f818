// What the programs of every target share: their files, and what they give back.
import type { Diagnostic } from '../machine/diagnostic.ts';
import { diagnosticOf } from '../machine/findings.ts';
import type { Run } from '../machine/run.ts';
import type { Site } from '../machine/site.ts';
import { MemoryDisk } from './disk.ts';
import type { Workspace } from './workspace.ts';

/** A finished `main`. The files that it wrote are saved as `save` saves them. */
export interface Program {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
  /** One for each launch. Its outputs are the allocations that it wrote, flat, in the type that it wrote them in. */
  readonly runs: readonly Run[];
}

/** @internal The working directory of one run of a program. */
export class ProgramFiles {
  readonly disk: MemoryDisk;
  readonly #workspace: Workspace;
  /** The site that first looked for each file that is not there. */
  readonly #missing = new Map<string, Site>();

  constructor(workspace: Workspace, currentSite: () => Site) {
    this.#workspace = workspace;
    const find = (name: string): Uint8Array | undefined => (name ? workspace.findFile(name) : undefined);
    const isFolder = (name: string): boolean => workspace.listFiles(name).length > 0;
    const onMissing = (name: string): void => void (this.#missing.has(name) || this.#missing.set(name, currentSite()));
    this.disk = new MemoryDisk({ find, isFolder }, onMissing);
  }

  /**
   * Saves what was written, and gives the findings about files that were missing. Programs tend to go on without their
   * input. A name with no ending is taken for a folder that the program was about to make.
   */
  finish(): Diagnostic[] {
    const written = this.disk.written();
    for (const [name, bytes] of written) this.#workspace.saveFile(name, bytes);
    const missing = [...this.#missing].filter(([name]) => !written.has(name) && /\.\w+$/.test(name));
    return missing.map(([name, site]) => {
      const script = 'If a script makes it, as gen_data.py does in the samples, run that first.';
      const message = `The program cannot open ${name}. ${this.#howToSupply(name)} ${script}`;
      return diagnosticOf({ code: 'missing-file', site }, message);
    });
  }

  #howToSupply(name: string): string {
    try {
      this.#workspace.readFile(name);
      return 'The program has removed it.';
    } catch (error) {
      return (error as Error).message;
    }
  }
}
