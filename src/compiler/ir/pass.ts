// The one pass over Clang's IR. It gives the user's code its sites and checks, sends accesses at device addresses to the
// simulator, and makes kernels into something that can be launched and can wait.
import { NULL_BYTES, type KernelInfo, type Manifest, type SiteEntry } from '../manifest.ts';
import { Refusal } from '../request.ts';
import { SYSTEM } from '../toolchain.ts';
import type { Place, Unit } from '../unit.ts';
import { CallGraph } from './call-graph.ts';
import { addChecks, type CheckContext } from './checks.ts';
import { DebugInfo } from './debug-info.ts';
import { addEntry, findKernels, parametersOf } from './kernels.ts';
import support from './support.ll?raw';
import { parseModule, printModule, stringsOf, type IrModule } from './syntax.ts';
import { COROUTINE_NEEDS, inlineWaits, makeInternal } from './waits.ts';

const SUPPORT = support.replaceAll('NULL_BYTES to', `${NULL_BYTES} to`);

/** What a throw calls. The library was built without exceptions, so the runtime supplies these. */
const THROWING = /^declare .* @(__cxa_(?:allocate_exception|throw|rethrow))\(/;

function finish(module: IrModule): string {
  const isKnown = (name: string): boolean =>
    module.functions.has(name) ||
    module.lines.some((line) => line.startsWith('declare ') && line.includes(` ${name}(`));
  for (const [name, declaration] of Object.entries(COROUTINE_NEEDS)) if (!isKnown(name)) module.lines.push(declaration);
  module.lines = module.lines.map((line) => {
    const name = THROWING.exec(line)?.[1];
    return name ? `${line} "wasm-import-module"="kernelscope" "wasm-import-name"="${name}"` : line;
  });
  return printModule(module) + SUPPORT;
}

/** One build's units go through one of these, so that they share their sites. */
export class Pass {
  readonly #files: readonly string[];
  readonly #sites: SiteEntry[] = [];
  readonly #siteNumbers = new Map<string, number>();
  readonly #kernels: KernelInfo[] = [];
  /** Of the units so far. Statements are numbered by their first tokens. */
  #tokens = 0;
  /** The site where each symbol is defined, or else first called. */
  readonly #symbols = new Map<string, number>();

  /** `files` are the user's. */
  constructor(files: readonly string[]) {
    this.#files = files;
  }

  get manifest(): Manifest {
    return { files: this.#files, sites: this.#sites, kernels: this.#kernels };
  }

  placeOfSymbol(symbol: string): { file: string; line: number } | undefined {
    return this.#placeOfSite(this.#symbols.get(`@${symbol}`) ?? 0);
  }

  run(text: string, unit: Unit): string {
    const module = parseModule(text);
    const debug = new DebugInfo(module.metadata);
    const strings = stringsOf(module);
    const firstStatement = this.#tokens;
    this.#tokens += unit.source.tokens.length;
    const siteOf = (location: string | undefined): number =>
      this.#siteAt(debug.placeOf(location), unit, firstStatement);
    const kernels = findKernels(module, strings);
    const graph = new CallGraph(module);
    const onDevice = graph.reachedFrom(kernels.keys());
    const headers = new Map([...kernels.keys()].map((name) => [name, module.functions.get(name)!.header]));

    const noteCall = (callee: string, site: number): void =>
      void (this.#symbols.has(callee) || this.#symbols.set(callee, site));
    const context: CheckContext = { siteOf, strings, noteCall };
    for (const target of module.functions.values()) {
      const place = debug.placeOf(target.subprogram);
      const isUsers = unit.originOf(place) !== undefined;
      // Two files often define different classes of one name. A device's compiler inlines each into its own kernel.
      if (isUsers && onDevice.has(target.name) && target.header.includes(' linkonce_odr ')) makeInternal(target);
      if (isUsers) this.#symbols.set(target.name, siteOf(target.subprogram));
      // A kernel may hand std::min a reference into device memory.
      if (isUsers || (onDevice.has(target.name) && place.file.startsWith(SYSTEM))) addChecks(target, context, isUsers);
    }

    const waiting = inlineWaits(module, graph, new Set(kernels.keys()), (reason, location) => {
      const message = `A wait for other cores ${reason} is not modelled. Call the function that waits directly, in a loop if need be.`;
      throw new Refusal([{ code: 'not-modelled', message, ...this.#placeOfSite(siteOf(location)) }]);
    });
    const chosen = module.lines.find((line) => line.startsWith('@__ks_chosen = '));
    for (const [name, marks] of kernels) {
      const kernel = module.functions.get(name)!;
      const info: KernelInfo = {
        name: debug.nameOf(kernel.subprogram) ?? name.slice(1),
        site: siteOf(kernel.subprogram),
        marks,
        parameters: parametersOf(kernel, debug.parametersOf(kernel.subprogram)),
        waits: waiting.has(name),
        isChosen: !!chosen?.includes(` ptr ${name},`),
      };
      if (!kernel.header.includes(` void ${name}(`)) {
        const message = `The kernel ${info.name} must return void. Give its result through a pointer.`;
        throw new Refusal([{ code: 'compile-error', message, ...this.#placeOfSite(info.site) }]);
      }
      addEntry(module, kernel, headers.get(name)!, this.#kernels.push(info) - 1, info.waits);
    }
    return finish(module);
  }

  #placeOfSite(site: number): { file: string; line: number } | undefined {
    const entry = this.#sites[site - 1];
    return entry && { file: this.#files[entry[0]], line: entry[1] };
  }

  #siteAt(place: Place, unit: Unit, firstStatement: number): number {
    const origin = unit.originOf(place);
    if (!origin) return 0;
    const { file, line } = origin;
    const key = `${line} ${place.column} ${file}`;
    if (!this.#siteNumbers.has(key)) {
      const statement = firstStatement + unit.source.statementOf(unit.source.tokenAt(place.line, place.column));
      this.#siteNumbers.set(key, this.#sites.push([this.#files.indexOf(file), line, place.column, statement]));
    }
    return this.#siteNumbers.get(key)!;
  }
}
