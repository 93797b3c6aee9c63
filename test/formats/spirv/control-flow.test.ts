import { describe, expect, test } from 'vitest';
import { readSpirv, writeSpirv } from '../../../src/formats/spirv/index.ts';
import { OPTIMIZE } from '../../../src/pipelines/portable.ts';
import { compareModules } from '../../../src/verify/index.ts';
import { dispatch } from '../../support/dispatch.ts';
import { disassemble, expectValidSpirv } from '../../support/khronos.ts';
import { parse } from '../../support/rewrite.ts';
import { kernel } from '../../support/spirv.ts';
import { expectPreserved } from './support.ts';

/** Each shape, with what it stores for the inputs (x, y) = (0, 5), (1, 2) and (3, 1), worked out from the assembly. */
const SHAPES: Record<string, [body: string, results: number[]]> = {
  'a branch with no merge that leaves its if early': [
    `%less = OpULessThan %bool %x %y
    OpSelectionMerge %end None
    OpBranchConditional %less %then %end
    %then = OpLabel
    %zero = OpIEqual %bool %x %c0
    OpBranchConditional %zero %end %more
    %more = OpLabel
    %sum = OpIAdd %u32 %x %y
    OpBranch %end
    %end = OpLabel
    %r = OpPhi %u32 %c1 %entry %c7 %then %sum %more
    OpStore %out %r
    OpReturn`,
    [7, 3, 1],
  ],
  'a loop of one block whose phis swap and are read after it': [
    `OpBranch %loop
    %loop = OpLabel
    %a = OpPhi %u32 %x %entry %b %loop
    %b = OpPhi %u32 %y %entry %a %loop
    %i = OpPhi %u32 %c0 %entry %next %loop
    %next = OpIAdd %u32 %i %c1
    %done = OpULessThan %bool %c1 %next
    OpLoopMerge %end %loop None
    OpBranchConditional %done %end %loop
    %end = OpLabel
    OpStore %out %a
    OpReturn`,
    [5, 2, 1],
  ],
  'a value and a pointer from an arm, used in the continue construct and after the loop': [
    `OpBranch %header
    %header = OpLabel
    %i = OpPhi %u32 %c0 %entry %next %latch
    OpLoopMerge %end %latch None
    OpBranch %body
    %body = OpLabel
    %never = OpIEqual %bool %y %c7
    OpSelectionMerge %joined None
    OpBranchConditional %never %quit %stay
    %quit = OpLabel
    OpReturn
    %stay = OpLabel
    %next = OpIAdd %u32 %i %c1
    %cell = OpAccessChain %CellPointer %data %c0 %next
    %sum = OpIAdd %u32 %x %next
    OpBranch %joined
    %joined = OpLabel
    OpBranch %latch
    %latch = OpLabel
    %done = OpIEqual %bool %next %c2
    OpBranchConditional %done %end %header
    %end = OpLabel
    OpStore %cell %sum
    OpReturn`,
    [2, 3, 5],
  ],
  'cases that fall through with phis, the default among them': [
    `OpSelectionMerge %end None
    OpSwitch %x %other 0 %first 1 %last
    %last = OpLabel
    %b = OpPhi %u32 %c7 %entry %doubled %other
    OpBranch %end
    %first = OpLabel
    OpBranch %other
    %other = OpLabel
    %a = OpPhi %u32 %c3 %entry %y %first
    %doubled = OpIMul %u32 %a %c2
    OpBranch %last
    %end = OpLabel
    OpStore %out %b
    OpReturn`,
    [10, 7, 6],
  ],
  'a merge and a continue target that nothing reaches': [
    `OpBranch %header
    %header = OpLabel
    %v = OpPhi %u32 %y %entry %c0 %latch
    OpLoopMerge %end %latch None
    OpBranch %body
    %body = OpLabel
    OpSelectionMerge %nowhere None
    OpSwitch %x %other 1 %one
    %one = OpLabel
    OpStore %out %c7
    OpReturn
    %other = OpLabel
    OpBranch %end
    %nowhere = OpLabel
    OpBranch %end
    %latch = OpLabel
    OpBranch %header
    %end = OpLabel
    %r = OpPhi %u32 %v %other %c3 %nowhere
    OpStore %out %r
    OpReturn`,
    [5, 7, 1],
  ],
  'a selection whose two targets are one block': [
    `%less = OpULessThan %bool %x %y
    OpSelectionMerge %end None
    OpBranchConditional %less %both %both
    %both = OpLabel
    %sum = OpIAdd %u32 %x %y
    OpBranch %end
    %end = OpLabel
    OpStore %out %sum
    OpReturn`,
    [5, 3, 4],
  ],
};

describe.each(Object.entries(SHAPES))('reads %s', (_, [body, results]) => {
  test('with its meaning', () => {
    const bytes = kernel({ body });
    expectValidSpirv(bytes);
    const run = (x: number, y: number) => dispatch(readSpirv(bytes), [{ set: 0, binding: 0, words: [x, y, 0] }])[0][2];
    expect([run(0, 5), run(1, 2), run(3, 1)]).toEqual(results);
  });

  test('and writes it again', () => {
    expectPreserved(kernel({ body }));
    expectPreserved(kernel({ body }), OPTIMIZE);
  });
});

describe('writes', () => {
  /** The control-flow instructions written for a body that has `%x`, a condition `%c`, and an output `%o`. */
  function skeleton(body: string): string {
    const module = parse(`
      %in = var in i32 @Location(0) @Flat
      %o = var out i32 @Location(0)
      entry Fragment "main" main @OriginUpperLeft
      fn main() {
        %x = load %in
        %c = ult %x, 3
        ${body}
        return
      }`);
    const bytes = writeSpirv(module);
    expectValidSpirv(bytes);
    expect(compareModules(module, readSpirv(bytes))).toMatchObject({ kind: 'same' });
    const opcodes = disassemble(bytes).matchAll(/Op(Branch\w*|Switch|Phi|Kill|LogicalNot|Bitcast)/g);
    return [...opcodes].map(([, name]) => name).join(' ');
  }

  test('no block for an empty arm, and no negation for a branch', () => {
    expect(skeleton('%n = not %c \n if %n { store %o, 1 }')).toBe('BranchConditional Branch');
  });

  test('one block when both arms are empty and differ', () => {
    expect(skeleton('%r = if %c { yield 1 } else { yield 2 } \n store %o, %r')).toBe('BranchConditional Branch Phi');
  });

  test('no phi for a result with one source', () => {
    const body = '%r = if %c { discard } else { %y = iadd %x, 1 \n yield %y } \n store %o, %r';
    expect(skeleton(body)).toBe('BranchConditional Kill Branch');
  });

  test('a loop with its test at the top in two blocks', () => {
    const body = `
      loop (%i = 0) {
        %done = ule 4, %i
        if %done { break }
        store %o, %i
        %j = iadd %i, 1
        continue %j
      } continuing (%k) { repeat %k }`;
    expect(skeleton(body)).toBe('Branch Phi BranchConditional Branch');
  });

  test('a loop with its test at the bottom in one block', () => {
    const body = `
      loop (%i = 0) {
        store %o, %i
        %j = iadd %i, 1
        %done = ule 4, %j
        if %done { break }
        continue %j
      } continuing (%k) { repeat %k }`;
    expect(skeleton(body)).toBe('Branch Phi BranchConditional');
  });

  test('an empty default straight to the end, but no case that has a label', () => {
    const body = '%r = switch %x { case 0 { leave 5 } case 1 { leave 5 } default { leave 6 } } \n store %o, %r';
    expect(skeleton(body)).toBe('Switch Branch Branch Phi');
  });

  test('a conditional discard as a branch', () => {
    expect(skeleton('discard_if %c \n store %o, %x')).toBe('BranchConditional Kill');
  });
});
