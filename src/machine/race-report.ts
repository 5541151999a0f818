import type { Finding } from './findings.ts';
import type { Model } from './model.ts';
import type { Access, Agent } from './races.ts';
import { onLine, positionOf } from './site.ts';

export const VERBS: Record<Access['kind'], string> = { read: 'reads', write: 'writes', atomic: 'atomically updates' };

/** "DataCopy on line 7 (core 2)". */
export const who = ({ name, site, agent }: Pick<Access, 'name' | 'site'> & { readonly agent: Agent }): string =>
  `${name}${onLine(site)} (${agent.label})`;

const SAME_VALUE = 'With this input both write the same values, so the result does not depend on their order.';

export function raceFinding(earlier: Access, later: Access, isSameValue: boolean): Finding {
  const unordered = earlier.agent === later.agent ? 'race-between-pipes' : 'race-between-cores';
  const code = isSameValue ? 'same-value-writes' : unordered;
  return { code, site: later.site, otherSite: earlier.site, core: later.agent.id };
}

export function raceMessage(model: Model, earlier: Access, later: Access, place: string, isSameValue: boolean): string {
  const onPipe = ({ name, site, agent, pipe }: Access): string =>
    `${name}${onLine(site)} (${agent.label}, ${model.pipes[pipe].name})`;
  const [first, second] = [earlier, later].map(({ site }) => positionOf(site));
  const ranBackwards =
    earlier.agent === later.agent && first.file === second.file && second.line > 0 && first.line > second.line;
  const loop = `Line ${first.line} ran first, as in a loop's previous pass.`;
  const notes = [isSameValue && SAME_VALUE, ranBackwards && loop, model.raceFix(earlier, later)];
  return (
    `${onPipe(later)} ${VERBS[later.kind]} ${place}, which ${onPipe(earlier)} ${VERBS[earlier.kind]}, and nothing ` +
    `orders the two. ${notes.filter(Boolean).join(' ')}`
  );
}
