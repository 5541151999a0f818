#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { reasonOf } from './disk.ts';
import { initCommand } from './init.ts';
import { linkCommand } from './link.ts';
import { DEFAULT_DEVICES, parseDefine, parseDevice, parseInclude } from './program-usage.ts';
import { runCommand } from './run.ts';
import { DEFAULT_PORT, serveCommand } from './serve.ts';
import { parseBase, parsePair, parsePort, parseSeconds, UsageError } from './usage.ts';

const program = new Command('kernelscope')
  .description('A notebook that runs accelerator kernels on a device simulator.')
  .version(version)
  .showHelpAfterError('See `kernelscope --help`.')
  .exitOverride();

const notebookCommand = (name: string): Command =>
  program
    .command(name)
    .option('--set <LABEL=VALUE>', 'set a control; may be repeated', parsePair)
    .option('--file <NAME=PATH>', 'give the notebook the file at PATH under NAME; may be repeated', parsePair);

program
  .command('serve', { isDefault: true })
  .description('serve the playground on this machine only, and print its URL (the default command)')
  .option('--port <N>', `0 takes any free port (default: ${DEFAULT_PORT}, or the next that is free)`, parsePort)
  .allowExcessArguments()
  .action((options, { args: [word] }: Command) => {
    if (word !== undefined)
      throw new UsageError(`Unknown command '${word}'. Use serve, run, init or link, as in \`kernelscope run FILE\`.`);
    return serveCommand(options);
  });

notebookCommand('run')
  .summary('run a notebook, or a CUDA or Ascend C program, without a browser; this is no sandbox')
  .description(
    'Run a notebook, or the main of CUDA or Ascend C source files, without a browser. This is no sandbox: the notebook can do whatever you can.',
  )
  .usage('[options] <files...> [-- ARGS]')
  .argument('<files...>', "a .ts or .kernelscope notebook, or a program's .cu, .asc and .cpp files")
  .option('--json', 'print the results as one JSON object')
  .option('--strict', 'fail on warnings too')
  .option('--timeout <SECONDS>', 'stop the run after this long, and name the line that was running', parseSeconds)
  .option('--trace <PATH>', "write the run's timelines as Chrome trace JSON, which Perfetto opens")
  .option(
    '--device <ID>',
    `the device for a program (default: ${DEFAULT_DEVICES.cuda} if a file is .cu, or else ${DEFAULT_DEVICES.ascend})`,
    parseDevice,
  )
  .option('-D <NAME=VALUE>', 'define a macro for a program; may be repeated', parseDefine)
  .option('-I <DIR>', "look there for a program's headers; may be repeated", parseInclude)
  .option('--no-auto-sync', 'run an Ascend C program as if it was compiled with --cce-auto-sync=off')
  .option('--no-values', "time an Ascend C program's launches without computing their values")
  .option('--fast-math', "compile a CUDA program as nvcc's --use_fast_math does")
  .option('--ftz', "flush a CUDA program's subnormal floats to zero, as nvcc's --ftz=true does")
  .addHelpText(
    'after',
    '\nExit status: 1 for a thrown error, an error diagnostic, a missed tolerance, a budget that no\n' +
      'run meets, a main that does not return 0, a timeout or, with --strict, a warning; 2 for bad\n' +
      'usage; otherwise 0.',
  )
  .action((operands: string[], options) => {
    // Commander joins what follows `--` to the files. If no file comes before it, it only marks the end of the options.
    const dashes = process.argv.indexOf('--');
    const files = Math.max(1, operands.length - (dashes < 0 ? 0 : process.argv.length - dashes - 1));
    return runCommand(operands.slice(0, files), operands.slice(files), options);
  });

program
  .command('init')
  .description('write a notebook that runs your own Ascend C: a kernel, a program or an operator project')
  .argument('<path>', 'a source file or a project folder')
  .action(initCommand);

notebookCommand('link')
  .argument('<file>', 'the notebook, a .ts or .kernelscope file')
  .description('print a link that holds the notebook, with its source files and the small files that it loads')
  .requiredOption('--base <URL>', 'where the playground is hosted', parseBase)
  .option('--embed', 'print HTML that embeds the notebook')
  .addOption(new Option('--markdown', 'print a Markdown link').conflicts('embed'))
  .action(linkCommand);

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that has seen enough, as `head` does, closes the pipe. The run goes on, to give its exit status.
    if (error.code === 'EPIPE') return;
    if (stream === process.stdout) console.error(`error: Cannot write the output: ${reasonOf(error)}.`);
    process.exit(1);
  });
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    console.error(`error: ${(error as Error).message}`);
    process.exitCode = error instanceof UsageError ? 2 : 1;
  }
}
