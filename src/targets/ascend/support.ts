// Refusing what a device lacks, by name.
import { fault } from '../../machine/fault.ts';
import { checkChoice, listOf } from '../../numeric/arguments.ts';
import { DEVICES, type AscendDevice, type Feature, type Profile } from './devices.ts';

export function profileOf(device: unknown): Profile {
  return DEVICES[checkChoice(device, 'The device', Object.keys(DEVICES) as AscendDevice[])];
}

/** Why `what` cannot run on this device, and where it can. */
export function lacking(profile: Profile, what: string, feature: Feature): string {
  const others = Object.values(DEVICES)
    .filter(({ features }) => features.includes(feature) && (feature === 'TBE' || features.includes('Ascend C')))
    .map(({ id }) => id);
  return `${what} is not available on ${profile.id} (${profile.product}). Use ${listOf(others)}.`;
}

/** The profile of a device that has Ascend C. */
export function ascendCProfile(device: unknown): Profile {
  const profile = profileOf(device);
  if (!profile.features.includes('Ascend C')) throw fault('not-on-device', lacking(profile, 'Ascend C', 'Ascend C'));
  return profile;
}

/** For something that is the vendor's and that the simulator lacks. `what` starts the sentence. */
export function notModelled(what: string): string {
  return `${what} is part of Ascend C, and is not modelled in Kernelscope.`;
}

/** For a chip whose cube unit the simulator lacks. */
export function noCube(profile: Profile, what: string): string {
  const others = Object.values(DEVICES).flatMap(({ id, cube }) => (cube ? id : []));
  return `${what} belongs to the cube unit, which is not modelled on ${profile.id}. Use ${listOf(others)}.`;
}
