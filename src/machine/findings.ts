// Making diagnostics, and merging those of one launch.
import { LIMITS } from '../limits.ts';
import { CODES, type Code } from './codes.ts';
import type { Diagnostic } from './diagnostic.ts';
import { atLine, NO_SITE, statementOf, type Site } from './site.ts';
import type { Timeline } from './timeline.ts';

/** A fault, apart from its words. */
export interface Finding {
  readonly code: Code;
  readonly site: Site;
  /** A second place that takes part, such as the earlier access of a race. */
  readonly otherSite?: Site;
  readonly core?: number;
  /** What the fault is about, where one call can have it twice: an operand, an argument or a flag. */
  readonly subject?: string | number;
  /** Takes the place of the sites and the subject in telling faults apart. */
  readonly identity?: string;
}

export function diagnosticOf({ code, site, otherSite = NO_SITE, core }: Finding, message: string): Diagnostic {
  const other = atLine(otherSite);
  return {
    ...CODES[code],
    code,
    message,
    ...atLine(site),
    ...(other.line !== undefined && { otherLine: other.line }),
    ...(other.file !== undefined && { otherFile: other.file }),
    ...(core !== undefined && { core }),
  };
}

/** A fault between two places goes by their statements, in either order, since either access may have run first. */
function keyOf({ code, site, otherSite = NO_SITE, subject, identity }: Finding): string {
  if (identity !== undefined) return `${code} ${identity}`;
  if (otherSite === NO_SITE) return `${code} ${site} ${subject}`;
  const [one, other] = [statementOf(site), statementOf(otherSite)];
  return `${code} ${Math.min(one, other)} ${Math.max(one, other)} ${subject}`;
}

/** The diagnostics of one launch. The same fault on every core and tile is one diagnostic with a count. */
export class Findings {
  /** Set for a kernel in another language than the one that the advice is spelt in. */
  reword: (message: string) => string = String;
  /** Set where cores go by their kind. */
  cores: Timeline['cores'];
  readonly #byKey = new Map<string, Diagnostic>();
  readonly #dropped = new Set<string>();
  #droppedAnError = false;

  /** `message` runs only for the first of its kind. */
  add(finding: Finding, message: () => string): void {
    const key = keyOf(finding);
    const known = this.#byKey.get(key);
    if (known) known.count = (known.count ?? 1) + 1;
    else this.#keep(key, CODES[finding.code].severity, () => diagnosticOf(finding, this.reword(message())));
  }

  /** Takes over what another run of the same launch found by `check`, where this one did not find it too. */
  adopt(other: Findings, check: Diagnostic['check']): void {
    for (const [key, found] of other.#byKey) {
      if (found.check === check && !this.#byKey.has(key)) this.#keep(key, found.severity, () => found);
    }
  }

  /** Adds the name of its core, where cores have names. */
  named(diagnostic: Diagnostic): Diagnostic {
    const core = this.cores?.[diagnostic.core ?? -1];
    return core ? Object.assign(diagnostic, { coreName: `${core.kind} ${core.number}` }) : diagnostic;
  }

  list(): Diagnostic[] {
    const found = [...this.#byKey.values()].map((diagnostic) => this.named(diagnostic));
    if (this.#dropped.size === 0) return found;
    const message = `${this.#dropped.size} more findings were left out: the limit is ${LIMITS.diagnostics} distinct diagnostics.`;
    const notice = diagnosticOf({ code: 'too-many-findings', site: NO_SITE }, message);
    return [...found, { ...notice, severity: this.#droppedAnError ? 'error' : 'warning' }];
  }

  #keep(key: string, severity: Diagnostic['severity'], describe: () => Diagnostic): void {
    if (this.#byKey.size < LIMITS.diagnostics) return void this.#byKey.set(key, describe());
    this.#dropped.add(key);
    this.#droppedAnError ||= severity === 'error';
  }
}
