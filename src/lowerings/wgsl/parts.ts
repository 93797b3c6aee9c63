/** Moves a value between two layouts, a part at a time. SPIR-V has no instruction for that before 1.4. */
import { type Builder, joinAt } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

/** Emits `for (i = first; i < end; i += step) body(i)`, and goes on after it. */
export function countedLoop(
  builder: Builder,
  first: Value,
  end: Value,
  step: Value,
  body: (index: Value) => void,
): void {
  const loop = builder.loop([first]);
  const [header, continuing] = loop.regions.map(joinAt);
  const [index] = header.params;
  const test = builder.if(builder.atEnd(loop.regions[0]).emit(Op.ULt, [index, end]));
  builder.atEnd(test.regions[0]).jump(test.target);
  builder.atEnd(test.regions[1]).jump(loop.target);
  builder.before(builder.atEnd(loop.regions[0]).jump(continuing));
  body(index);
  builder.atEnd(loop.regions[1]).jump(header, [builder.emit(Op.IAdd, [index, step])]);
  builder.after(loop);
}

/** Emits `visit` for the steps to each of the largest parts that are leaves. An array takes a loop. */
export function forEachPart(
  builder: Builder,
  whole: Type,
  isLeaf: (type: Type) => boolean,
  visit: (steps: readonly Value[]) => void,
): void {
  const { constants } = builder;
  const descend = (type: Type, steps: readonly Value[]): void => {
    if (isLeaf(type)) visit(steps);
    else if (type.kind === 'array') {
      const [first, end, step] = [0, type.count, 1].map((number) => constants.i32(number));
      countedLoop(builder, first, end, step, (index) => descend(type.element, [...steps, index]));
    } else for (let at = 0; at < type.count; at++) descend(type.part(at), [...steps, constants.i32(at)]);
  };
  descend(whole, []);
}

/** Replaces a load with a value that is put together in a variable. */
export function loadByParts(
  builder: Builder,
  load: Instruction,
  isLeaf: (type: Type) => boolean,
  loadPart: (steps: readonly Value[]) => Value,
): void {
  const { type } = load;
  const whole = builder.before(load).variable('function', type);
  forEachPart(builder, type, isLeaf, (steps) => builder.store(builder.access(whole, steps), loadPart(steps)));
  load.setOperand(0, whole);
}

/** The paths into a variable, each before its users, and the loads and stores through them. A copy becomes those two. */
export function usersWithin(builder: Builder, variable: Instruction): Instruction[] {
  const found = new Set([variable]);
  for (const pointer of found) {
    if (pointer.type.kind !== 'pointer') continue;
    for (const copy of new Set(pointer.users().filter(({ op }) => op === Op.Copy))) {
      builder.before(copy).store(copy.operands[0], builder.load(copy.operands[1]));
      copy.remove();
    }
    for (const user of pointer.users()) found.add(user);
  }
  return [...found].slice(1);
}
