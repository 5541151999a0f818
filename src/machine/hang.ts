// The words for a launch in which no core can go on.
import { listOf, plural } from '../numeric/arguments.ts';
import type { Core } from './core.ts';
import type { DeviceError } from './diagnostic.ts';
import { fault } from './fault.ts';
import type { Wait } from './flags.ts';
import { onLine } from './site.ts';

export interface Waiter {
  readonly core: Core;
  readonly wait: Wait;
}

const MOST_NAMED = 4;

function namesOf(cores: readonly Pick<Core, 'label'>[]): string {
  const labels = cores.slice(0, MOST_NAMED).map(({ label }) => label);
  return listOf(cores.length > MOST_NAMED ? [...labels, `${cores.length - MOST_NAMED} more`] : labels, 'and');
}

/** "core 0 waits", "core 0 and core 1 wait". */
const doing = (cores: readonly Pick<Core, 'label'>[], one: string, many: string): string =>
  `${namesOf(cores)} ${cores.length === 1 ? one : many}`;

/** Those who wait for one flag at one place. */
function groupsOf(waiters: readonly Waiter[]): { wait: Wait; cores: Core[] }[] {
  const groups = new Map<string, { wait: Wait; cores: Core[] }>();
  for (const { core, wait } of waiters) {
    const key = `${wait.id} ${wait.site}`;
    if (!groups.get(key)?.cores.push(core)) groups.set(key, { wait, cores: [core] });
  }
  return [...groups.values()];
}

/** `ended` are the labels of the agents that do not wait. */
export function hang(waiters: readonly Waiter[], ended: readonly Pick<Core, 'label'>[]): DeviceError {
  const [{ core, wait }] = waiters;
  const agents = waiters.length + ended.length;
  const gathering = core.machine.flags.gatheringFor(core.index, wait.id);
  const lacks = gathering
    ? `it waits for ${plural(gathering.flag.count, 'core')}, and only ${doing([...gathering.senders.keys()], 'arrives', 'arrive')}`
    : `${core.label} waits for it, and no core sends it`;
  const where = { site: wait.site, core: core.id };
  if (gathering && gathering.flag.count > agents) {
    const fix = `The launch has only ${plural(agents, 'core')}: wait for that many.`;
    return fault('cores-hang', `${wait.name} hangs: ${lacks}. ${fix}`, where);
  }

  const others = groupsOf(waiters).slice(1);
  const states = others
    .slice(0, MOST_NAMED)
    .map((group) => `${doing(group.cores, 'waits', 'wait')} at ${group.wait.name}${onLine(group.wait.site)}`);
  if (others.length > MOST_NAMED) states.push(`others wait at ${others.length - MOST_NAMED} more places`);
  if (ended.length > 0) states.push(doing(ended, 'has ended', 'have ended'));
  const meanwhile = states.length > 0 ? ` Meanwhile ${states.join('; ')}.` : '';
  const fix =
    (gathering ? gathering.flag.fix : wait.fix) ?? 'Make every core reach the same barriers, in the same order.';
  return fault('cores-hang', `${wait.name} hangs: ${lacks}.${meanwhile} ${fix}`, {
    ...where,
    otherSite: others[0]?.wait.site,
  });
}
