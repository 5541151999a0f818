// The one pass over Clang's IR. It gives the user's code its sites and checks, sends accesses at device addresses to the
// simulator, and makes kernels into something that can be launched and can wait.
import { LOW_MEMORY, type OwnMemory } from '../language.ts';
import type { KernelInfo, Manifest } from '../manifest.ts';
import { Refusal } from '../request.ts';
import { SYSTEM } from '../toolchain.ts';
import type { Unit } from '../unit.ts';
import { CallGraph } from './call-graph.ts';
import { addChecks, type CheckContext } from './checks.ts';
import { DebugInfo } from './debug-info.ts';
import { addEntry, addTwinEntry, findKernels, parametersOf, takeAnnotations } from './kernels.ts';
import { Marks } from './marks.ts';
import { Polls } from './polls.ts';
import { Sites } from './sites.ts';
import { supportFor } from './support.ts';
import { parseModule, printModule, stringsOf, type IrFunction, type IrModule } from './syntax.ts';
import { keepOnlyKernels } from './twin.ts';
import { COROUTINE_NEEDS, inlineWaits, makeInternal } from './waits.ts';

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
  return printModule(module);
}

interface CheckedUnit {
  readonly module: IrModule;
  readonly debug: DebugInfo;
  siteOf(location: string | undefined): number;
  /** `header` is as Clang wrote it. */
  readonly kernels: readonly { code: IrFunction; header: string; marks: string[]; waits: boolean }[];
}

/** One build's units go through one of these, so that they share their sites. */
export class Pass {
  readonly sites: Sites;
  readonly #files: readonly string[];
  readonly #ownMemory: OwnMemory | undefined;
  readonly #kernels: KernelInfo[] = [];
  /** Each kernel's place among them, by its symbol. */
  readonly #indices = new Map<string, number>();
  /** The site where each symbol is defined, or else first called. */
  readonly #symbols = new Map<string, number>();

  /** `files` are the user's. */
  constructor(files: readonly string[], ownMemory?: OwnMemory) {
    this.#ownMemory = ownMemory;
    this.#files = files;
    this.sites = new Sites(files);
  }

  get manifest(): Manifest {
    return { files: this.#files, sites: this.sites.entries, kernels: this.#kernels };
  }

  placeOfSymbol(symbol: string): { file: string; line: number } | undefined {
    return this.sites.placeOf(this.#symbols.get(`@${symbol}`) ?? 0);
  }

  run(text: string, unit: Unit): string {
    const { module, debug, siteOf, kernels } = this.#check(text, unit, false);
    const chosen = module.lines.find((line) => line.startsWith('@__ks_chosen = '));
    for (const { code, header, marks, waits } of kernels) {
      const { name, subprogram } = code;
      const info: KernelInfo = {
        name: debug.nameOf(subprogram) ?? name.slice(1),
        site: siteOf(subprogram),
        marks,
        parameters: parametersOf(code, debug.parametersOf(subprogram)),
        waits,
        isChosen: !!chosen?.includes(` ptr ${name},`),
      };
      if (!code.header.includes(` void ${name}(`)) {
        const message = `The kernel ${info.name} must return void. Give its result through a pointer.`;
        throw new Refusal([{ code: 'compile-error', message, ...this.sites.placeOf(info.site) }]);
      }
      const index = this.#kernels.push(info) - 1;
      this.#indices.set(name, index);
      addEntry(module, code, header, index, waits);
    }
    return this.withSupport(module);
  }

  /** For the unit that went through `run` last, as it is compiled for the other kind of core. */
  runTwin(text: string, unit: Unit): string {
    const { module, kernels } = this.#check(text, unit, true);
    for (const { code, marks, waits } of kernels) {
      const index = this.#indices.get(code.name);
      if (index === undefined) continue;
      const first = this.#kernels[index];
      this.#kernels[index] = { ...first, marks: [...new Set([...first.marks, ...marks])], twin: { waits } };
      addTwinEntry(module, code, index, waits);
    }
    return this.withSupport(module);
  }

  /** Gives the unit its sites, checks and waits. */
  #check(text: string, unit: Unit, isTwin: boolean): CheckedUnit {
    const module = parseModule(text);
    const debug = new DebugInfo(module.metadata);
    const strings = stringsOf(module);
    const siteAt = this.sites.in(unit);
    const siteOf = (location: string | undefined): number => siteAt(debug.placeOf(location));
    const annotations = takeAnnotations(module, strings);
    const names = findKernels(module, annotations);
    const graph = new CallGraph(module);
    if (isTwin) keepOnlyKernels(module, graph, names);
    const onDevice = graph.reachedFrom(names);
    const marks = new Marks(module, graph, strings, annotations);
    const found = [...names].map((name) => {
      const code = module.functions.get(name)!;
      return { code, header: code.header, marks: [...marks.reachedFrom([name])] };
    });

    const polls = new Polls(module, graph, marks, names);
    const noteCall = (callee: string, site: number): void =>
      void (this.#symbols.has(callee) || this.#symbols.set(callee, site));
    const context: CheckContext = { siteOf, strings, noteCall, isFirmware: this.#ownMemory !== undefined };
    for (const target of module.functions.values()) {
      const place = debug.placeOf(target.subprogram);
      const isUsers = unit.originOf(place) !== undefined;
      // Two files often define different classes of one name. A device's compiler inlines each into its own kernel.
      if (isUsers && onDevice.has(target.name) && target.header.includes(' linkonce_odr ')) makeInternal(target);
      if (isUsers) this.#symbols.set(target.name, siteOf(target.subprogram));
      if (isUsers && onDevice.has(target.name) && !context.isFirmware) polls.addTo(target, siteOf);
      // A kernel may hand std::min a reference into device memory.
      if (isUsers || (onDevice.has(target.name) && place.file.startsWith(SYSTEM))) addChecks(target, context, isUsers);
    }

    const waiting = inlineWaits(
      module,
      polls.functions.size > 0 ? new CallGraph(module) : graph,
      names,
      (reason, location) => {
        const message = `A wait for other cores ${reason} is not modelled. Call the function that waits directly, in a loop if need be.`;
        throw new Refusal([{ code: 'not-modelled', message, ...this.sites.placeOf(siteOf(location)) }]);
      },
    );
    const kernels = found.map(({ code, header, marks }) => {
      const isPolling = [...graph.reachedFrom([code.name])].some((name) => polls.functions.has(name));
      return { code, header, marks: isPolling ? [...marks, 'polls'] : marks, waits: waiting.has(code.name) };
    });
    return { module, debug, siteOf, kernels };
  }

  /** The text of a module, with what checked code calls. */
  withSupport(module: IrModule): string {
    return finish(module) + supportFor(this.#ownMemory ?? LOW_MEMORY);
  }
}
