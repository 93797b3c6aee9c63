/**
 * Tests for the cases of a switch one after another, as Mesa's SPIR-V front end does.
 *
 *     switch %s { case 1 { A } default { B } }     switch 0 { default { if (ieq %s, 1) { A }; B } }
 *
 * Each case still ends by leaving the switch, which `dissolve-blocks` turns into else-arms.
 * A switch that falls through stays.
 */
import { Builder } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { constructsInnerFirst } from '../../ir/walk.ts';
import { functionPass } from '../../passes/pass.ts';

export const switchesToIfs = functionPass(
  { name: 'switches-to-ifs', summary: 'Tests for the cases of a switch one after another.' },
  (func, { module }) => {
    const switches = constructsInnerFirst(func.body).filter(isPlainSwitch);
    for (const construct of switches) testInTurn(construct, new Builder(module));
    return switches.length > 0;
  },
);

/** Each becomes a level of nesting. */
const MOST_CASES = 32;

function isPlainSwitch({ op, regions, edges }: Instruction): boolean {
  return op === Op.Switch && regions.length > 1 && regions.length <= MOST_CASES && edges.length === 0;
}

function testInTurn(construct: Instruction, builder: Builder): void {
  const [selector] = construct.operands;
  const rest = construct.regions.find(({ isDefault }) => isDefault) as Region;
  const start = rest.first as Instruction;
  for (const { labels, first, isDefault } of construct.regions) {
    if (isDefault) continue;
    builder.before(start);
    const matches = labels.map((label) =>
      builder.emit(Op.IEq, [selector, builder.constants.scalar(selector.type, label)]),
    );
    const test = builder.if(matches.reduce((any, next) => builder.emit(Op.Or, [any, next])));
    test.regions[0].insertRange(first, undefined);
    builder.atEnd(test.regions[1]).jump(test.target);
  }
  rest.labels = NONE;
  construct.regions = [rest];
  construct.setOperand(0, builder.constants.i32(0));
}
