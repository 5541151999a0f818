// The 310P sorts region proposals of 8 elements, where later chips sort pairs. Only pairs are modelled.
import { fault } from '../../../../machine/fault.ts';
import type { Profile } from '../../devices.ts';
import { notModelled } from '../../support.ts';

export function refuseProposals({ family, id }: Profile, call: string): void {
  if (family === '310P') throw fault('not-modelled', notModelled(`${call} on the region proposals of ${id}`));
}

/** The vendor's library has one code for these chips, and another for A2. */
export const sortsAs950 = ({ family }: Profile): boolean => family === '950' || family === 'Kirin';
