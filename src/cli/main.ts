#!/usr/bin/env node
import { loadProgram } from './launch.ts';

const args = process.argv.slice(2);
// The bytecode worth keeping is the optimizer's.
void loadProgram(args[0] === 'opt' && !args.includes('--help')).main(args);
