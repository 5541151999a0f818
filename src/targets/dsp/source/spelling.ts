// The checks give their advice in TypeScript's spelling. This turns it into C, for a program that is written in that.

export function inC(message: string): string {
  return message
    .replaceAll('yield* ', '')
    .replace('privateMemory(dtype)', 'privateMemory()')
    .replace("ptr's address", 'The pointer')
    .replace("dmaCopy's dstStrides", "dmaCopy's strides for dst")
    .replace('wait at a barrier instead', 'wait at sys_bar instead')
    .replace(', as the C++ library does in place of throwing or when memory runs out', '')
    .replace('such as memcpy cannot', 'such as strlen cannot')
    .replace('one block between two waits', 'one core between two waits');
}
