// One build: each unit goes through Clang's front end, our pass and Clang's back end, and the objects are linked.
import { formatBytes, LIMITS } from '../limits.ts';
import { listOf } from '../numeric/arguments.ts';
import { concatenate } from '../numeric/codec.ts';
import {
  backEndCommand,
  frontEndCommand,
  HEADERS,
  linkCommand,
  precompileCommand,
  PRECOMPILED,
  PRELUDE,
} from './commands.ts';
import type { Dialect } from './dialect.ts';
import { Pass } from './ir/pass.ts';
import { refusals } from './lacking.ts';
import { rewriteLaunches } from './launch-syntax.ts';
import { hasMain, linkProblems } from './link-messages.ts';
import { manifestSection } from './manifest.ts';
import { lackingIn, parseErrors, problemOf, type ClangError } from './messages.ts';
import { Refusal, type BuildRequest, type BuildResult } from './request.ts';
import { SourceText } from './source-text.ts';
import { applyEdits } from './tokens.ts';
import { runTool, type Assets, type Outcome } from './toolchain.ts';
import { widenLongs } from './widen.ts';

/** Keeps precompiled headers between visits. A key is the name of a dialect. */
export interface HeaderCache {
  get(key: string): Promise<Uint8Array | undefined>;
  set(key: string, bytes: Uint8Array): Promise<void>;
}

const WORK = '/kernelscope/work';
/** Each round of refusals lets Clang get further, where it may find more names that we lack. */
const MOST_ROUNDS = 8;
const MOST_PROBLEMS = 10;

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
const outputOf = ({ written }: Outcome, path: string): Uint8Array => written.get(path.slice(1))!;

function checkSurvived({ crash, messages }: Outcome): void {
  if (crash === undefined) return;
  const needs =
    crash instanceof WebAssembly.RuntimeError
      ? /out of memory|Allocation failed|bad_alloc/i.test(messages) &&
        `its ${formatBytes(LIMITS.compilerBytes)} of memory`
      : 'its stack';
  const message = needs
    ? `The compiler used up ${needs}, which is the limit. Look for a macro or a template that expands without end.`
    : `The compiler failed on this source: ${messages.trim().split('\n').at(-1) || String(crash)}`;
  throw new Refusal([{ code: needs ? 'compiler-limit' : 'compile-error', message }]);
}

/** For a step that no source should be able to make fail. */
function checkSucceeded(outcome: Outcome): Outcome {
  checkSurvived(outcome);
  if (outcome.ok) return outcome;
  throw new Refusal([{ code: 'compile-error', message: outcome.messages.trim().slice(0, 2000) }]);
}

const FIXED_FILES = new WeakMap<Dialect, ReadonlyMap<string, Uint8Array>>();

/** The dialect's headers, and its precompiled prelude. */
async function fixedFiles(
  name: string,
  dialect: Dialect,
  assets: Assets,
  cache: HeaderCache,
): Promise<ReadonlyMap<string, Uint8Array>> {
  if (!FIXED_FILES.has(dialect)) {
    const files = new Map([...dialect.headers()].map(([header, text]) => [`${HEADERS}/${header}`, encode(text)]));
    files.set(PRELUDE, encode(dialect.prelude));
    let precompiled = await cache.get(name);
    if (!precompiled) {
      precompiled = outputOf(checkSucceeded(await runTool(assets, precompileCommand(), files)), PRECOMPILED);
      await cache.set(name, precompiled);
    }
    FIXED_FILES.set(dialect, files.set(PRECOMPILED, precompiled));
  }
  return FIXED_FILES.get(dialect)!;
}

class Build {
  readonly #request: BuildRequest;
  readonly #dialect: Dialect;
  readonly #assets: Assets;
  readonly #fixed: ReadonlyMap<string, Uint8Array>;
  /** The user's files as Clang gets them. */
  readonly #texts: Map<string, SourceText>;

  constructor(request: BuildRequest, dialect: Dialect, assets: Assets, fixed: ReadonlyMap<string, Uint8Array>) {
    this.#request = request;
    this.#dialect = dialect;
    this.#assets = assets;
    this.#fixed = fixed;
    this.#texts = new Map(
      request.files.map(({ name, text }) => [name, new SourceText(rewriteLaunches(widenLongs(text)))]),
    );
  }

  async run(): Promise<Uint8Array> {
    const pass = new Pass(this.#texts);
    const objects = new Map<string, Uint8Array>();
    for (const unit of this.#request.units) {
      const [from, to] = [`${WORK}/checked.ll`, `${WORK}/${objects.size}.o`];
      const checked = encode(pass.run(await this.#frontEnd(unit)));
      const outcome = await runTool(this.#assets, backEndCommand(from, to), new Map([[from, checked]]));
      objects.set(to, outputOf(checkSucceeded(outcome), to));
    }
    if (this.#dialect.isProgram && !hasMain(pass)) {
      const message = `There is no main in ${listOf(this.#request.units)}. Add the file that has it, or run the kernel alone with compile and launch.`;
      throw new Refusal([{ code: 'compile-error', message }]);
    }
    const module = `${WORK}/module.wasm`;
    const outcome = await runTool(this.#assets, linkCommand(this.#dialect, [...objects.keys()], module), objects);
    const problems = linkProblems(outcome.messages, pass);
    if (problems.length > 0) throw new Refusal(problems);
    return concatenate([outputOf(checkSucceeded(outcome), module), ...manifestSection(pass.manifest)]);
  }

  /** The unit as LLVM's IR. */
  async #frontEnd(unit: string): Promise<string> {
    const { files: sources, defines, includes, before, after } = this.#request;
    // It lies in the current folder, so that `#include` finds the unit by its own name.
    const [from, to] = ['/<unit>', `${WORK}/unit.ll`];
    const macros = defines.map(([name, value]) => `#define ${name} ${value}\n`).join('');
    const head = `${this.#dialect.preamble(sources)}\n${macros}${before}`;
    const wrapper = `${widenLongs(head)}\n#include "${unit}"\n${widenLongs(after)}\n`;
    for (let round = 1; ; round++) {
      const own = [...this.#texts].map(([name, { text }]) => [name, encode(text)] as const);
      const files = new Map([...own, ...this.#fixed, [from, encode(wrapper)]]);
      const outcome = await runTool(this.#assets, frontEndCommand(this.#dialect, includes, from.slice(1), to), files);
      if (outcome.ok) return new TextDecoder().decode(outputOf(outcome, to));
      const errors = parseErrors(outcome.messages, (file) => this.#texts.has(file));
      if (errors.length === 0) checkSucceeded(outcome);
      if (round === MOST_ROUNDS || !this.#refuseLacking(errors)) throw this.#refusal(errors);
    }
  }

  /** Whether it changed anything. */
  #refuseLacking(errors: readonly ClangError[]): boolean {
    let hasChanged = false;
    for (const [file, source] of this.#texts) {
      const sentences = new Map<number, string>();
      for (const error of errors) {
        const [place] = error.places;
        const sentence = place?.file === file && lackingIn(error, this.#dialect);
        if (sentence) sentences.set(source.tokenAt(place.line, place.column), sentence);
      }
      const edits = sentences.size > 0 ? refusals(source, sentences) : [];
      if (edits.length > 0) this.#texts.set(file, new SourceText(applyEdits(source.text, edits)));
      hasChanged ||= edits.length > 0;
    }
    return hasChanged;
  }

  #refusal(errors: readonly ClangError[]): Refusal {
    const textsOf = (file: string): [SourceText, SourceText] => [
      new SourceText(this.#request.files.find(({ name }) => name === file)!.text),
      this.#texts.get(file)!,
    ];
    const problems = errors.slice(0, MOST_PROBLEMS).map((error) => problemOf(error, this.#dialect, textsOf));
    // What follows a missing type is mostly its echo.
    const lacking = problems.filter(({ code }) => code === 'not-modelled');
    return new Refusal(problems[0].code === 'not-modelled' ? lacking : problems);
  }
}

export async function build(
  request: BuildRequest,
  dialect: Dialect,
  assets: Assets,
  cache: HeaderCache,
): Promise<BuildResult> {
  try {
    const fixed = await fixedFiles(request.dialect, dialect, assets, cache);
    return { wasm: await new Build(request, dialect, assets, fixed).run() };
  } catch (error) {
    if (error instanceof Refusal) return { problems: error.problems };
    throw error;
  }
}
