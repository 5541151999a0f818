/** For each name, as few of its last parts as tell it from the others: `add.h`, or `op_host/add.cpp`. */
export function shortNames(names: readonly string[]): string[] {
  const tail = (name: string, parts: number): string => name.split('/').slice(-parts).join('/');
  return names.map((name) => {
    let parts = 1;
    const isShared = (other: string): boolean => other !== name && tail(other, parts) === tail(name, parts);
    while (tail(name, parts) !== name && names.some(isShared)) parts++;
    return tail(name, parts);
  });
}
