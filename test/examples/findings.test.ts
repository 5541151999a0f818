// Runs each example of docs/findings.md, put together as the page tells its reader to.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { sourcesOf } from '../../src/examples/sources.ts';
import { LIMITS } from '../../src/limits.ts';
import { CODES } from '../../src/machine/codes.ts';
import { run } from '../notebook/run.ts';

const PLACE = /\/\/ The example goes here.*/;
const SUMMARY =
  /^\*\*(Error|Warning), (stops the launch|diagnostic)\*\* · (.+) · (?:\[(.+) (set-up|imports)\]\(#(.+)\)|no set-up)$/m;

function sectionsOf(text, marks) {
  const sections = text.split(new RegExp(`^${marks} `, 'm')).slice(1);
  return sections.map((body) => ({ title: body.slice(0, body.indexOf('\n')), body }));
}

const blockIn = (body, language) => new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'm').exec(body)[1];

const [howToRun, ...checks] = sectionsOf(readFileSync('docs/findings.md', 'utf8'), '##');
const setUps = new Map(
  sectionsOf(howToRun.body, '###').map(({ title, body }) => [title, /^```\w+\n([^]*?)^```/m.exec(body)?.[1]]),
);
const OPERATOR = await sourcesOf('source-operator');

/** The set-ups that are programs. */
const PROGRAMS = { 'C++': ['ascendc', 'main.asc', 'atlas-a2'], 'CUDA C++': ['cuda', 'main.cu', 'a100'] };
const RUN_OPERATOR = `import { randn } from 'kernelscope';
import { loadOperator } from 'kernelscope/ascendc';
await (await loadOperator('softplus')).run([randn(64, 'float16')]);`;

/** The unmarked lines of `diff`, and those with `mark`. */
function versionOf(diff, mark) {
  const kept = diff.split('\n').filter((line) => line[0] === ' ' || line[0] === mark);
  return kept.map((line) => line.slice(1)).join('\n');
}

/** The notebook of one version, with its source files. */
function notebookOf(diff, mark, setUp, part) {
  const example = versionOf(diff, mark);
  if (setUp === 'Operator') {
    const sources = OPERATOR.map(({ name, text }) => ({
      name,
      text: text.replace(versionOf(diff, '+'), () => example),
    }));
    return { source: RUN_OPERATOR, sources };
  }
  const filled = part === 'set-up' && setUps.get(setUp).replace(PLACE, () => example);
  if (setUp in PROGRAMS) {
    const [module, name, device] = PROGRAMS[setUp];
    const source = `import { runProgram } from 'kernelscope/${module}';\nawait runProgram('${name}', { device: '${device}' });`;
    return { source, sources: [{ name, text: filled }] };
  }
  if (filled) return { source: filled };
  const imports = part === 'imports' ? setUps.get(setUp).match(/^import [^;]*;/gm) : [];
  return { source: [...imports, example].join('\n') };
}

const entries = checks.flatMap(({ title: check, body: group }) =>
  sectionsOf(group, '###').map(({ title: code, body }) => {
    const summary = SUMMARY.exec(body);
    if (!summary) throw new Error(`The entry for ${code} has no line with its severity, targets and set-up.`);
    const [, severity, outcome, targets, setUp, part, anchor] = summary;
    const [faulty, fixed] = ['-', '+'].map((mark) => notebookOf(blockIn(body, 'diff'), mark, setUp, part));
    const stops = outcome === 'stops the launch';
    return { code, check, severity: severity.toLowerCase(), stops, targets, setUp, anchor, faulty, fixed };
  }),
);

/** With `stray`, timers are watched as they are on the command line. */
function runExample({ source, sources = [] }) {
  const files = new Map(sources.map(({ name, text }) => [name, new TextEncoder().encode(text)]));
  return run(source, { files, stray: new Promise(() => {}) });
}

it('has one entry for each code, under its check and with its severity', () => {
  const listed = entries.map(({ code, check, severity }) => `${code} ${check} ${severity}`);
  const known = Object.entries(CODES).map(([code, { check, severity }]) => `${code} ${check} ${severity}`);
  expect(listed.sort()).toEqual(known.sort());
});

it('links each example to the set-up that it names, which is for one of its targets', () => {
  for (const { code, targets, setUp, anchor } of entries.filter((entry) => entry.setUp)) {
    expect(anchor, code).toBe(setUp.toLowerCase().replaceAll(' ', '-').replaceAll('+', ''));
    expect(targets.split(', '), code).toContain(setUp.replace(/^(Two-core|Cube|Mixed) /, ''));
  }
});

describe.each(entries.map((entry) => [entry.code, entry]))('%s', (code, { severity, stops, faulty, fixed }) => {
  it('is all that the faulty version gives', async () => {
    const { error, diagnostics } = await runExample(faulty);
    if (stops) {
      expect(error).toMatchObject({ name: 'DeviceError', fault: { code, severity } });
      expect(diagnostics).toEqual([]);
      return;
    }
    expect(error).toBeUndefined();
    // This one cannot come alone: it follows the findings that reached the limit.
    const own = code === 'too-many-findings' ? diagnostics.slice(LIMITS.diagnostics) : diagnostics;
    expect(new Set(own.map((found) => `${found.code} ${found.severity}`))).toEqual(new Set([`${code} ${severity}`]));
  });

  it('is gone from the fixed version, which runs clean', async () => {
    const { error, diagnostics } = await runExample(fixed);
    expect({ error, diagnostics }).toEqual({ error: undefined, diagnostics: [] });
  });
});
