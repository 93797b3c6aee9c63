import type { Signs } from '../../../analysis/signs.ts';
import type { Constant, ConstantPool } from '../../../ir/constants.ts';
import type { Func } from '../../../ir/module.ts';
import type { Value } from '../../../ir/value.ts';
import type { Effects } from '../../structured/effects.ts';
import type { Expression, Name } from '../../structured/expression.ts';
import type { Names } from '../../structured/names.ts';
import type { HostNames } from './host-names.ts';
import type { Types } from './types.ts';

/** What all the functions of a module share. */
export interface Context {
  readonly constants: ConstantPool;
  readonly names: Names;
  readonly types: Types;
  readonly signs: Signs;
  readonly effects: Effects;
  /** What stands for each value that has been declared. */
  readonly symbols: Map<Value, Expression>;
  readonly functions: Map<Func, Name>;
  /** The floats that have been spelled with no regard to their type. */
  readonly floats: Map<Constant, Expression>;
  /** For each param of a function, what one of its calls passes. */
  readonly argumentFor: ReadonlyMap<Value, Value>;
  readonly host: HostNames;
}
