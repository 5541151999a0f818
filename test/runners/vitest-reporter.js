import { failsForSkipped } from './skipped.js';

/** Fails a run of Vitest in which a test is skipped or still to do. */
class NoSkips {
  onInit(vitest) {
    this.chosen = vitest.config.testNamePattern;
  }

  onTestRunEnd(modules) {
    const skipped = modules.flatMap(({ children }) => [
      ...children.allTests('skipped'),
      ...[...children.allSuites()].filter((suite) => suite.children.size === 0 && suite.state() === 'skipped'),
    ]);
    // Vitest also calls a test skipped if `-t` leaves it out.
    const wanted = skipped.filter(({ fullName }) => !this.chosen || fullName.replaceAll(' > ', ' ').match(this.chosen));
    if (failsForSkipped(wanted.map(({ module, fullName }) => `${module.relativeModuleId} > ${fullName}`)))
      process.exitCode = 1;
  }
}

export const reporters = ['default', ...(process.env.CI ? [new NoSkips()] : [])];
