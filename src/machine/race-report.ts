import { atLine, onLine, type Diagnostic } from './diagnostic.ts';
import type { Model } from './model.ts';
import type { Access } from './races.ts';

export const VERBS: Record<Access['kind'], string> = { read: 'reads', write: 'writes', atomic: 'atomically updates' };

const SAME_VALUE = 'With this input both write the same values, so the result does not depend on their order.';

export function describeRace(
  model: Model,
  earlier: Access,
  later: Access,
  place: string,
  isSameValue: boolean,
): Diagnostic {
  const who = ({ name, line, agent, pipe }: Access): string =>
    `${name}${onLine(line)} (${agent.label}, ${model.pipes[pipe].name})`;
  const ranBackwards = earlier.agent === later.agent && later.line > 0 && earlier.line > later.line;
  const loop = `Line ${earlier.line} ran first, as in a loop's previous pass.`;
  const notes = [isSameValue && SAME_VALUE, ranBackwards && loop, model.raceFix(earlier, later)];
  return {
    check: 'racecheck',
    severity: isSameValue ? 'warning' : 'error',
    message:
      `${who(later)} ${VERBS[later.kind]} ${place}, which ${who(earlier)} ${VERBS[earlier.kind]}, and nothing ` +
      `orders the two. ${notes.filter(Boolean).join(' ')}`,
    ...atLine(later.line),
    ...(earlier.line > 0 && { otherLine: earlier.line }),
    core: later.agent.id,
  };
}
