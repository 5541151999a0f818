// Holds a call to what the chip has, by the table.
import type { Code } from '../../../../machine/codes.ts';
import { listOf } from '../../../../numeric/arguments.ts';
import type { DType } from '../../../../numeric/dtype.ts';
import type { Block } from '../../block.ts';
import { DEVICES, type Family } from '../../devices.ts';
import { noCube, notModelled } from '../../support.ts';
import type { Support } from './entry.ts';

/** "atlas-a2 or atlas-a3". */
export function devicesWhere(holds: (family: Family) => unknown): string {
  return listOf(Object.values(DEVICES).flatMap(({ id, family }) => (holds(family) ? id : [])));
}

/** What would not compile stops the launch. Where it is tolerated, it is an error finding and the kernel goes on. */
export function refuseOrReport(
  { core }: Block,
  code: Code,
  subject: string,
  isTolerated: boolean,
  message: () => string,
): void {
  if (!isTolerated) throw core.fault(code, message());
  core.report({ code, subject }, () => `${message()} The result shown is what it would give if the chip had it.`);
}

/** `what` names the call, and its form or mode where that matters. `dtype` is undefined for a call with no type. */
export function checkSupport(block: Block, what: string, support: Support, dtype: DType | undefined): void {
  const { profile } = block;
  const { family } = profile;
  if (!support.unmodelledTypes && (dtype ? support.chips[family]?.includes(dtype) : support.chips[family])) return;
  const { chips, tolerated, unlisted, instead, unmodelledTypes } = support;
  const has = (types: readonly DType[] | undefined): boolean => !!types && (!dtype || types.includes(dtype));
  const types = chips[family];
  if (has(types)) {
    if (dtype && unmodelledTypes?.includes(dtype))
      throw block.core.fault('not-modelled', notModelled(`${what} on ${dtype}`));
    return;
  }
  if (support.isCube && !profile.cube) throw block.core.fault('not-modelled', noCube(profile, what));
  const others = (): string => devicesWhere((other) => has(chips[other]) && !unlisted?.includes(other));
  refuseOrReport(block, types ? 'unsupported-type' : 'not-on-device', what, has(tolerated?.[family]), () => {
    if (!types)
      return `${what} is not available on ${profile.id} (${profile.product}).${others() && ` Use ${others()}${instead ? `; ${instead}` : ''}.`}`;
    return `${what} takes ${listOf(types)} on ${profile.id}, not ${dtype}. Cast the data first${others() && `, or use ${others()}`}.`;
  });
}
