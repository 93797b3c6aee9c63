/**
 * Makes a copy of a load whose only use is to be stored.
 *
 *     %x = load %color
 *     store %out, %x                  copy %out, %color
 *
 * It hides the value from other passes, so it comes last. Matrices and aggregates are left alone,
 * as their two sides may differ in layout. `-O` does without it: the usual compilers write no such
 * copies, and naga reads one from a row-major matrix transposed.
 */
import { isUnchangedBetween } from '../../analysis/alias.ts';
import { Builder } from '../../ir/builder.ts';
import { type Instruction, producedBy } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import { isPlainAccess } from '../../ir/pointers.ts';
import { walk } from '../../ir/walk.ts';
import { functionPass } from '../pass.ts';

export const formCopies = functionPass(
  { name: 'form-copies', summary: 'Makes a copy of a load whose only use is to be stored.' },
  (func, { module }) => {
    const builder = new Builder(module);
    return walk(func.body, (inst) => inst.op === Op.Store && formCopy(builder, inst));
  },
);

function formCopy(builder: Builder, store: Instruction): boolean {
  const [destination, value] = store.operands;
  const load = producedBy(value, Op.Load);
  if (load === undefined || !load.hasOneUse() || !load.type.isScalarOrVector || store.literals.length > 0) return false;
  const [source] = load.operands;
  if (source.type.element !== destination.type.element || !isBare(load) || !isBare(store)) return false;
  if (load.region !== store.region || !isUnchangedBetween(source, load, store, NEARBY)) return false;
  builder.replacing(store).emit(Op.Copy, [destination, source]);
  store.remove();
  load.remove();
  return true;
}

const NEARBY = 32;

function isBare(access: Instruction): boolean {
  return access.decorations.length === 0 && isPlainAccess(access);
}
