// An operator's host code, compiled and started.
import { loadModule, type Module } from '../../../compiler/module.ts';
import type { BuildRequest } from '../../../compiler/request.ts';
import { Process, type Calls } from '../../../compiler/runtime/process.ts';
import { gatherSources } from '../../../compiler/sources.ts';
import type { Workspace } from '../../../compiler/workspace.ts';
import { ambient } from '../../../machine/ambient.ts';
import { fault } from '../../../machine/fault.ts';
import type { Site } from '../../../machine/site.ts';
import type { Profile } from '../devices.ts';
import { platformCalls } from './platform.ts';
import { FieldReader } from './fields.ts';
import type { Project } from './project.ts';
import { Registry, type HostFunction, type Role } from './registry.ts';
import { TemplateKeys } from './template-keys.ts';

const GRAPH_FAILED = 0xffffffff;

/** Source that declares the name itself, or imports it, would not compile with it as a macro. */
const DECLARES_FAILED = /\bGRAPH_FAILED\s*=[^=]|\b(using|define|enum)\b[^;\n(]*\bGRAPH_FAILED\b/;

export function compileHost(
  workspace: Workspace,
  { hostUnits }: Project,
  { defines, includes }: Pick<BuildRequest, 'defines' | 'includes'>,
): Promise<Module> {
  const files = gatherSources(workspace, hostUnits, includes);
  const before = files.some(({ text }) => DECLARES_FAILED.test(text)) ? '' : '#define GRAPH_FAILED __ks_failed()\n';
  const units = [...hostUnits];
  return loadModule(workspace, { dialect: 'ascend-operator-host', files, units, defines, includes, before, after: '' });
}

/** Each run has a new one, so that nothing which the code keeps in a global reaches the next run. */
export class Host {
  readonly fields: FieldReader = new FieldReader(() => this.#process?.view);
  readonly registry: Registry = new Registry(this.fields);
  readonly keys: TemplateKeys = new TemplateKeys(() => this.view);
  readonly #process: Process;
  readonly #answers: Record<string, Calls[string]> = {};
  /** The last line that used GRAPH_FAILED, and the first error that was logged, in the function that is running. */
  #failure: { site?: Site; logged?: string; loggedAt?: Site } = {};

  constructor(module: Module, workspace: Workspace, profile: Profile) {
    const calls = {
      ...platformCalls(profile),
      ...this.fields.calls,
      ...this.registry.calls,
      ...this.keys.calls,
      'host.ask': (name: string, ...args: never[]) => {
        if (Object.hasOwn(this.#answers, name)) return this.#answers[name](...args);
        throw fault('wrong-context', 'This call needs the context of a tiling function. Make it from there.');
      },
      'host.failing': () => void (this.#failure.site = ambient.site),
      'host.logError': (text: string) => {
        this.#failure = { logged: text.trim(), loggedAt: ambient.site, ...this.#failure };
        for (const line of text.trimEnd().split('\n')) workspace.print('stderr', line);
      },
    };
    this.#process = new Process(module, workspace, { calls });
  }

  get view(): DataView {
    return this.#process.view;
  }

  /** Takes on further questions from `__ks::ask`. */
  answer(calls: Calls): void {
    Object.assign(this.#answers, calls);
  }

  /** Copies bytes into the code's memory, and gives their address. */
  store(bytes: Uint8Array): number {
    const address = this.#process.allocate(Math.max(1, bytes.length));
    this.#process.bytes(address, bytes.length).set(bytes);
    return address;
  }

  bytesAt(address: number, length: number): Uint8Array {
    return this.#process.bytes(address, length).slice();
  }

  /** Calls a function that takes one pointer. A context holds nothing, so by default that is any valid address. */
  call(pointer: number, argument: number = this.#process.allocate(1)): number {
    try {
      return this.#process.invoke('callHostFunction', pointer, argument) >>> 0;
    } finally {
      this.#process.flush();
    }
  }

  /** Runs one of an operator's functions, if it has it. `fix` ends the error that its failure gives. */
  run(operator: string, role: Role, fix: string): HostFunction | undefined {
    const registered = this.registry.functionOf(operator, role);
    this.#failure = {};
    const status = registered ? this.call(registered.pointer) : 0;
    if (status === 0) return registered;
    const { site, logged, loggedAt } = this.#failure;
    const returned = status === GRAPH_FAILED ? 'GRAPH_FAILED' : `${status} in place of GRAPH_SUCCESS`;
    const reason = logged === undefined ? '' : `, and logs "${logged}"`;
    throw fault(
      role.startsWith('Infer') ? 'bad-operator' : 'bad-tiling',
      `${operator}'s ${role} function returns ${returned}${reason}. ${fix}`,
      {
        site: loggedAt ?? site ?? registered!.site,
      },
    );
  }
}
