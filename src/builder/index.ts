// The compiler with every target's dialects. It runs in a thread of its own, in the page and in Node.
import { build, type HeaderCache } from '../compiler/build.ts';
import type { Dialect } from '../compiler/dialect.ts';
import type { BuildRequest, BuildResult } from '../compiler/request.ts';
import type { Assets } from '../compiler/toolchain.ts';
import { lackingInAscendC } from './vendor-names.ts';
import { ascendDialects } from '../targets/ascend/source/dialects.ts';

export type { Assets, HeaderCache };

const DIALECTS: Record<BuildRequest['dialect'], Dialect> = ascendDialects(lackingInAscendC);

/** Call what it returns for one request at a time. */
export function createBuilder(assets: Assets, cache: HeaderCache): (request: BuildRequest) => Promise<BuildResult> {
  return (request) => build(request, DIALECTS[request.dialect], assets, cache);
}
