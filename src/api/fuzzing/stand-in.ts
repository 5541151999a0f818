// Runs the user's function for one case, and keeps what it does away from the notebook.
import type { Attempted } from '../../analysis/fuzz/outcome.ts';
import { isInFolder, normalise } from '../../compiler/paths.ts';
import { ambient } from '../../machine/ambient.ts';
import { DeviceError } from '../../machine/diagnostic.ts';
import { installHost, type Host } from '../host.ts';

const STAND_INS = new WeakSet<Host>();

/** Whether a case is running. */
export const isStandIn = (host: Host): boolean => STAND_INS.has(host);

/** Hundreds of cases would pass the limits on displays and saved files. So displays are only kept, and files last one case. */
function standInFor(host: Host, displays: Attempted['displays']): Host {
  const saved = new Map<string, Uint8Array>();
  const standIn: Host = {
    showsDisplays: true,
    display: (display, answer) => void displays.push({ display, answer }),
    waitFor() {},
    saveFile: (name, bytes) => void saved.set(normalise(name), bytes),
    findFile: (name) => saved.get(normalise(name)) ?? host.findFile(name),
    readFile: (name) => saved.get(normalise(name)) ?? host.readFile(name),
    listFiles(folder) {
      const own = [...saved.keys()].filter((name) => isInFolder(name, normalise(folder)));
      return [...new Set([...host.listFiles(folder), ...own])].sort();
    },
    progress: (progress) => host.progress(progress),
    control: (control) => host.control(control),
    noteFile: (name, notes) => host.noteFile(name, notes),
    print: (stream, line) => host.print(stream, line),
    build: (request) => host.build(request),
    describeThrown: (thrown) => host.describeThrown(thrown),
  };
  STAND_INS.add(standIn);
  return standIn;
}

/** Findings come from every launch that `body` makes, whichever Run it returns. */
export async function attemptAside(host: Host, body: () => unknown): Promise<Attempted> {
  const attempted: Attempted = { findings: [], displays: [] };
  const { report, site } = ambient;
  const uninstall = installHost(standInFor(host, attempted.displays));
  ambient.report = (finding) => attempted.findings.push(finding);
  try {
    attempted.returned = await body();
  } catch (error) {
    attempted.thrown = host.describeThrown(error);
    if (error instanceof DeviceError)
      attempted.findings.push(...error.diagnostics.filter((finding) => finding !== error.diagnostic));
  } finally {
    uninstall();
    Object.assign(ambient, { report, site });
  }
  return attempted;
}
