// The one place where the vector core's calls lead to the cube's code: DataCopy serves both.
import { LocalTensor } from './local-tensor.ts';
import type { Resolved } from './table/resolve.ts';

export { copyOnCube } from '../cube/copy.ts';

const isOutsideUb = (tensor: unknown): boolean => LocalTensor.is(tensor) && tensor.space !== 'UB';

export function isCubeCopy({ dst, src, count, params }: Resolved<'DataCopy'>): boolean {
  return isOutsideUb(dst) || isOutsideUb(src) || (count ?? params) === undefined;
}
