import { expect, test } from 'vitest';
import { Uniformity } from '../../src/analysis/uniformity.ts';
import { joinsOf, walk } from '../../src/ir/walk.ts';
import { parse } from '../support/rewrite.ts';

/** Values are named for what they must be: `same…` or `own…`. */
function check(body) {
  const [func] = parse(
    `
    %group = var in i32x3 @BuiltIn(WorkgroupId)
    %lane = var in i32 @BuiltIn(SubgroupLocalInvocationId)
    %table = var ubo array<i32, 4, stride 16> @DescriptorSet(0) @Binding(0)
    %memory = var shared i32
    fn f() {
      %ids = load %group; %same = extract<0> %ids; %sameTest = ult %same, 2
      %own = load %lane; %ownTest = ult %own, 2
      ${body}
      return
    }`.replaceAll(';', '\n'),
  ).functions;
  const uniformity = new Uniformity(func);
  walk(func.body, (inst) => {
    for (const value of inst.op.isConstruct ? joinsOf(inst).flatMap((join) => join.params) : [inst]) {
      const [, kind] = /^(same|own)/.exec(value.name ?? '') ?? [];
      if (kind !== undefined) expect(uniformity.isUniform(value), value.name).toBe(kind === 'same');
    }
  });
}

test('a load is uniform if its address is and nothing writes there', () => {
  check('%p = access %table, %same; %same1 = load %p; %q = access %table, %own; %own1 = load %q; %own2 = load %memory');
});

test('reductions agree, and scans do not', () => {
  check(`%same1 = subgroup_iadd<0> 3, %own; %own1 = subgroup_iadd<1> 3, 1; %own2 = subgroup_elect 3
    %same2 = subgroup_ballot 3, %ownTest; %same3 = subgroup_ballot_count<0> 3, %same2
    %own3 = subgroup_ballot_count<2> 3, %same2; %own4 = subgroup_inverse_ballot 3, %same2`);
});

test('the result of an if follows its condition', () => {
  check('%same1 = if %sameTest { yield 1 } else { yield 2 }; %own1 = if %ownTest { yield 1 } else { yield 2 }');
});

test('invocations that leave a loop apart share its counter, but not its result', () => {
  check(`%own1 = loop (%same1 = 0) { %done = ule %own, %same1; if %done { break %same1 }; continue }
    continuing { %same2 = iadd %same1, 1; repeat %same2 }`);
  check(`%own1 = loop (%same1 = 0) { continue }
    continuing { %same2 = iadd %same1, 1; %more = ult %same2, %own; repeat_if %more (%same2) else (%same2) }`);
});

test('a divergent continue reaches the next iteration', () => {
  check(`%own1 = loop (%own2 = 0) { if %ownTest { continue 1 }; if %sameTest { break 5 }; continue 2 }
    continuing (%own3) { repeat %own3 }`);
});

test('leaving a switch early parts the invocations for the rest of it', () => {
  check(`%own1 = loop () { switch 0 { default { if %ownTest { leave }; break 1 } }; break 2 } continuing { repeat }`);
});
