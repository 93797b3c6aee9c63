/** What SPIR-V may do outside functions and WGSL may not: share an id, or compute what could fail there. */
import { Builder } from '../../ir/builder.ts';
import { type Constant, isConstant } from '../../ir/constants.ts';
import { decoration, decorationNumber, NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { MAX_OVERRIDE_ID, UNSET_INTEGER, unsupported } from '../../ir/wgsl.ts';
import { become } from '../wgsl/expansions.ts';

/** Leaves one specialization constant for each id. Where the defaults differ, its own means "not set". */
export function mergeSharedIds(module: Module): void {
  const builder = new Builder(module);
  const groups = new Map<number, Instruction[]>();
  for (const global of module.globals.instructions()) {
    const id = decorationNumber(global, 'SpecId');
    if (id === undefined) continue;
    if (id > MAX_OVERRIDE_ID) unsupported(`the specialization constant id ${id}: its ids end at ${MAX_OVERRIDE_ID}`);
    groups.set(id, [...(groups.get(id) ?? []), global]);
  }
  for (const [id, group] of groups) {
    if (group.length === 1) continue;
    const [first] = group;
    const agree = group.every(({ operands }) => operands[0] === first.operands[0]);
    if (!agree && group.some(({ type }) => type !== I32))
      unsupported(`specialization constants that share the id ${id} and differ in type or default`);
    const initial = agree ? first.operands[0] : module.constants.i32(UNSET_INTEGER);
    const named = group.find(({ name }) => name !== undefined) ?? first;
    const shared = builder.before(first).emit(Op.SpecConstant, [initial], named.literals);
    Object.assign(shared, { name: named.name, decorations: named.decorations });
    for (const constant of group) {
      builder.before(constant);
      if (agree) yieldTo(shared, constant, builder);
      else
        become(
          constant,
          builder.emit(Op.Select, [builder.emit(Op.IEq, [shared, initial]), constant.operands[0], shared]),
        );
      constant.decorations = NONE;
    }
  }
}

/** An integer may be the length in a type, which cannot be changed. So it stays, as a copy. */
function yieldTo(shared: Instruction, constant: Instruction, builder: Builder): void {
  constant.replaceUsesWith(shared);
  for (const entry of builder.module.entryPoints)
    entry.decorations = entry.decorations.map(({ kind, args }) =>
      decoration(kind, ...args.map((arg) => (arg === constant ? shared : arg))),
    );
  if (constant.type === I32) become(constant, builder.emit(Op.IOr, [shared, builder.constants.i32(0)]));
  else constant.remove();
}

/** Outside a function, an overflow or an infinity is an error. Such an initializer becomes each entry point's first store. */
export function deferInitializers(module: Module): boolean {
  let progress = false;
  const builder = new Builder(module);
  for (const variable of module.variables()) {
    const [initial] = variable.operands;
    if (variable.type.mode !== 'private' || initial === undefined || isFiniteConstant(initial)) continue;
    for (const { func } of module.entryPoints)
      if (variable.users().some(({ region }) => func.body.contains(region)))
        builder.atStart(func.body).store(variable, initial);
    variable.setOperands(NONE);
    progress = true;
  }
  return progress;
}

function isFiniteConstant(value: Value): boolean {
  if (value.op !== Op.Constant) return isConstant(value);
  const { type, parts, number } = value as Constant;
  return type.isScalar ? Number.isFinite(number) : parts.every(isFiniteConstant);
}
