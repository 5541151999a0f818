// Ending a launch, on any target.
import { ambient } from './ambient.ts';
import type { Code } from './codes.ts';
import { DeviceError } from './diagnostic.ts';
import { diagnosticOf, type Findings, type Finding } from './findings.ts';

/** A fault that stops the device, to be thrown. By default it lies at the call that is running. */
export function fault(code: Code, message: string, where: Partial<Finding> = {}): DeviceError {
  return new DeviceError(diagnosticOf({ code, site: ambient.site, ...where }, message));
}

/** A launch that threw has no Run to hold its findings. They go with a DeviceError, or else to the notebook. */
export function keepFindings(error: unknown, findings: Findings): void {
  if (error instanceof DeviceError) {
    findings.named(error.diagnostic);
    error.diagnostics = findings.list();
  } else for (const diagnostic of findings.list()) ambient.report?.(diagnostic);
}
