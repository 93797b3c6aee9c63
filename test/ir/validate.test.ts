import { describe, expect, test } from 'vitest';
import { Builder } from '../../src/ir/builder.ts';
import { Instruction } from '../../src/ir/instruction.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { I32, intType } from '../../src/ir/types.ts';
import { InvalidIrError, validate } from '../../src/ir/validate.ts';
import { walkModule } from '../../src/ir/walk.ts';
import { parse } from '../support/rewrite.ts';

const inFunction = (body) => `fn f(%c: bool, %i: i32, %v: f32x4) { ${body} }`;
const inContinuing = (body) => inFunction(`loop { break } continuing { ${body} \n repeat } return`);

describe('faults that text can hold', () => {
  // Each row: the fault, the nearest valid program, the message.
  test.each([
    ['iadd %i, 1.0; return', 'iadd %i, 1; return', 'do not fit iadd'],
    ['%x: i16 = iadd %i, 1; return', '%x: i32 = iadd %i, 1; return', 'do not fit iadd'],
    ['%x: s16 = u2u %i; return', '%x: i16 = u2u %i; return', 'needs a signless type'],
    ['if %i {} return', 'if %c {} return', 'do not fit if'],
    ['ineg %i', 'ineg %i; return', 'must end in a terminator'],
    ['return; return', 'return', 'nothing may follow return'],
    ['return %i', 'return', 'does not give what the function returns'],
    ['%r = if %c { yield 1 } return', '%r = if %c { yield 1 } else { return } return', 'carries 0 values where 1'],
    [
      '%r = if %c { yield 1 } else { yield 1.0 } return',
      '%r = if %c { yield 1 } else { yield 2 } return',
      'value 1 of yield has the wrong type',
    ],
    [
      'loop (%k = 0) { continue } continuing { repeat_if %c (%v) } return',
      'loop (%k = 0) { continue } continuing { repeat_if %c (%k) } return',
      'value 1 of repeat has the wrong type',
    ],
    [
      'if %c { switch 0 { default { yield } } } return',
      'if %c { switch 0 { default { leave } } } return',
      'yield must stand directly in a region of its if',
    ],
    [
      'switch 0 { default { loop { leave } continuing { repeat } leave } } return',
      'loop { switch 0 { default { break } } continue } continuing { repeat } return',
      'leave may cross only ifs',
    ],
    [
      'loop { repeat } continuing { repeat } return',
      'loop { continue } continuing { repeat } return',
      'repeat may only',
    ],
    [
      'loop { repeat_if %c } continuing { repeat } return',
      'loop { continue } continuing { repeat_if %c } return',
      'repeat_if may only',
    ],
    ['switch %i { case 0 { leave } } return', 'switch %i { case 0, default { leave } } return', 'exactly one default'],
    [
      'switch %i { default { leave } default { leave } } return',
      'switch %i { default { leave } } return',
      'exactly one default',
    ],
    [
      'switch %i { case -1 { leave } case 0xffffffff, default { leave } } return',
      'switch %i { case -1 { leave } case 0xffff, default { leave } } return',
      'a label appears twice',
    ],
    ['%t = var private i32; return', '%t = var function i32; return', 'function variables, and no others'],
    ['%t = var function i32 = 1; return', '%t = var function i32; return', 'only a global has an initializer'],
    ['%n = spec_constant 1; return', 'return', 'spec_constant is a global'],
    [
      '%t = var function f32x4; store<16> %t, %v; return',
      '%t = var function f32x4; store<15> %t, %v; return',
      'the mask',
    ],
    ['opaque OpFoo(%i as f32); return', 'opaque OpFoo(%i as s32); return', 'not as declared'],
  ])('%s', (bad, good, message) => {
    expect(() => parse(inFunction(bad))).toThrow(message);
    expect(() => parse(inFunction(good))).not.toThrow();
  });

  test.each([
    ['if %c { return }', 'may hold no return'],
    ['if %c { discard }', 'may hold no discard'],
    ['if %c { unreachable }', 'may hold no unreachable'],
    ['terminate_if %c', 'may hold no terminate_if'],
    ['loop { return } continuing { repeat }', 'may hold no return'],
    ['if %c { break }', 'break must stand in the body of the innermost loop'],
    ['if %c { continue }', 'continue must stand in the body of the innermost loop'],
    ['if %c { repeat }', 'repeat may only end a continuing region'],
  ])('in a continuing region: %s', (body, message) => {
    expect(() => parse(inContinuing(body))).toThrow(message);
  });

  test('a continuing region may demote, and hold a loop with exits of its own', () => {
    expect(() =>
      parse(inContinuing('demote_if %c; loop { if %c { break } continue } continuing { repeat }')),
    ).not.toThrow();
  });

  test.each([
    ['fn f() { call f(); return }', 'recursion is not allowed'],
    ['fn f() { call g(); return } fn g() { opaque OpFoo(fn f); return }', 'recursion is not allowed'],
    ['fn f(%x: i32) { return } fn g() { call f(1.0); return }', 'the arguments do not fit'],
    ['fn f() -> i32 { return 1 } fn g() { %x: f32 = call f(); return }', 'the type that the callee returns'],
    ['entry Vertex "main" f fn f(%x: i32) { return }', 'an entry point takes and returns nothing'],
    ['%v = var private i32\n%x = load %v', 'load may not stand among the globals'],
    ['%v = var function i32', 'function variables, and no others'],
    ['%a = ineg %b\n%b = spec_constant 1', 'is not visible here'],
  ])('%s', (text, message) => {
    expect(() => parse(text)).toThrow(message);
  });

  test.each(['%p = if %c { yield %a } else { yield %b }', '%p = select %c, %a, %b'])(
    'needs VariablePointers for %s',
    (choice) => {
      const text = `fn f(%c: bool, %a: ptr<ssbo, i32>, %b: ptr<ssbo, i32>) { ${choice} \n return }`;
      expect(() => parse(text)).toThrow('may not choose between logical pointers');
      expect(() => parse(`capability VariablePointersStorageBuffer ${text}`)).not.toThrow();
      expect(() => parse(text.replaceAll('ssbo', 'global'))).not.toThrow();
    },
  );

  test.each(['mat<f32x2, 2>', 'array<i32, 2>'])('needs SPIR-V 1.4 to select a %s', (type) => {
    const text = `fn f(%c: bool, %a: ${type}) { select %c, %a, null(${type}); return }`;
    expect(() => parse(`version 1.3 ${text}`)).toThrow('needs SPIR-V 1.4');
    expect(() => parse(`version 1.4 ${text}`)).not.toThrow();
  });
});

describe('faults that only a pass can make', () => {
  function sample() {
    const module = parse(`
      %n = spec_constant 2
      %list = var private array<i32, %n>
      fn f(%c: bool, %x: i32) -> i32 {
        %a = ineg %x
        %r = if %c { %inner = inot %a; yield %inner } else { yield %a }
        %s = switch %r { case 0 { fallthrough 1 } case 1 (%in = 2) { leave %in } default { leave 3 } }
        %t = loop (%i = %s) { %seen = call g(%i); continue %seen } continuing (%k) { repeat_if %c (%k) else (%k) }
        %last = iadd %t, %x
        return %last
      }
      fn g(%y: i32) -> i32 { %other = ineg %y; return %other }`);
    const named = { module };
    walkModule(module, (inst) => {
      named[inst.name ?? inst.op.name] = inst;
    });
    return named;
  }

  test.each([
    ['has been removed', ({ a }) => a.remove()],
    ['(%inner = inot) is not visible here', ({ last, inner }) => last.setOperand(0, inner)],
    ['(%last = iadd) is not visible here', ({ last, a }) => a.setOperand(0, last)],
    ['(%a = ineg) is not visible here', ({ other, a }) => other.setOperand(0, a)],
    ['(%seen = call) is not visible here', ({ repeat_if, seen }) => repeat_if.edges[0].setOperand(0, seen)],
    ['(%i = param) is not visible here', ({ loop }) => loop.edges[0].setOperand(0, loop.regions[0].join.params[0])],
    ['is missing from its value', ({ a }) => Object.assign(a, { firstUse: undefined })],
    ['the use list of %a = ineg is broken', ({ inner, module }) => inner.operands.fill(module.constants.i32(0))],
    ['names an instruction that is not in the module', ({ a }) => new Instruction(Op.INot, I32, [a])],
    ['its list of jumps is stale', (ir) => ir.if.exits.pop()],
    ['its list of jumps is stale', (ir) => new Instruction(Op.Yield, I32, []).setTarget(ir.if.target)],
    ['has no target of its kind', (ir) => Object.assign(ir.if.exits[0], { op: Op.Break })],
    ['a param does not know its place', (ir) => Object.assign(ir.if.results[0], { index: 1 })],
    ['its links to its region are broken', ({ last }) => Object.assign(last, { previous: undefined })],
    ['its links to other landmarks are broken', (ir) => Object.assign(ir.if, { previousLandmark: ir.if })],
    ['does not know its last landmark', ({ last }) => Object.assign(last.region, { lastLandmark: last })],
    ['one of its regions has another owner', (ir) => Object.assign(ir.if.regions[0], { owner: ir.loop })],
    ['fallthrough must go to the next case', (ir) => ir.switch.regions.reverse()],
    ['has no enter edge', (ir) => ir.switch.edges.pop().remove()],
    ['a case needs a label', (ir) => Object.assign(ir.switch.regions[0], { labels: [] })],
    ['a label does not fit the selector', (ir) => Object.assign(ir.switch.regions[0], { labels: [-1] })],
    ['a loop needs one edge', ({ loop }) => loop.edges.pop().remove()],
    ['its repeat edge is missing', ({ repeat_if }) => repeat_if.edges.reverse()],
    ['which is not among the globals', ({ n }) => n.remove()],
    ['calls a function that is not in the module', ({ module }) => module.functions.pop()],
    [
      'a param needs a signless type',
      ({ module }) => Object.assign(module.functions[0].params[0], { type: intType(32, true) }),
    ],
    ['nothing may follow unreachable', ({ module, last }) => new Builder(module).before(last).emit(Op.Unreachable, [])],
  ])('%s', (message, damage) => {
    const ir = sample();
    damage(ir);
    expect(() => validate(ir.module)).toThrow(message);
  });

  test('says where the fault is', () => {
    const { module, a } = sample();
    a.remove();
    expect(() => validate(module)).toThrow(InvalidIrError);
    expect(() => validate(module)).toThrow(
      'function f, instruction 2 (%inner = inot): operand 1 of inot (%a = ineg) has been removed',
    );
  });
});
