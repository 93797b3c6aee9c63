/**
 * Writes a module as WGSL. docs/wgsl.md says what the text keeps.
 *
 * It builds a typed tree of the whole module, names it, and prints it once. What any C-like language shares is in
 * `formats/structured`. A language supplies a `Language`, which spells values and ops, a `Vocabulary`, which says what
 * can be a name, and a printer, which adds the parentheses.
 *
 * The text stays clear of what its readers refuse or get wrong:
 *
 * - An operand that could make a const- or override-expression fail, as in `x / 0`, `x << n` or `a[n]`, is first bound
 *   with `let`. So are the bits of a NaN.
 * - Every `var` in a loop has an initializer. Without one, Dawn can leave it as the last iteration did.
 * - For wgsl_reflect, a condition that starts with a parenthesis is wrapped in another, a member with `@size` or
 *   `@align` has no alias for its type, and a resource that is named only where that library does not look gets a `_ =
 *   name;`.
 */

import { Builder } from '../../../ir/builder.ts';
import type { Module } from '../../../ir/module.ts';
import { calleesFirst } from '../../../ir/walk.ts';
import { unsupported, Wgsl } from '../../../ir/wgsl.ts';
import { Names } from '../../structured/names.ts';
import { chooseNames } from '../../structured/naming.ts';
import { declarePhrases } from '../../structured/phrases.ts';
import type { Declaration } from '../../structured/statement.ts';
import { rulesAtStake } from '../uniformity/index.ts';
import { ruleOf } from '../uniformity/rules.ts';
import { VOCABULARY } from '../words.ts';
import { Declarations } from './declarations.ts';
import { HostNames } from './host-names.ts';
import { formIdioms } from './idioms.ts';
import { print } from './print.ts';
import { shortenPaths } from './short-paths.ts';
import { violationsIn } from './uniformity.ts';

export interface WgslWriteOptions {
  readonly minify?: boolean;
  readonly mangleInterface?: boolean;
}

/** Takes a module that has been lowered for WGSL, and uses it up. */
export function writeWgsl(module: Module, options: WgslWriteOptions = {}): string {
  if (module.entryPoints.length === 0) unsupported('a module with no entry point');
  if (module.functions.length > 1) module.functions = calleesFirst(module.entryPoints.map(({ func }) => func));
  const { minify = false, mangleInterface = false } = options;
  const host = new HostNames(module, minify && mangleInterface);
  if (minify) for (const func of module.functions) shortenPaths(func, host, new Builder(module));
  formIdioms(module);

  const names = new Names(VOCABULARY, minify);
  const source = new Declarations(module, host, names);
  const values = source.all();
  const { declarations: structs, extensions } = source.cx.types;
  const phrases = declarePhrases([...structs, ...values], names);
  // Each follows what it mentions, or wgsl_reflect gets the size of a struct wrong.
  const types = [...phrases, ...structs].sort((a, b) => a.name.serial - b.name.serial);
  const declarations = [...types, ...values];

  const words = chooseNames(declarations, names);
  const renamed = names.lasting.find(({ role, hint, text }) => role === 'fixed' && text !== hint);
  if (renamed !== undefined) unsupported(`a declaration named '${renamed.hint}' here`);
  const severities = filtersFor(module, declarations, words);
  return print({ extensions: [...extensions].sort(), severities, declarations }, minify);
}

/** The module's diagnostic filters, with those that the declarations need besides. `words` are the built-ins in use. */
function filtersFor(
  module: Module,
  declarations: readonly Declaration[],
  words: ReadonlySet<string>,
): Map<string, string> {
  const filters = module.entryPoints[0].decorations.filter(({ kind }) => kind === Wgsl.Diagnostic);
  const severities = new Map(filters.map(({ args: [severity, rule] }) => [rule as string, severity as string]));
  const isUnfiltered = (name: string): boolean => (severities.get(ruleOf(name) ?? '') ?? 'error') === 'error';
  const rules = rulesAtStake([...words].filter(isUnfiltered), module.functions);
  for (const { rule, demand } of rules.length > 0 ? violationsIn(declarations, rules) : []) {
    const what = rule === 'barrier' ? 'a barrier' : `'${demand.call.callee.name}'`;
    if (rule === 'barrier' || module.dialect.demandsUniformity)
      unsupported(`${what} where control is not provably uniform`);
    // SPIR-V has no such rule, so there is no error to hide.
    severities.set(rule, 'off');
  }
  return severities;
}
