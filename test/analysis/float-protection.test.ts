import { expect, test } from 'vitest';
import { FloatProtection, protectFloats } from '../../src/analysis/float-protection.ts';
import { Builder } from '../../src/ir/builder.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { Flag } from '../../src/ir/value.ts';
import { walkModule } from '../../src/ir/walk.ts';
import { parse } from '../support/rewrite.ts';

/** Exactly the values whose names start with `kept` must get the flag. */
function expectProtected(flag, text) {
  const module = parse(text);
  const named = [];
  walkModule(module, (inst) => inst.name !== undefined && named.push(inst));
  const expected = named.filter(({ name }) => name.startsWith('kept'));
  expect(protectFloats(module)).toBe(expected.length > 0);
  expect(named.filter((inst) => inst.has(flag)).map(({ name }) => name)).toEqual(expected.map(({ name }) => name));
  expect(protectFloats(module)).toBe(false);
}

test.each(['= is_nan %kept', '= is_inf %kept', '= fneu %kept, %kept', ': i32 = bitcast %kept', '= nmax %kept, 0.0'])(
  '%%r %s sees special values',
  (observer) => {
    expectProtected(
      Flag.KeepSpecials,
      `fn f(%x: f32) {
    %kept = fmul %x, 0.0
    %free = fadd %kept, 0.0
    %kept_r ${observer}
    return }`,
    );
  },
);

test('an ordinary comparison sees none', () => {
  expectProtected(Flag.KeepSpecials, 'fn f(%x: f32) {\n %y = fmul %x, 0.0\n %r = feq %x, %y\n return }');
});

test('two loads of one place are a self-comparison', () => {
  expectProtected(
    Flag.KeepSpecials,
    `fn f(%x: f32, %i: i32) {
    %v = var function array<f32, 4>
    %other = var function f32
    %kept = fsub %x, %x
    %free = fadd %x, 0.0
    %first = access %v, 0
    store %first, %kept
    store %other, %free
    %p = access %v, %i
    %q = access %v, %i
    %a = load %p
    %b = load %q
    %kept_r = fneu %a, %b
    return }`,
  );
});

test('follows loop params, each on its own', () => {
  expectProtected(
    Flag.KeepSpecials,
    `fn f(%x: f32, %c: bool) {
    %r = loop (%a = %x, %b = %x) {
      if %c { break %a }
      continue
    } continuing {
      %kept = fmul %a, 2.0
      %free = fmul %b, 2.0
      repeat %kept, %free
    }
    %kept_r = is_inf %r
    return }`,
  );
});

test('follows arguments, results and pointer parameters', () => {
  expectProtected(
    Flag.KeepSpecials,
    `
    fn write(%p: ptr<function, f32>, %x: f32) {
      %kept_written = fadd %x, 0.0
      store %p, %kept_written
      return }
    fn read(%p: ptr<function, f32>) -> f32 {
      %x = load %p
      %kept_returned = fneg %x
      return %kept_returned }
    fn f(%x: f32) {
      %v = var function f32
      %w = var function f32
      %kept_passed = fmul %x, 0.0
      call write(%v, %kept_passed)
      copy %w, %v
      %y = call read(%w)
      %kept_r = is_nan %y
      return }`,
  );
});

test('an invariant output takes in its indices and the branches that decide its stores', () => {
  expectProtected(
    Flag.Exact,
    `
    %position = var out f32x4 @BuiltIn(Position) @Invariant
    %color = var out f32 @Location(0)
    fn f(%x: f32, %v: f32x4) {
      %kept_early = flt %x, 0.0
      if %kept_early { return }
      %free = flt %x, 1.0
      if %free { store %color, %x
        yield }
      %kept_branch = flt %x, 2.0
      %kept_index: i32 = f2s %x
      %kept_value = fadd %x, 0.0
      %p = access %position, %kept_index
      if %kept_branch { store %p, %kept_value
        yield }
      return }`,
  );
});

test('an invariant member leaves the others free', () => {
  expectProtected(
    Flag.Exact,
    `
    struct Vertex @Block { position: f32x4 @BuiltIn(Position) @Invariant, size: f32 @BuiltIn(PointSize) }
    %vertex = var out Vertex
    fn f(%x: f32, %v: f32x4) {
      %kept = fscale %v, %x
      %free = fmul %x, 2.0
      %p = access %vertex, 0
      %q = access %vertex, 1
      store %p, %kept
      store %q, %free
      return }`,
  );
});

test.each([
  ['loaded', '%a = load %p'],
  ['copied', '%tested = var function f32\n copy %tested, %p\n %a = load %tested'],
])('protection follows an access that is %s to its new variable', (_, reading) => {
  const module = parse(`fn f(%x: f32, %i: i32) {
    %old = var function array<f32, 4>
    %new = var function array<f32, 4>
    %product = fmul %x, 0.0
    %first = access %new, 0
    store %first, %product
    %p = access %old, %i
    ${reading}
    %r = is_nan %a
    return }`);
  const named = {};
  walkModule(module, (inst) => Object.assign(named, { [inst.name]: inst }));
  module.editor.attach();
  const protection = new FloatProtection(module);
  protection.update();
  expect(named.product.has(Flag.KeepSpecials)).toBe(false);
  named.p.setOperand(0, named.new);
  protection.update();
  expect(named.product.has(Flag.KeepSpecials)).toBe(true);
});

test('a comparison that comes to compare a place with itself is protected from then on', () => {
  const module = parse(`fn f(%x: f32, %i: i32, %j: i32) {
    %v = var function array<f32, 4>
    %difference = fsub %x, %x
    %first = access %v, 0
    store %first, %difference
    %p = access %v, %i
    %q = access %v, %j
    %a = load %p
    %b = load %q
    %r = fneu %a, %b
    return }`);
  const named = {};
  walkModule(module, (inst) => Object.assign(named, { [inst.name]: inst }));
  module.editor.attach();
  const protection = new FloatProtection(module);
  protection.update();
  expect(named.difference.has(Flag.KeepSpecials)).toBe(false);
  named.q.setOperand(1, named.p.operands[1]);
  protection.update();
  expect(named.difference.has(Flag.KeepSpecials)).toBe(true);
});

test('a comparison that is new to a shader with precise arithmetic is protected', () => {
  const module = parse(`fn f(%x: f32) {
    %precise = fadd %x, 1.0
    %product = fmul %x, 0.0
    return }`);
  const [precise, product, exit] = module.functions[0].body.instructions();
  precise.flags |= Flag.NoContraction | Flag.Exact;
  module.editor.attach();
  const protection = new FloatProtection(module);
  protection.update();
  expect(product.has(Flag.KeepSpecials)).toBe(false);
  new Builder(module).before(exit).emit(Op.FLt, [product, precise]);
  protection.update();
  expect(product.has(Flag.KeepSpecials)).toBe(true);
});
