// `fuzz` itself. It is loaded by the first call, with fast-check.
import { checkTolerance, withBounds, type Tolerance } from '../../analysis/compare/tolerance.ts';
import { kindOfFinding, outcomeOf, type Outcome } from '../../analysis/fuzz/outcome.ts';
import { planCases } from '../../analysis/fuzz/plan.ts';
import { draftOf, reportOf } from '../../analysis/fuzz/report.ts';
import { Search, type Step } from '../../analysis/fuzz/search.ts';
import { labelOf, parametersOf, valuesOf, type Case } from '../../analysis/fuzz/space.ts';
import { LimitError, LIMITS } from '../../limits.ts';
import { ambient } from '../../machine/ambient.ts';
import type { Site } from '../../machine/site.ts';
import { checkFunction, checkInteger } from '../../numeric/arguments.ts';
import { checkDisplayOptions } from '../displays.ts';
import type { Host } from '../host.ts';
import { attemptAside, isStandIn } from './stand-in.ts';

const DEFAULT_CASES = 200;

/** How often the page gets the map so far. Nothing that is found depends on the clock. */
const DRAFT_MS = 400;

interface Options {
  title?: string;
  cases?: number;
  seed?: number;
  tolerance?: Tolerance;
}

interface Result<Values> {
  passed: boolean;
  cases: number;
  failures: { parameters: Values; message: string }[];
}

/** Who called `fuzz`, and from where. */
interface Caller {
  host: Host;
  site: Site;
}

function checked(options: Options): Options & { cases: number; seed: number } {
  checkDisplayOptions(options, 'fuzz', ['cases', 'seed', 'tolerance']);
  checkTolerance(options.tolerance, "fuzz's tolerance");
  const cases = checkInteger(options.cases ?? DEFAULT_CASES, "fuzz's cases", 1);
  if (cases > LIMITS.fuzzCases) {
    throw new LimitError(
      `fuzz was asked for ${cases} cases, and the limit is ${LIMITS.fuzzCases}. Call it again with another seed.`,
    );
  }
  const seed = checkInteger(options.seed ?? 0, "fuzz's seed", 0, 2 ** 32 - 1);
  return { title: options.title, cases, seed, tolerance: withBounds(options.tolerance) };
}

async function fuzzNow<Values>(
  { host, site }: Caller,
  given: unknown,
  attempt: (values: Values) => unknown,
  options: Options,
): Promise<Result<Values>> {
  ambient.site = site;
  const parameters = parametersOf(given);
  checkFunction(attempt, "fuzz's second argument");
  const setting = { ...checked(options), functionName: attempt.name, heldTo: new Set<string>() };
  const warned = new Set<string>();

  async function tryCase(numbers: Case): Promise<Outcome> {
    const label = labelOf(parameters, numbers);
    const attempted = await attemptAside(host, () => attempt(valuesOf(parameters, numbers) as Values));
    const outcome = outcomeOf(attempted, setting.tolerance, label);
    if (outcome.compared) setting.heldTo.add(outcome.compared.heldTo);
    // A warning fails no case. The notebook hears of the first of each kind, unless a failure's display may have it.
    for (const warning of outcome.symptoms.length === 0 ? outcome.findings : []) {
      if (warned.has(kindOfFinding(warning))) continue;
      warned.add(kindOfFinding(warning));
      ambient.report?.({ ...warning, message: `${warning.message} (fuzz first saw this with ${label}.)` });
    }
    return outcome;
  }

  const search = new Search(parameters, planCases(parameters, setting.cases, setting.seed), tryCase);
  let drafted = { at: performance.now(), kinds: 0 };
  await search.run(({ stage, numbers, done, total }: Step) => {
    // The next case may never end, so the first failures are sent at once.
    const hasNews = search.kinds > drafted.kinds && drafted.kinds < LIMITS.fuzzFailures;
    const isDue = host.showsDisplays && (hasNews || performance.now() - drafted.at > DRAFT_MS);
    const label = `${setting.title ?? 'fuzz'}, ${stage} ${labelOf(parameters, numbers)}`;
    host.progress({ label, done, total, draft: isDue ? draftOf(search, setting) : undefined });
    if (isDue) drafted = { at: performance.now(), kinds: search.kinds };
  });

  if (host.showsDisplays) {
    const { display, answer } = reportOf(search, setting);
    host.display(display, answer);
  }
  const failures = search.examples().map(({ numbers, symptoms }) => ({
    parameters: valuesOf(parameters, numbers) as Values,
    message: symptoms[0].message,
  }));
  return { passed: failures.length === 0, cases: search.tried, failures };
}

let last: Promise<unknown> = Promise.resolve();

/** Calls take turns, since a finding does not say which of two cases in flight it belongs to. */
export function runFuzz<Values>(...call: Parameters<typeof fuzzNow<Values>>): Promise<Result<Values>> {
  if (isStandIn(call[0].host))
    throw new Error('fuzz was called while a case of another fuzz was running. Give one fuzz all the parameters.');
  const turn = last.then(() => fuzzNow(...call));
  last = turn.catch(() => {});
  return turn;
}
