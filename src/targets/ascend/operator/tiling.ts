// Runs an operator's tiling function, and collects what it chose.
import { formatBytes, LIMITS } from '../../../limits.ts';
import { ambient } from '../../../machine/ambient.ts';
import { fault } from '../../../machine/fault.ts';
import type { Site } from '../../../machine/site.ts';
import { MOST_BLOCKS } from '../ascendc/launch.ts';
import { notModelled } from '../support.ts';
import type { Struct } from './fields.ts';
import type { Host } from './host.ts';
import type { Prototype } from './prototype.ts';
import type { Selected } from './template-keys.ts';

export interface Tiling extends Selected {
  readonly data: Uint8Array;
  /** Absent if the data was written as bare bytes. */
  readonly struct?: Struct;
  readonly key: bigint;
  readonly blocks: number;
  readonly workspaceBytes: number;
  /** Whether outputs get their InitValue. */
  readonly initialisesOutputs: boolean;
  /** Where the key was set, or else where the function was registered. */
  readonly keySite: Site;
}

/** gert::TilingData's capacity and size, which come before the data. */
const HEADER_BYTES = 16;
/** GetWorkspaceSizes gives no more. */
const MOST_WORKSPACES = 16;

export function runTiling(host: Host, { name, site }: Prototype): Tiling {
  const registered = host.registry.functionOf(name, 'tiling');
  if (!registered) {
    throw fault(
      'bad-operator',
      `${name} has no tiling function. Give it one with AICore().SetTiling or IMPL_OP_OPTILING.`,
      { site },
    );
  }
  const [header, sizes, key] = [HEADER_BYTES + LIMITS.tilingBytes, 8 * MOST_WORKSPACES, 8].map((bytes) =>
    host.store(new Uint8Array(bytes)),
  );
  const data = header + HEADER_BYTES;
  host.view.setUint32(header, LIMITS.tilingBytes, true);
  const creator = host.registry.functionOf(name, 'createCompileInfo');
  const compileInfo = creator ? host.call(creator.pointer) : 0;
  const chosen = { blocks: 0, workspaces: 0, describer: 0, initialisesOutputs: false };
  const sites: { key: Site; workspaces: Site; blocks?: Site } = { key: registered.site, workspaces: registered.site };
  host.answer({
    'tiling.compileInfo': () => compileInfo,
    'tiling.data': () => header,
    'tiling.type': (address: number, describer: number) => void (address === data && (chosen.describer = describer)),
    'tiling.workspaces': (count: number) => {
      if (count > MOST_WORKSPACES) return 0;
      [chosen.workspaces, sites.workspaces] = [count, ambient.site];
      return sizes;
    },
    'tiling.workspaceCount': () => chosen.workspaces,
    'tiling.key': () => key,
    'tiling.setKey': (value: number | bigint) => {
      host.view.setBigUint64(key, BigInt(value), true);
      sites.key = ambient.site;
    },
    'tiling.blocks': () => chosen.blocks,
    'tiling.setBlocks': (blocks: number) => void ([chosen.blocks, sites.blocks] = [blocks, ambient.site]),
    'tiling.setNeedAtomic': (needed: boolean) => void (chosen.initialisesOutputs = needed),
  });
  const fix = 'A device would not launch the kernel. Check the shapes, types and attributes against what it tests.';
  host.run(name, 'TilingParse', fix);
  host.run(name, 'tiling', fix);

  const wordAt = (address: number): bigint => host.view.getBigUint64(address, true);
  const refuse = (problem: string, at: Site = registered.site): Error =>
    fault('bad-tiling', `${name}'s tiling function ${problem}`, { site: at });
  const { blocks, describer, initialisesOutputs } = chosen;
  if (sites.blocks === undefined) throw refuse('never calls SetBlockDim, so the kernel has no blocks to run.');
  if (blocks < 1 || blocks > MOST_BLOCKS) {
    const hint = blocks === 0 ? ' Look for a division that rounds down when the input is small.' : '';
    throw refuse(`asks for ${blocks} blocks, and a launch has from 1 to ${MOST_BLOCKS}.${hint}`, sites.blocks);
  }
  const [dataBytes, workspaceBytes] = [wordAt(header + 8), wordAt(sizes)];
  if (dataBytes > LIMITS.tilingBytes)
    throw refuse(`gives SetDataSize ${dataBytes} bytes, and the limit is ${LIMITS.tilingBytes}.`);
  if (workspaceBytes > LIMITS.tensorBytes) {
    throw refuse(
      `asks for a workspace of ${workspaceBytes} bytes, and the limit is ${formatBytes(LIMITS.tensorBytes)}.`,
      sites.workspaces,
    );
  }
  for (let i = 1; i < chosen.workspaces; i++) {
    if (wordAt(sizes + 8 * i) > 0)
      throw fault('not-modelled', notModelled('A second workspace'), { site: sites.workspaces });
  }
  if (describer) host.call(describer, data);
  return {
    data: host.bytesAt(data, Number(dataBytes)),
    struct: describer ? host.fields.last : undefined,
    key: wordAt(key),
    ...host.keys.argumentsFor(wordAt(key), sites.key),
    blocks,
    workspaceBytes: Number(workspaceBytes),
    initialisesOutputs,
    keySite: sites.key,
  };
}
