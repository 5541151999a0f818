// From one of the user's files to LLVM's IR: Clang's preprocessor, our changes, and Clang's front end.
import { LIMITS } from '../limits.ts';
import { frontEndCommand, MACROS, preprocessCommand, UNIT_NAME, WORK } from './commands.ts';
import type { Dialect, Side } from './dialect.ts';
import { refusals, type Unknown } from './lacking.ts';
import type { Language } from './language.ts';
import { lackingIn, parseErrors, problemsOf, type ClangError, type Locate } from './messages.ts';
import { outputOf } from './outcomes.ts';
import { encode, preludeFiles, type Files, type HeaderCache } from './prelude.ts';
import { Refusal, type BuildRequest } from './request.ts';
import { SourceText } from './source-text.ts';
import { runTool, type Assets, type Outcome } from './toolchain.ts';
import { Unit, withoutLineDirectives, WRAPPER } from './unit.ts';

/** Each round of refusals lets Clang get further, where it may find more names that we lack. */
const MOST_ROUNDS = 16;

const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

export interface Reading {
  readonly unit: Unit;
  readonly ir: string;
  /** The unit's text before any refusal was put into it. */
  readonly preprocessed: string;
}

export class Reader {
  /** The user's files. */
  readonly texts: ReadonlyMap<string, string>;
  readonly #request: BuildRequest;
  readonly #dialect: Dialect;
  readonly #assets: Assets;
  readonly #cache: HeaderCache;

  constructor(request: BuildRequest, dialect: Dialect, assets: Assets, cache: HeaderCache) {
    this.#request = request;
    this.#dialect = dialect;
    this.#assets = assets;
    this.#cache = cache;
    this.texts = new Map(request.files.map(({ name, text }) => [name, withoutLineDirectives(text)]));
  }

  async read(name: string, side: Side): Promise<Reading> {
    const prelude = await preludeFiles(side, this.#dialect, this.#assets, this.#cache);
    return this.#translate(name, side, prelude, await this.#preprocess(name, side.language, prelude));
  }

  /** The same file under other macros. Undefined if they change nothing in it. */
  async readTwin(
    name: string,
    side: Side,
    defines: BuildRequest['defines'],
    first: Reading,
  ): Promise<Reading | undefined> {
    const prelude = await preludeFiles(side, this.#dialect, this.#assets, this.#cache);
    const unit = await this.#preprocess(name, side.language, prelude, defines);
    return unit.source.text === first.preprocessed ? undefined : this.#translate(name, side, prelude, unit);
  }

  async #translate(name: string, { language }: Side, prelude: Files, unit: Unit): Promise<Reading> {
    const preprocessed = unit.source.text;
    const ir = await this.#frontEnd(unit, language, new Map([...prelude, [UNIT_NAME, encode(`${name}\0`)]]));
    return { unit, ir, preprocessed };
  }

  async #preprocess(
    name: string,
    language: Language,
    prelude: Files,
    defines: BuildRequest['defines'] = this.#request.defines,
  ): Promise<Unit> {
    const { files: sources, includes, before, after } = this.#request;
    const wrapper = [
      `#include "${MACROS}"`,
      language.preamble,
      this.#dialect.preamble(sources),
      ...defines.map(([macro, value]) => `#define ${macro} ${value}`),
      before,
      `#include "${name}"`,
      after,
    ];
    const own = [...this.texts, [WRAPPER, `${wrapper.join('\n')}\n`]].map(
      ([file, text]) => [file, encode(text)] as const,
    );
    const to = `${WORK}/unit.ii`;
    const command = preprocessCommand(language, includes, WRAPPER, to);
    const outcome = await runTool(this.#assets, command, new Map([...own, ...prelude]), LIMITS.expandedBytes);
    this.#refuseErrors(outcome, ({ file, line, column }) => {
      const text = this.texts.get(file);
      return text === undefined ? undefined : { file, line, before: new SourceText(text).before(line, column) };
    });
    return new Unit(decode(outputOf(outcome, to)), (file) => this.texts.has(file), language);
  }

  async #frontEnd(unit: Unit, language: Language, prelude: Files): Promise<string> {
    const [from, to] = [`${WORK}/unit.ii`, `${WORK}/unit.ll`];
    const command = frontEndCommand(language, this.#dialect.describesParameters, from, to);
    for (let round = 1; ; round++) {
      const outcome = await runTool(this.#assets, command, new Map([...prelude, [from, encode(unit.source.text)]]));
      const unknowns = parseErrors(outcome.messages).map((error) => this.#unknownIn(unit, error));
      const edits = round < MOST_ROUNDS ? refusals(unit.source, unknowns, language.refusal) : [];
      if (edits.length > 0) {
        unit.edit(edits);
        continue;
      }
      this.#refuseErrors(outcome, (place) => {
        const origin = unit.originOf(place);
        return origin && { ...origin, before: unit.source.before(place.line, place.column) };
      });
      return decode(outputOf(outcome, to));
    }
  }

  #unknownIn(unit: Unit, error: ClangError): Unknown {
    const places = error.places.filter((place) => unit.originOf(place));
    return {
      sentence: lackingIn(error, this.#dialect),
      tokens: places.map(({ line, column }) => unit.source.tokenAt(line, column)),
    };
  }

  #refuseErrors({ messages }: Outcome, locate: Locate): void {
    const errors = parseErrors(messages);
    if (errors.length > 0) throw new Refusal(problemsOf(errors, this.#dialect, locate, this.texts));
  }
}
