export function CrossCoreSetFlag(): void {}
export function CrossCoreWaitFlag(): void {}
export function IBSet(): void {}
export function IBWait(): void {}
export function reserveFlagIds(_block: unknown, _ids: readonly number[], _owner: string): void {}
