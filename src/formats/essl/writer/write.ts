/**
 * Writes a WebGL shader as GLSL ES, in the version that it came in. docs/webgl.md says what the text keeps.
 *
 * The text stays clear of what browsers refuse or get wrong:
 *
 * - Texture reads and derivatives, with their operands, move under no condition. Their loops do without needless
 *   `break` and `continue`, which make ANGLE read level 0 on Direct3D.
 * - Where the source computed an undefined result at run time, as of `pow(-2., 2.)`, an operand stays in a variable:
 *   browsers fold such a constant expression to zero.
 * - A constant index that is out of range becomes the nearest one, and a constant divisor of zero becomes 1.
 */

import { Signs } from '../../../analysis/signs.ts';
import { beyondEssl, esslVersionOf, type Precision } from '../../../ir/essl.ts';
import { Feature } from '../../../ir/features.ts';
import type { Module } from '../../../ir/module.ts';
import { calleesFirst } from '../../../ir/walk.ts';
import { Effects } from '../../structured/effects.ts';
import { Names } from '../../structured/names.ts';
import { chooseNames } from '../../structured/naming.ts';
import type { Vocabulary } from '../../structured/scope.ts';
import { isBuiltInFunction } from '../reader/builtin-functions.ts';
import { isReservedName } from '../words.ts';
import type { Context } from './context.ts';
import { declarationsOf } from './declarations.ts';
import { chooseDefaults } from './defaults.ts';
import { directivesOf } from './directives.ts';
import { formIdioms } from './idioms.ts';
import { Levels } from './levels.ts';
import { print } from './print.ts';
import { SIGN_RULES } from './sign-rules.ts';
import { Types } from './types.ts';

export interface EsslWriteOptions {
  readonly minify?: boolean;
  /** For text whose functions will be cut out and put into other text. Structs and their members keep their names. */
  readonly splice?: Splice;
}

export interface Splice {
  /** The default precisions there, by type: `float`, `int`, `sampler2D`. The text states these and no others. */
  readonly defaults: ReadonlyMap<string, Precision>;
  /** The names that nothing new may take. */
  readonly taken: ReadonlySet<string>;
}

/** Takes a module that has been lowered for GLSL ES, and uses it up. */
export function writeEssl(module: Module, { minify = false, splice }: EsslWriteOptions = {}): string {
  module.functions = calleesFirst([module.entryPoints[0].func]);
  const names = new Names(vocabularyWithout(splice?.taken), minify);
  const cx = contextFor(module, names, splice?.defaults);
  const declarations = declarationsOf(cx);
  const words = chooseNames(declarations, names);
  const hider = names.lasting.find(({ role, text }) => role === 'fixed' && words.has(text));
  if (hider !== undefined) beyondEssl(`the built-in '${hider.text}' beside a declaration of that name`);
  const defaults = chooseDefaults(declarations, cx.stage, splice?.defaults);
  return print({ directives: directivesOf(module, words), defaults, declarations }, minify);
}

/** Leaves IR that is for the writer alone. `defaults` are given for text that will be spliced. */
function contextFor(module: Module, names: Names, defaults: ReadonlyMap<string, Precision> | undefined): Context {
  const effects = new Effects(module, false);
  const guards = formIdioms(module, effects, names.minify);
  const levels = new Levels(module, defaults);
  // What nothing constrains is then an `int`.
  module.features &= ~Feature.Unsigned;
  return {
    module,
    version: esslVersionOf(module),
    stage: module.entryPoints[0].stage,
    guards,
    names,
    levels,
    types: new Types(module, names, levels, defaults !== undefined),
    signs: new Signs(module, SIGN_RULES),
    effects,
    symbols: new Map(),
    functions: new Map(),
    floats: new Map(),
  };
}

export function vocabularyWithout(taken: ReadonlySet<string> | undefined): Vocabulary {
  return {
    identifier: /^(?!gl_|GL_|_?webgl_|.*__)[A-Za-z_]\w{0,200}$/,
    reserved: { has: (name) => isReservedName(name) || isBuiltInFunction(name) || taken?.has(name) === true },
    // By their frequency in GLSL's own words, which suits a compressor.
    letters: 'etoraicnvfmxlsupydzghwbkqjDCPLMSFTRNAEIOUVWBGHJKQXYZ',
  };
}
