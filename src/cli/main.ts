#!/usr/bin/env node
import { basename } from 'node:path';
import { tuneEngine } from './engine.ts';
import { launch } from './launch.ts';

tuneEngine();

const isSpirvOpt = /^spirv-opt(\.\w+)?$/i.test(basename(process.argv[1]));
const args = [...(isSpirvOpt ? ['opt'] : []), ...process.argv.slice(2)];
// The bytecode worth keeping is the optimizer's and the report's.
const command = args[0] === 'report' ? 'report' : 'opt';
const { program, saveBytecode } = launch(command);
if (saveBytecode !== undefined && args[0] === command && !args.includes('--help') && !args.includes('--version')) {
  const onExit = (status: number): unknown => status === 0 && saveBytecode();
  // If a worker does the optimizing, its bytecode is the better.
  process.once('exit', onExit).once('worker', () => process.off('exit', onExit));
}
void program.main(args, isSpirvOpt);
