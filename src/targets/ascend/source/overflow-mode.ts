// SetOverflow, by which the vendor's operators choose between infinities and saturation. A kernel here keeps the rule that
// its chip starts with, so vector work under the other rule is reported.
import type { Site } from '../../../machine/site.ts';
import { currentBlock, type Block } from '../block.ts';
import { Pipe } from '../pipes.ts';

/** For each block that has called it: the call that asks for the other rule, and the vector work before that. */
const OTHER_RULE = new WeakMap<Block, { readonly site: Site; readonly lastWork: number } | undefined>();

const lastVectorWork = ({ core }: Block): number => core.machine.trace.lastWorkOn(core.id, Pipe.V);

function reportWorkSince(block: Block): void {
  const since = OTHER_RULE.get(block);
  if (!since || since.lastWork === lastVectorWork(block)) return;
  const [asked, shown] = block.profile.saturates.value
    ? ['give infinities', 'saturate']
    : ['saturate', 'give infinities'];
  block.core.report({ code: 'ignored-mode', site: since.site }, () => {
    return `SetOverflow makes the vector calls after it ${asked}, which is not modelled: here they ${shown}. Results without overflow are the same.`;
  });
}

export function setOverflow(givesInfinities: boolean): void {
  const block = currentBlock('SetOverflow');
  if (!OTHER_RULE.has(block)) block.atEnd.push(() => reportWorkSince(block));
  reportWorkSince(block);
  const differs = givesInfinities === block.profile.saturates.value;
  OTHER_RULE.set(block, differs ? { site: block.core.site, lastWork: lastVectorWork(block) } : undefined);
}
