// From the device code that Clang wrote to WebAssembly that checks and logs what it does:
//
//   retarget → LLVM inlines, and puts variables into registers → lower each function → LLVM optimises
//
// Lowering comes after inlining, so that each call of a helper has steps of its own, and most pointers can be traced to their
// allocation. It comes before optimising, so that the code is still as the source has it.
import type { DeviceCode, DeviceTools, DeviceUnit } from '../../../../compiler/dialect.ts';
import { CallGraph } from '../../../../compiler/ir/call-graph.ts';
import { DebugInfo } from '../../../../compiler/ir/debug-info.ts';
import { GLOBALS, parseModule, printModule, renameGlobals, type IrModule } from '../../../../compiler/ir/syntax.ts';
import type { KernelInfo } from '../../../../compiler/manifest.ts';
import { formatBytes } from '../../../../limits.ts';
import { CAPACITY } from '../../devices.ts';
import { DYNAMIC_SHARED, type Details } from '../details.ts';
import { FAST_MATH_MACRO, FTZ_MACRO } from '../macros.ts';
import { FAST_FUNCTIONS } from './arithmetic.ts';
import { finish } from './finish.ts';
import { addEntry, describeParameters, exportLines, isKernel, maxThreadsOf } from './kernels.ts';
import { INLINE_FLAGS, prepareBackEnd } from './llvm-passes.ts';
import { retarget } from './retarget.ts';
import { entryOf, isGlue, isPointerSlot } from './symbols.ts';
import { revealUndefinedResults } from './undefined-results.ts';
import { lowerUnit, type Modes } from './unit.ts';
import {
  asWritable,
  declaredVariables,
  descriptorLines,
  DYNAMIC_VARIABLE,
  dynamicSharedLine,
  renamedVariables,
  variableIn,
  type Declared,
} from './variables.ts';

interface Parsed extends DeviceUnit {
  readonly module: IrModule;
  readonly variables: ReadonlyMap<string, Declared>;
}

const declaredFunctions = ({ lines }: IrModule): string[] =>
  lines.flatMap((line) => (line.startsWith('declare ') ? line.match(GLOBALS)![0] : []));

/** Drops the functions that `roots` and the module's variables do not lead to. */
function prune(module: IrModule, roots: readonly string[]): void {
  const inVariables = module.lines.flatMap((line) => (line[0] === '@' ? line.match(GLOBALS)! : []));
  const reached = new CallGraph(module).reachedFrom([...roots, ...inVariables]);
  for (const name of module.functions.keys()) if (!reached.has(name)) module.functions.delete(name);
}

class Lowering {
  readonly kernels: KernelInfo[] = [];
  readonly details: Details = {
    ...{ steps: [], arrayChecks: [], overflowChecks: [], refusals: [], kernels: [] },
    ...{ variables: [DYNAMIC_VARIABLE], usesClock: false },
  };
  readonly #units: readonly Parsed[];
  readonly #tools: DeviceTools;
  readonly #modes: Modes;
  readonly #numbers = new Map<Declared, number>();
  /** The device functions that one file uses and does not define. */
  readonly #imported: ReadonlySet<string>;

  constructor(units: readonly Parsed[], tools: DeviceTools) {
    this.#units = units;
    this.#tools = tools;
    this.#modes = { isFastMath: tools.defines.has(FAST_MATH_MACRO), flushes: tools.defines.has(FTZ_MACRO) };
    for (const declared of units.flatMap(({ variables }) => [...variables.values()])) {
      const { isExternal, unit, symbol, name, space, bytes, isManaged } = declared;
      if (!isExternal)
        this.#numbers.set(declared, this.details.variables.push({ unit, symbol, name, space, bytes, isManaged }) - 1);
    }
    const isUsers = (name: string): boolean =>
      /^@_Z(?!N?K?St|[nd][wal])/.test(name) || units.some(({ module }) => module.functions.has(name));
    this.#imported = new Set(units.flatMap(({ module }) => declaredFunctions(module)).filter(isUsers));
  }

  /** Gives its object file. */
  async lower(unit: Parsed): Promise<Uint8Array> {
    const { module, name } = unit;
    const debug = new DebugInfo(module.metadata);
    const chosen = module.lines.find((line) => line.startsWith('@__ks_chosen = '));
    const all = [...module.functions.values()].filter(isKernel);
    const found = all
      .filter((kernel) => !chosen || chosen.includes(` ptr ${kernel.name},`))
      .map((kernel) => ({
        kernel,
        maxThreads: maxThreadsOf(module, kernel),
        parameters: describeParameters(kernel, debug),
      }));
    const numbers = found.map((_, nth) => this.kernels.length + nth);
    module.lines = module.lines.filter((line) => line !== chosen);

    const exported = [...module.functions.keys()].filter((each) => this.#imported.has(each));
    const kept = [...exported, ...(this.#modes.isFastMath ? FAST_FUNCTIONS : [])];
    retarget(
      module,
      (each) => kept.includes(each),
      ({ subprogram }) => unit.siteOf(debug.placeOf(subprogram)) > 0,
    );
    const slots = found.map(({ kernel }, nth) => addEntry(module, kernel, numbers[nth]));
    prune(module, [...numbers.map(entryOf), ...kept, ...[...module.functions.keys()].filter(isGlue)]);
    this.#renameForLinking(unit);

    const inlined = parseModule(
      new TextDecoder().decode(await this.#tools.backEnd(INLINE_FLAGS, printModule(module, true))),
    );
    revealUndefinedResults(inlined);
    lowerUnit(inlined, unit, numbers, this.details, { ...this.#modes, unrollCounts: debug.unrollCounts() }).forEach(
      ({ waits, ...behaviour }, nth) => {
        const { kernel, maxThreads, parameters } = found[nth];
        const info = {
          name: debug.nameOf(kernel.subprogram) ?? kernel.name.slice(1),
          site: unit.siteOf(debug.placeOf(kernel.subprogram)),
        };
        this.#checkShared(info, behaviour.sharedBytes);
        this.kernels.push({ ...info, marks: [], parameters, waits, isChosen: chosen !== undefined });
        const symbol = kernel.name.replace(/^@"?|"$/g, '');
        const pointerSlots = slots[nth].flatMap((slot, number) => (isPointerSlot(slot.name) ? number : []));
        this.details.kernels.push({
          ...behaviour,
          pointerSlots,
          unit: name,
          symbol,
          slotBytes: slots[nth].map(({ bytes }) => bytes),
          maxThreads,
        });
      },
    );
    finish(inlined);
    for (const each of this.#modes.isFastMath ? FAST_FUNCTIONS : []) {
      const target = inlined.functions.get(each)!;
      target.header = target.header.replace('define hidden ', 'define internal ');
    }
    const lines = inlined.lines.filter((line) => variableIn(line.split(' ')[0]) !== undefined);
    const [used, own] = [lines, lines.filter((line) => !line.includes(' = external '))].map((each) =>
      each.map((line) => variableIn(line.split(' ')[0])!),
    );
    inlined.lines.push(
      ...descriptorLines(used, new Set(own), this.details.variables),
      ...numbers.flatMap((number, nth) => exportLines(number, slots[nth])),
    );
    return this.#tools.backEnd(prepareBackEnd(inlined), this.#tools.withSupport(inlined));
  }

  #checkShared({ name, site }: { name: string; site: number }, bytes: number): void {
    if (bytes <= CAPACITY.staticSharedBytes) return;
    const most = `${CAPACITY.staticSharedBytes} (${formatBytes(CAPACITY.staticSharedBytes)})`;
    this.#tools.refuse(
      `${name} uses too much shared data: ${bytes} bytes, and nvcc allows ${most}. Use smaller arrays, or an extern __shared__ array.`,
      site,
    );
  }

  /** The host's code has the same names for other things. Variables go by their numbers, which all units agree on. */
  #renameForLinking(unit: Parsed): void {
    const { module, variables } = unit;
    const numbers = new Map([...variables].map(([name, declared]) => [name, this.#numberOf(name, declared)]));
    const isDynamic = (line: string): boolean => numbers.get(line.split(' ')[0]) === DYNAMIC_SHARED;
    module.lines = module.lines
      .filter((line) => !isDynamic(line))
      .map((line) => (numbers.has(line.split(' ')[0]) ? asWritable(line) : line));
    module.lines.push(dynamicSharedLine(unit === this.#units[0]));
    renameGlobals(
      module,
      new Map([...renamedVariables(numbers), ...[...this.#imported].map((name) => [name, `${name}.device`] as const)]),
    );
  }

  #numberOf(name: string, declared: Declared): number {
    if (declared.isExternal && declared.space === 'shared') return DYNAMIC_SHARED;
    const candidates = this.#units.flatMap(({ variables }) => variables.get(name) ?? []);
    const defined = declared.isExternal ? candidates.find(({ isVisible }) => isVisible) : declared;
    return defined
      ? this.#numbers.get(defined)!
      : this.#tools.refuse(
          `'${declared.name}' is declared, but none of the files defines it. Add the file that does.`,
          0,
        );
  }
}

export async function lowerDeviceCode(units: readonly DeviceUnit[], tools: DeviceTools): Promise<DeviceCode> {
  if (units.length === 0) tools.refuse('A CUDA program needs a file whose name ends in .cu. Add it, or rename one.', 0);
  const parsed = units.map((unit): Parsed => {
    const module = parseModule(unit.text);
    return { ...unit, module, variables: declaredVariables(module, unit.name) };
  });
  const lowering = new Lowering(parsed, tools);
  const objects: Uint8Array[] = [];
  for (const unit of parsed) objects.push(await lowering.lower(unit));
  return { objects, kernels: lowering.kernels, details: lowering.details };
}
