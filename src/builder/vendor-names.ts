import { vendorSentence } from '../notebook/unknown-names/vendor.ts';
import { ASCEND_C } from '../notebook/unknown-names/vendors/ascendc.ts';

/** Without the advice on how to write a name in TypeScript. */
const IN_CPP = {
  groups: ASCEND_C.groups.filter(({ written }) => !written).map((group) => ({ ...group, instead: undefined })),
  instead: {},
};

/** Says that a name of Ascend C is not modelled. Undefined if it is not the vendor's. */
export const lackingInAscendC = (name: string, owner?: string): string | undefined =>
  vendorSentence(IN_CPP, name, owner);
