// The checks give their advice in TypeScript's spelling. This turns it into C++, for a kernel that is written in that.
import { typeInC } from '../../../compiler/c-types.ts';

export function inCpp(message: string): string {
  return message
    .replaceAll('yield* ', '')
    .replace(/\b(SetFlag|WaitFlag)\(HardEvent\.(\w+), /g, '$1<HardEvent::$2>(')
    .replaceAll('HardEvent.', 'HardEvent::')
    .replace(/PipeBarrier\((PIPE_\w+)\)/g, 'PipeBarrier<$1>()')
    .replace(/ReinterpretCast\('(\w+)'\)/g, (_, dtype) => `ReinterpretCast<${typeInC(dtype)}>()`)
    .replaceAll('new LocalTensor', "LocalTensor's constructor")
    .replace('`bufferNum: 1` in elementwise, or ', '');
}
