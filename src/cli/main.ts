#!/usr/bin/env node
import { loadProgram } from './launch.ts';

const args = process.argv.slice(2);
// The bytecode worth keeping is the optimizer's and the report's.
const command = args[0] === 'report' ? 'report' : 'opt';
void loadProgram(command, args[0] === command && !args.includes('--help')).main(args);
