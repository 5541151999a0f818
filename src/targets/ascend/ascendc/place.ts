// Where a core sits in a launch with more than one kind of core.
import { currentBlock } from '../block.ts';
import { CROSS_CORE_CALLS } from './table/cross-core.ts';
import { resolverOf } from './table/resolve.ts';

const resolve = resolverOf(CROSS_CORE_CALLS);

/** Whether this core is a cube core. In C++ it is `if ASCEND_IS_AIC`. */
export function ASCEND_IS_AIC(): boolean {
  return currentBlock('ASCEND_IS_AIC').seat.unit === 'cube';
}

/** Whether this core is a vector core. In C++ it is `if ASCEND_IS_AIV`. */
export function ASCEND_IS_AIV(): boolean {
  return currentBlock('ASCEND_IS_AIV').seat.unit === 'vector';
}

/** Which of its group's vector cores this is: 0 or 1. On a cube core, 0. */
export function GetSubBlockIdx(...args: []): number {
  return resolve('GetSubBlockIdx', args).block.seat.sub;
}

function coresOfKind(call: 'GetSubBlockNum' | 'GetTaskRatio' | 'GetTaskRation', args: []): number {
  const { seating, seat } = resolve(call, args).block;
  return seating.type[seat.unit];
}

/** How many cores of this core's kind its group has: 2 on a vector core of 'mix(1,2)', and otherwise 1. */
export function GetSubBlockNum(...args: []): number {
  return coresOfKind('GetSubBlockNum', args);
}

/** As GetSubBlockNum. `GetBlockIdx() / GetTaskRatio()`, rounded down, is the group's number on both kinds of core. */
export function GetTaskRatio(...args: []): number {
  return coresOfKind('GetTaskRatio', args);
}

/** The older name of GetTaskRatio. */
export function GetTaskRation(...args: []): number {
  return coresOfKind('GetTaskRation', args);
}
