import type { BuildRequest, BuildResult } from '../../compiler/request.ts';

/** A Host's `build` in Node. */
export async function build(request: BuildRequest): Promise<BuildResult> {
  return (await import('./service.ts')).service.build(request);
}
