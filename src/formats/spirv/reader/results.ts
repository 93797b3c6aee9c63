/** Gives a new instruction its id, its name, and the flags that the input's decorations and types imply. */
import type { DecorationKind } from '../../../ir/decorations.ts';
import { type Instruction, isInstruction } from '../../../ir/instruction.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { Type } from '../../../ir/types.ts';
import { Flag, PARAM_QUALIFIERS, type Value } from '../../../ir/value.ts';
import type { Source } from './source.ts';

const FLAGS = new Map<DecorationKind, number>([
  ['RelaxedPrecision', Flag.Relaxed],
  ['NoContraction', Flag.NoContraction | Flag.Exact],
  ['NonUniform', Flag.NonUniform],
  // Promises that a rewrite could break, and that are always safe to forget.
  ['NoSignedWrap', 0],
  ['NoUnsignedWrap', 0],
  ['Uniform', 0],
  ['UniformId', 0],
]);

/** Decorations that leave an instruction's result as it is. */
const HARMLESS = new Set<DecorationKind>(['Restrict', 'Aliased', 'RestrictPointer', 'AliasedPointer', 'Alignment']);

export function defineResult(source: Source, id: number, value: Value, declared: Type): void {
  source.defineValue(id, value, declared);
  annotate(source, id, value);
}

export function annotate(source: Source, id: number, value: Value): void {
  const { name, decorations } = source.annotations.of(id);
  value.name = name;
  for (let i = 0; i < decorations.length; i++) {
    const decoration = decorations[i];
    const flags = FLAGS.get(decoration.kind);
    if (flags !== undefined) value.flags |= flags;
    else if (isInstruction(value)) {
      value.decorations = [...value.decorations, decoration];
      const isDeclaration = value.op === Op.Variable || value.region === source.module.globals;
      if (!isDeclaration && !HARMLESS.has(decoration.kind)) value.flags |= Flag.Pinned | Flag.Exact;
    } else if (value.type.kind === 'pointer') value.flags |= PARAM_QUALIFIERS.get(decoration.kind) ?? 0;
  }
}

/** Applies the limits that hold for the whole module. */
export function restrict(source: Source, inst: Instruction): void {
  if (source.hasFloatControls && (isFloat(inst) || inst.operands.some(isFloat))) inst.flags |= Flag.Exact;
  if (source.storageOnly !== undefined && touches(inst, source.storageOnly)) inst.flags |= Flag.Pinned;
}

function touches({ op, type, operands }: Instruction, types: ReadonlySet<Type>): boolean {
  return types.has(op === Op.Copy ? operands[0].type.element : type) || operands.some(({ type }) => types.has(type));
}

function isFloat({ type }: Value): boolean {
  return type.scalar.kind === 'float';
}
