/** The IR as text, which holds all that a module does. docs/ir-text.md gives the syntax. */
export { parseModule } from './parse-module.ts';
export { type PrintOptions, printFunction, printModule, steadyPrinter } from './print-module.ts';
