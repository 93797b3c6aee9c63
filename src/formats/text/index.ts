/** The IR as text, which holds all that a module does. docs/inside.md gives the syntax. */
export { parseModule } from './parse-module.ts';
export { type Listing, printModule, steadyPrinter } from './print-module.ts';
