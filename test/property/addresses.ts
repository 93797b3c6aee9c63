/** Random device addresses. What they point to is then read and written as any other place is. */
import { decoration } from '../../src/ir/decorations.ts';
import type { Module } from '../../src/ir/module.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { I32, I64 } from '../../src/ir/types.ts';
import type { Value } from '../../src/ir/value.ts';
import { walkModule } from '../../src/ir/walk.ts';
import { condition } from './expressions.ts';
import { indexBelow } from './places.ts';
import type { Scope } from './scope.ts';

/** Walks down a list, and offers the cells that it finds there. */
export function followAddresses(scope: Scope): void {
  const { builder, dice, world } = scope;
  const cells = member(scope, link(scope, 2), 0);
  if (!world.scalars.includes(I64) || dice.chance(0.3)) return void scope.offer(cells);
  // A step of one vector, so that two pointers overlap in part.
  const step = builder.emitAs(I64, Op.U2U, [builder.emit(Op.IMul, [indexBelow(scope, 2), scope.number(I32, 16)])]);
  const address = builder.emit(Op.IAdd, [builder.emitAs(I64, Op.PointerToInt, [cells]), step]);
  scope.emitAs(cells.type, Op.IntToPointer, address);
}

function member(scope: Scope, pointer: Value, index: number): Value {
  return scope.builder.load(scope.builder.access(pointer, [scope.number(I32, index)]));
}

function link(scope: Scope, depth: number): Value {
  const { builder, dice, world } = scope;
  const branched = (): Value => {
    const first = link(scope, 0);
    const construct = builder.if(condition(scope));
    const [then, otherwise] = construct.regions.map((region) => scope.nested(region));
    const result = construct.target.addParam(first.type);
    then.builder.jump(construct.target, [link(then, depth - 1)]);
    otherwise.builder.jump(construct.target, [first]);
    return result;
  };
  return dice.oneOf(
    [6, () => member(scope, world.globals.roots, dice.below(2))],
    [depth > 0 && 2, () => member(scope, link(scope, depth - 1), 1)],
    [depth > 0 && 1, () => builder.emit(Op.Select, [condition(scope), link(scope, depth - 1), link(scope, 0)])],
    [depth > 0 && 1, branched],
  );
}

/** Vulkan wants an alignment on every access through an address. */
export function alignAccesses(module: Module): void {
  walkModule(module, (inst) => {
    const isAccess = inst.op === Op.Load || inst.op === Op.Store || inst.op === Op.Copy;
    if (isAccess && inst.operands.some(({ type }) => type.mode === 'global'))
      inst.decorations = [decoration('Aligned', inst.type.kind === 'pointer' ? 8 : 4)];
  });
}
