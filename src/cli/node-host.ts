// The Host of a Node program that imports the package. Its files are relative to the working directory.
import { host, installHost } from '../api/host.ts';
import { normalise } from '../compiler/paths.ts';
import { build } from './compiler/build.ts';
import { filesBelow, findDataFile, readDataFile, writeDataFile } from './disk.ts';

installHost({
  ...host(),
  findFile: findDataFile,
  readFile: readDataFile,
  listFiles: (folder) => filesBelow('.', normalise(folder)).sort(),
  saveFile: writeDataFile,
  build,
});
