import { describe, expect, test } from 'vitest';
import { BurnishError, optimize } from '../../src/index.ts';
import { definePass } from '../../src/ir.ts';
import { compileGlsl, expectValidSpirv } from '../support/khronos.ts';

const shader = (body) => `burnish-ir 1
  %in = var in f32x2 @Location(3)
  %out = var out f32x2 @Location(0)
  entry Fragment "main" main @OriginUpperLeft
  fn main() {
    %x = load %in
    ${body}
    store %out, %y
    return
  }`;
const DOUBLE = shader('%y = fmul %x, f32x2(2.0)');

const withPass = (input, run, options = {}) =>
  optimize(input, { passes: 'mine', customPasses: [definePass('mine', run)], ...options });
const find = (editor, op) => editor.instructions().find((inst) => inst.op === op);
const rewriteAs = (op) => (editor) => {
  const product = find(editor, 'fmul');
  if (product) editor.replace(product, editor.insertBefore(product, op, [product.operands[0], product.operands[0]]));
};

/** What `look` gives of the shader. */
function seen(input, look, options) {
  let result: unknown;
  withPass(
    input,
    (editor) => {
      result = look(editor);
    },
    options,
  );
  return result;
}

describe('a custom pass', () => {
  test('changes the shader, and is verified', () => {
    const { output, verdict } = withPass(DOUBLE, rewriteAs('fadd'), { verify: true });
    expect(output).toMatch(/= fadd %x, %x/);
    expect(verdict.kind).toBe('same');
  });

  test('is named by verify when it breaks the shader', () => {
    expect(() => withPass(DOUBLE, rewriteAs('fsub'), { passes: 'cse,mine,-O', verify: true })).toThrow(
      /^not written: pass mine changed what the shader does.*\n-.* fmul .*\n\+.* fsub /s,
    );
  });

  test('repeats in a loop only while it edits', () => {
    let runs = 0;
    const counted = (editor) => {
      runs++;
      const store = find(editor, 'store');
      editor.setOperand(store, 1, store.operands[1]);
      rewriteAs('fadd')(editor);
    };
    expect(withPass(DOUBLE, counted, { passes: 'loop(mine,dce)' }).warnings).toEqual([]);
    expect(runs).toBe(2);
  });

  test('hides a built-in pass of its name from the list, but not from -O', () => {
    const customPasses = [definePass('dce', rewriteAs('fadd'))];
    const input = shader('%unused = fneg %x\n%y = fmul %x, f32x2(2.0)');
    expect(optimize(input, { passes: 'dce', customPasses }).output).toMatch(/fneg.*fadd/s);
    expect(optimize(input, { passes: 'dce,-O', customPasses }).output).not.toContain('fneg');
  });

  test('wraps a result, in valid SPIR-V', () => {
    const input = compileGlsl(
      `#version 450
      layout(binding = 0) uniform sampler2D map;
      layout(location = 0) out vec4 color;
      void main() { color = texture(map, gl_FragCoord.xy, 1.0); }`,
      'frag',
    );
    const { output } = withPass(input, (editor) => {
      const sample = find(editor, 'sample');
      const texel = editor.duplicate(sample);
      const swapped = editor.insertBefore(sample, 'shuffle', [texel, texel], { literals: [2, 1, 0, 3] });
      const whole = editor.insertBefore(sample, 'f2s', [swapped], { type: 'i32x4' });
      editor.replace(sample, editor.insertBefore(sample, 's2f', [whole], { type: sample.type }));
    });
    expectValidSpirv(output);
    expect(optimize(output, { passes: '', to: 'ir' }).output).toMatch(/sample<1>.*shuffle<2, 1, 0, 3>.*f2s.*s2f/s);
  });

  test('sets operands and removes instructions', () => {
    const { output } = withPass(DOUBLE, (editor) => {
      editor.setOperand(find(editor, 'store'), 1, editor.constant('f32x2', 0.5, -1));
      editor.remove(find(editor, 'fmul'));
    });
    expect(output).toMatch(/load %in\s+store %out, f32x2\(0.5, -1.0\)/);
  });

  test('is never dropped for a gentler pipeline', () => {
    const wgsl = '@fragment fn main(@location(0) x: f32) -> @location(0) f32 { return x * x; }';
    const inexpressible = (editor) => {
      const product = find(editor, 'fmul');
      editor.replace(product, editor.insertBefore(product, 'rcp', [product.operands[0]]));
    };
    expect(() => withPass(wgsl, inexpressible)).toThrow('WGSL cannot express');
  });
});

describe('a value', () => {
  test('shows what IR text does', () => {
    const facts = seen(DOUBLE, (editor) => {
      const { op, type, name, operands, hasOneUse } = find(editor, 'fmul');
      const [variable] = operands[0].operands;
      const decorations = ['Location', 'Flat'].map((kind) => variable.decoration(kind));
      return [op, type, name, hasOneUse, operands[0] === find(editor, 'load'), variable.type, ...decorations];
    });
    expect(facts).toEqual(['fmul', 'f32x2', 'y', true, true, 'ptr<in, f32x2>', [3], undefined]);
  });

  test.each([
    ['f32x2', [0.1], [Math.fround(0.1), Math.fround(0.1)]],
    ['i32', [-1], [2 ** 32 - 1]],
    ['boolx2', [true, false], [true, false]],
  ])('that is a constant %s has lanes', (type, given, lanes) => {
    expect(seen(DOUBLE, (editor) => editor.constant(type, ...given).lanes)).toEqual(lanes);
  });

  test.each([
    [false, DOUBLE, 'default'],
    [true, DOUBLE, 'exact'],
    [true, shader('%y = fmul %x, %x !exact'), 'fast'],
    [true, shader('%y = fmul %x, %x\n%nan = is_nan %y'), 'default'],
  ])('is exact: %s (%#)', (isExact, input, floatMode) => {
    expect(seen(input, (editor) => find(editor, 'fmul').isExact, { floatMode })).toBe(isExact);
  });

  test('that is pinned is opaque', () => {
    const input = shader('%y = fneg %x !pinned');
    expect(seen(input, (editor) => find(editor, 'opaque').operands)).toEqual([]);
    expect(() => withPass(input, (editor) => editor.duplicate(find(editor, 'opaque')))).toThrow(
      'this opaque must stay',
    );
  });

  test('has no field that leads into the IR', () => {
    const keys = seen(DOUBLE, (editor) => [editor, find(editor, 'fmul')].flatMap(Reflect.ownKeys));
    expect(keys).toEqual([]);
  });
});

describe("a pass's mistake is put down to it", () => {
  test.each([
    ["unknown op 'fmull'; did you mean fmul?", (e, y, x) => e.insertBefore(y, 'fmull', [x, x])],
    ['iadd does not take (f32x2, f32x2)', (e, y, x) => e.insertBefore(y, 'iadd', [x, x])],
    ['f2s does not take (f32x2) without a stated type', (e, y, x) => e.insertBefore(y, 'f2s', [x])],
    ['a literal is a 32-bit whole number', (e, y, x) => e.insertBefore(y, 'extract', [x], { literals: [-1] })],
    ['a custom pass cannot insert return', (e, y) => e.insertBefore(y, 'return', [])],
    ['the shader does not compute with f64x2', (e, y, x) => e.insertBefore(y, 'f2f', [x], { type: 'f64x2' })],
    ["unknown type 'vec2'", (e) => e.constant('vec2', 1)],
    ['f32x2 does not have 3 lanes', (e) => e.constant('f32x2', 1, 2, 3)],
    ['0.5 is no int', (e) => e.constant('i32', 0.5)],
    ['f32 cannot replace f32x2', (e, y) => e.replace(y, e.constant('f32', 1))],
    ['this fmul is still used', (e, y) => e.remove(y)],
    ['this return must stay', (e) => e.remove(find(e, 'return'))],
    ['this var is not an instruction of a function', (e, _, x) => e.remove(x.operands[0])],
    ['this fmul has no operand 2', (e, y, x) => e.setOperand(y, 2, x)],
    ['this fmul has been removed', (e, y, x) => [e.replace(y, x), e.duplicate(y)]],
    ['expected a value that this run of the pass was given', (e, y) => e.replace(y, 1)],
    ['it left invalid IR: function main, instruction 1', (e, y, x) => e.insertBefore(x, 'fneg', [y])],
    ['a pass cannot be asynchronous', async () => {}],
    ['Cannot read properties of undefined', (_, y) => y.operands[5].op],
  ])('%s', (message, mistake) => {
    const run = () => withPass(DOUBLE, (e) => mistake(e, find(e, 'fmul'), find(e, 'load')), { file: 'a.bir' });
    expect(run).toThrow(BurnishError);
    expect(run).toThrow(`a.bir: pass mine: ${message}`);
  });

  test('an editor that is kept stops working', () => {
    const editor = seen(DOUBLE, (given) => given);
    expect(() => editor.remove(find(editor, 'store'))).toThrow('only while its pass runs');
  });
});

test('custom passes that cannot run as meant are refused', () => {
  const [first, twin] = [1, 2].map(() => definePass('mine', () => {}));
  expect(() => optimize(DOUBLE, { customPasses: [first] })).toThrow("'mine' would not run");
  expect(() => optimize(DOUBLE, { passes: 'mine', customPasses: [first, twin] })).toThrow('two custom passes');
  expect(() => optimize(DOUBLE, { passes: 'mine', customPasses: [{ name: 'mine' }] })).toThrow('what definePass gives');
  for (const name of ['loop', '-O', 'a,b', '']) expect(() => definePass(name, () => {})).toThrow('cannot name a pass');
});
