// What an operator's kernel asks of its tiling: the other side of `headers/kernelscope/operator_kernel.h`.
import type { Calls } from '../../../compiler/runtime/process.ts';
import { ambient } from '../../../machine/ambient.ts';
import { fault } from '../../../machine/fault.ts';
import type { Site } from '../../../machine/site.ts';
import { listOf } from '../../../numeric/arguments.ts';
import { roundUp } from '../../../numeric/partition.ts';
import { POISON } from '../../../numeric/tensor.ts';
import { currentBlock } from '../block.ts';
import type { Tiling } from './tiling.ts';

/** The vendor's build rounds the tiling data up to a multiple of this. */
const TILING_UNIT = 8;

export class KernelCalls {
  readonly calls: Calls;
  /** The addresses of its two parts, once the launch has placed them. */
  readonly workspace = { system: 0, user: 0 };
  readonly #tiling: Tiling;
  /** The keys that the kernel has tested for, with the line of the first test. */
  readonly #tested = new Set<bigint>();
  #firstTest: Site | undefined;

  constructor(operator: string, tiling: Tiling, memoryAt: (address: number, length: number) => Uint8Array) {
    const { data, key } = tiling;
    this.#tiling = tiling;
    this.calls = {
      'operator.keyIs': (candidate: number | bigint) => {
        this.#tested.add(BigInt(candidate));
        this.#firstTest ??= ambient.site;
        return BigInt(candidate) === key;
      },
      // The launch has set the workspaces, and the kernel's own parameter points at the user's.
      SetSysWorkspace: () => {},
      GetSysWorkSpacePtr: () => this.workspace.system,
      GetUserWorkspace: () => this.workspace.user,
      'operator.readTiling': (address: number, offset: number, length: number, type: string) => {
        const bytes = offset + length;
        memoryAt(address, length).fill(POISON).set(data.subarray(offset, bytes));
        if (bytes <= roundUp(data.length, TILING_UNIT)) return;
        const { core } = currentBlock('GET_TILING_DATA');
        const reads = `This reads ${bytes} bytes of tiling data as ${type}, but ${operator}'s tiling function gave`;
        if (data.length === 0) {
          throw core.fault('bad-tiling', `${reads} none. After SaveToBuffer, call GetRawTilingData()->SetDataSize.`);
        }
        core.report({ code: 'short-tiling-data' }, () => {
          return `${reads} ${data.length}, so the last fields hold garbage. Read the struct that it saves for the key ${key}.`;
        });
      },
    };
  }

  /** The vendor's build makes one kernel for each key that the source tests for, and a launch with another key fails. */
  checkKeyWasFound(): void {
    const { key, keySite } = this.#tiling;
    if (this.#tested.size === 0 || this.#tested.has(key)) return;
    throw fault(
      'bad-tiling',
      `The tiling key is ${key}, and the kernel has branches only for ${listOf([...this.#tested].map(String), 'and')}. ` +
        `Add one with TILING_KEY_IS(${key}), or set another key. A plain else does not count.`,
      { site: this.#firstTest, otherSite: keySite },
    );
  }
}
