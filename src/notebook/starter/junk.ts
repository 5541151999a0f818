// What a project's folder holds besides its sources.
import { formatBytes, LIMITS } from '../../limits.ts';

/** A folder that is not looked into: hidden ones such as .git, and what builds and package managers leave. */
export const isJunkFolder = (name: string): boolean =>
  /^(?:\..*|build(?:[_-].*)?|cmake-build-.*|out|CMakeFiles|node_modules|__pycache__|__MACOSX|venv|kernel_meta.*)$/.test(
    name,
  );

/** `path` starts at the folder that the user gave, whose own name may be anything. */
export function isJunk(path: string): boolean {
  const parts = path.split('/');
  return parts.at(-1)!.startsWith('.') || parts[0] === '__MACOSX' || parts.slice(1, -1).some(isJunkFolder);
}

export const isCMakeLists = (path: string): boolean => /(?:^|\/)CMakeLists\.txt$/.test(path);

export const TOO_MUCH =
  `That is too much for one project: the limits are ${LIMITS.projectFiles} files and ` +
  `${formatBytes(LIMITS.projectSourceBytes)} of source. Give the folder of one kernel, program or operator.`;
