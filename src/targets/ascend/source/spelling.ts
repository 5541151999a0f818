// The checks give their advice in TypeScript's spelling. This turns it into C++, for a kernel that is written in that.

const CPP_TYPES: Record<string, string> = { float16: 'half', float32: 'float', float64: 'double' };

export function inCpp(message: string): string {
  return message
    .replaceAll('yield* ', '')
    .replace(/\b(SetFlag|WaitFlag)\(HardEvent\.(\w+), /g, '$1<HardEvent::$2>(')
    .replaceAll('HardEvent.', 'HardEvent::')
    .replace(/PipeBarrier\((PIPE_\w+)\)/g, 'PipeBarrier<$1>()')
    .replace(/ReinterpretCast\('(\w+)'\)/g, (_, dtype) => `ReinterpretCast<${CPP_TYPES[dtype] ?? `${dtype}_t`}>()`)
    .replaceAll('new LocalTensor', "LocalTensor's constructor")
    .replace('`bufferNum: 1` in elementwise, or ', '');
}
