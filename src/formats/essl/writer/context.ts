import type { Signs } from '../../../analysis/signs.ts';
import type { Constant } from '../../../ir/constants.ts';
import type { EsslVersion } from '../../../ir/essl.ts';
import type { Func, Module } from '../../../ir/module.ts';
import type { ShaderStage } from '../../../ir/stages.ts';
import type { Value } from '../../../ir/value.ts';
import type { Effects } from '../../structured/effects.ts';
import type { Expression, Name } from '../../structured/expression.ts';
import type { Names } from '../../structured/names.ts';
import type { Guards } from './conditionals.ts';
import type { Levels } from './levels.ts';
import type { Types } from './types.ts';

/** What all the functions of a module share. */
export interface Context {
  readonly module: Module;
  readonly version: EsslVersion;
  readonly stage: ShaderStage;
  readonly guards: Guards;
  readonly names: Names;
  readonly levels: Levels;
  readonly types: Types;
  readonly signs: Signs;
  readonly effects: Effects;
  /** What stands for each value that has been declared. */
  readonly symbols: Map<Value, Expression>;
  readonly functions: Map<Func, Name>;
  /** The shortest decimal of a float takes a search. */
  readonly floats: Map<Constant, Expression>;
}
