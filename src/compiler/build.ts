// One build: each unit goes through Clang's front end, our pass and Clang's back end. Then they are linked.
import { listOf } from '../numeric/arguments.ts';
import { concatenate } from '../numeric/codec.ts';
import { backEndCommand, linkCommand, WORK } from './commands.ts';
import type { DeviceCode, DeviceUnit, Dialect } from './dialect.ts';
import { Pass } from './ir/pass.ts';
import { hasMain, linkProblems } from './link-messages.ts';
import { manifestSection } from './manifest.ts';
import { outputOf } from './outcomes.ts';
import { encode, type HeaderCache } from './prelude.ts';
import { Reader } from './reader.ts';
import { Refusal, type BuildRequest, type BuildResult } from './request.ts';
import { runTool, type Assets } from './toolchain.ts';

export type { HeaderCache };

async function backEnd(assets: Assets, flags: readonly string[], ir: string): Promise<Uint8Array> {
  const [from, to] = [`${WORK}/checked.ll`, `${WORK}/output`];
  return outputOf(await runTool(assets, backEndCommand(flags, from, to), new Map([[from, encode(ir)]])), to);
}

async function link(dialect: Dialect, assets: Assets, pass: Pass, objects: readonly Uint8Array[]): Promise<Uint8Array> {
  const files = new Map(objects.map((object, nth) => [`${WORK}/${nth}.o`, object]));
  const module = `${WORK}/module.wasm`;
  const outcome = await runTool(assets, linkCommand(dialect, [...files.keys()], module), files);
  const problems = linkProblems(outcome.messages, pass);
  if (problems.length > 0) throw new Refusal(problems);
  return outputOf(outcome, module);
}

async function compile(request: BuildRequest, dialect: Dialect, assets: Assets, reader: Reader): Promise<Uint8Array> {
  const { language, prelude, split, isProgram } = dialect;
  const pass = new Pass([...reader.texts.keys()], language.ownMemory);
  const objects: Uint8Array[] = [];
  const deviceUnits: DeviceUnit[] = [];
  const twinDefines = dialect.twinDefines?.(request);
  for (const name of request.units) {
    const { host, device } = split?.sidesOf(name, request.files) ?? {
      host: { name: request.dialect, language, prelude },
    };
    if (device) {
      const { unit, ir } = await reader.read(name, device);
      deviceUnits.push({ name, text: ir, siteOf: pass.sites.in(unit) });
    }
    if (host) {
      const reading = await reader.read(name, host);
      objects.push(await backEnd(assets, ['-emit-obj'], pass.run(reading.ir, reading.unit)));
      const twin = twinDefines && (await reader.readTwin(name, host, twinDefines, reading));
      if (twin) objects.push(await backEnd(assets, ['-emit-obj'], pass.runTwin(twin.ir, twin.unit)));
    }
  }
  if (isProgram && !hasMain(pass)) {
    const message = `There is no main in ${listOf(request.units)}. Add the file that has it, or run the kernel alone with compile and launch.`;
    throw new Refusal([{ code: 'compile-error', message }]);
  }

  const device: DeviceCode | undefined = await split?.lower(deviceUnits, {
    defines: new Map(request.defines),
    backEnd: (flags, ir) => backEnd(assets, flags, ir),
    withSupport: (module) => pass.withSupport(module),
    refuse(message, site) {
      throw new Refusal([{ code: 'compile-error', message, ...pass.sites.placeOf(site) }]);
    },
  });
  const manifest = { ...pass.manifest, ...(device && { kernels: device.kernels, details: device.details }) };
  const module = await link(dialect, assets, pass, [...objects, ...(device?.objects ?? [])]);
  return concatenate([module, ...manifestSection(manifest)]);
}

export async function build(
  request: BuildRequest,
  dialect: Dialect,
  assets: Assets,
  cache: HeaderCache,
): Promise<BuildResult> {
  try {
    return { wasm: await compile(request, dialect, assets, new Reader(request, dialect, assets, cache)) };
  } catch (error) {
    if (error instanceof Refusal) return { problems: error.problems };
    throw error;
  }
}
