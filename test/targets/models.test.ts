/** Each figure is worked out by hand, from the machine code in the comment above it. */
import { describe, expect, test } from 'vitest';
import { statistics } from '../../src/api/statistics.ts';
import { driverFor, targetNamed } from '../../src/compile/targets.ts';
import { TARGET_NAMES, TARGETS } from '../../src/targets/index.ts';
import { compileGlsl } from '../support/khronos.ts';
import { parse } from '../support/rewrite.ts';

function shader(stage, body) {
  return `entry ${stage} "main" main ${stage === 'GLCompute' ? '@LocalSize(64, 1, 1)' : ''}
    fn main() {
      ${body}
      return
    }`;
}

function estimator(target, usualStage, options = {}) {
  return (body, stage = usualStage) => {
    const module = parse(shader(stage, body));
    return driverFor(targetNamed(target, TARGETS), options).estimate(module, module.entryPoints[0]);
  };
}

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');
const inputs = (type, names) => lines(names.length, (i) => `%${names[i]}: ${type} = load_input<${i}, 0> 0`);
const outputs = (...names) => lines(names.length, (i) => `store_output<${i}, 0> 0, %${names[i]}`);
const floats = (names, body, ...results) => `${inputs('f32', names)}\n${body}\n${outputs(...results)}`;

/** Sums `count` inputs, then multiplies by each: all of them and the sum are live at once. */
function crowded(count) {
  return `${lines(count, (i) => `%x${i}: f32 = load_input<${i >> 2}, ${i & 3}> 0`)}
    %s0 = fadd %x0, 1.0
    ${lines(count - 1, (i) => `%s${i + 1} = fadd %s${i}, %x${i + 1}`)}
    ${lines(count, (i) => `%s${count + i} = fmul %s${count + i - 1}, %x${i}`)}
    ${outputs(`s${2 * count - 1}`)}`;
}

describe('agx', () => {
  // Each input takes 8 bytes, each output 8, and the stop 2.
  const agx = estimator('agx', 'Fragment');

  test.each([
    ['a plain sum has the short form', '%r = fadd %a, %b', 5, 30],
    ['a negated source takes the long form', '%n = fneg %a\n%r = fadd %n, %b', 5, 32],
    ['so does a saturated result', '%s = fadd %a, %b\n%r = fclamp %s, 0.0, 1.0', 5, 32],
    ['another clamp is two selects', '%s = fadd %a, %b\n%r = fclamp %s, 0.0, 2.0', 7, 46],
    ['an unread input is not fetched, and 0.5 is an immediate', '%r = fadd %a, 0.5', 4, 22],
    ['0.3 needs a move', '%r = fadd %a, 0.3', 5, 28],
    ['a select takes its comparison in', '%c = flt %a, %b\n%r = select %c, %a, %b', 5, 34],
  ])('%s', (_, body, instructions, bytes) => {
    expect(agx(floats('ab', body, 'r'))).toMatchObject({ instructions, bytes });
  });

  test('a sum that is also read unclamped is clamped apart', () => {
    // iter ×2, fadd, fadd.sat, store ×2, stop
    expect(agx(floats('ab', '%s = fadd %a, %b\n%r = fclamp %s, 0.0, 1.0', 'r', 's')).instructions).toBe(7);
  });

  test('a product fuses into its only reader', () => {
    const body = `${inputs('i32', 'ab')}\n%p = imul %a, %b\n%r = iadd %p, %a\n`;
    expect(agx(body + outputs('r')).instructions).toBe(5);
    expect(agx(body + outputs('r', 'p')).instructions).toBe(7);
  });

  test('an empty first arm costs an else', () => {
    const branch = (arms) => agx(`${inputs('f32', 'a')}\n%c = flt %a, 0.0\nif %c ${arms}`).instructions;
    // iter, if_fcmp, store, pop_exec, stop
    expect(branch(`{ ${outputs('a')} }`)).toBe(5);
    expect(branch(`{ yield } else { ${outputs('a')} }`)).toBe(6);
  });

  test('two loads share a wait', () => {
    // device_load ×2, wait, fadd, store, stop
    expect(agx(floats('ab', '%r = fadd %a, %b', 'r'), 'Vertex')).toMatchObject({ instructions: 6, bytes: 32 });
  });

  test('a loop keeps its invariant live, and carries its sum without a copy', () => {
    const loop = `%r = loop (%i = 0.0) {
        %n = fadd %i, %a
        %t = fmul %n, %n
        %c = flt %t, 8.0
        if %c { break %n }
        continue %n
      } continuing (%j) { repeat %j }`;
    // iter, mov, push, fadd, fmul, if_fcmp, break ×2, pop, repeat ×3, store, stop; a, n and t are live together.
    expect(agx(floats('a', loop, 'r'))).toMatchObject({ instructions: 14, halfregs: 6, loops: 1 });
  });
});

describe('v3d', () => {
  // An input or output is one op of the add unit. The end is a thread switch and two nops.
  const v3d = estimator('v3d', 'Vertex');

  test('a product shares a word with a sum, and a minimum cannot', () => {
    const beside = (op) => v3d(floats('ab', `%s = fadd %a, %b\n%p = ${op} %a, %b`, 's', 'p'));
    expect(beside('fmul')).toMatchObject({ instructions: 8, nops: 2 });
    expect(beside('fmin')).toMatchObject({ instructions: 9, nops: 2 });
  });

  test('a reciprocal stalls its reader, unless there is other work', () => {
    expect(v3d(floats('a', '%r = rcp %a', 'r'))).toMatchObject({
      instructions: 6,
      'sfu-stalls': 1,
      'inst-and-stalls': 7,
    });
    expect(v3d(floats('ab', '%r = rcp %a', 'r', 'b'))).toMatchObject({ instructions: 8, 'sfu-stalls': 0 });
  });

  test('a constant comes from the uniform stream, unless it is a small power of two', () => {
    expect(v3d(floats('a', '%r = fmul %a, 3.0', 'r'))).toMatchObject({ instructions: 6, uniforms: 1 });
    expect(v3d(floats('a', '%r = fmul %a, 4.0', 'r'))).toMatchObject({ instructions: 6, uniforms: 0 });
  });

  test('a read of memory waits out the delay slots of its thread switch', () => {
    // ldvpm, mov, ldunif, mov, thrsw, nop ×2, ldtmu, stvpm, and the end
    const read = v3d(`${inputs('i32', 'a')}\n%r: f32 = load_ssbo 0, %a\n${outputs('r')}`);
    expect(read).toMatchObject({ instructions: 12, nops: 4, uniforms: 1 });
  });

  test('halves its threads past 37 registers, and spills past 69', () => {
    expect(v3d(crowded(36))).toMatchObject({ 'max-temps': 37, threads: 4 });
    expect(v3d(crowded(37))).toMatchObject({ 'max-temps': 38, threads: 2 });
    expect(v3d(crowded(68))).toMatchObject({ spills: 0, fills: 0 });
    expect(v3d(crowded(70))).toMatchObject({ spills: 2, fills: 4 });
  });
});

describe('intel', () => {
  const intel = estimator('intel', 'Vertex');

  test('a vertex sends two slots at a time, and a fragment each colour', () => {
    expect(intel(floats('abc', '', 'a', 'b', 'c'))).toMatchObject({ instructions: 5, sends: 2 });
    expect(intel(floats('abc', '', 'a', 'b', 'c'), 'Fragment')).toMatchObject({ sends: 3 });
  });

  test('a store of two lanes is one message', () => {
    const pair = inputs('f32', 'ab');
    expect(intel(`${pair}\nstore_ssbo 0, 0, %a\nstore_ssbo 0, 4, %b`).sends).toBe(3);
    expect(intel(`${pair}\n%v = construct %a, %b\nstore_ssbo 0, 0, %v`).sends).toBe(2);
  });

  test('a multiply-add takes no immediate', () => {
    // mad, the move to the message, send
    expect(intel(floats('ab', '%r = fma %a, %b, %a', 'r')).instructions).toBe(3);
    expect(intel(floats('ab', '%r = fma %a, %b, 3.0', 'r')).instructions).toBe(4);
  });
});

describe('radeonsi', () => {
  const amd = estimator('radeonsi', 'GLCompute');

  test('a uniform sum is scalar, and is moved to be stored', () => {
    // s_load 8, s_waitcnt 4, s_add 4 + 4, v_mov 4, ds_write 8, s_endpgm 4
    const sum = amd('%a: i32 = load_push 0\n%r = iadd %a, 1000\nstore_shared 0, %r');
    expect(sum).toMatchObject({ instructions: 6, 'Code Size': 36 });
  });

  test('a sum that differs by invocation is a vector instruction, with 64 inline', () => {
    const sum = (constant) =>
      amd(`%a: i32 = load_system_value<0, 0> 0 @BuiltIn(LocalInvocationIndex)
        %r = iadd %a, ${constant}
        store_shared 0, %r`);
    expect(sum(64)).toMatchObject({ instructions: 3, 'Code Size': 16 });
    expect(sum(65)).toMatchObject({ instructions: 3, 'Code Size': 20 });
  });

  test('registers come in eights, of 512', () => {
    expect(amd(crowded(31), 'Fragment')).toMatchObject({ VGPRs: 32, 'Max Waves': 16 });
    expect(amd(crowded(32), 'Fragment')).toMatchObject({ VGPRs: 40, 'Max Waves': 12 });
  });

  test('counts outputs by location', () => {
    const body = `${floats('a', '', 'a', 'a')}\nstore_output<1, 1> 0, %a\nstore_output<5, 0> 0, %a @Patch`;
    expect(amd(body, 'TessellationControl')).toMatchObject({ Outputs: 2, 'Patch Outputs': 1 });
  });
});

describe('adreno', () => {
  const a6xx = estimator('a6xx', 'Vertex');

  test.each([
    ['arithmetic waits three slots', 'fmul %s, %s', 3],
    ['the third source of a multiply-add waits one', 'fma %a, %b, %s', 1],
    ['the special unit waits six', 'rcp %s', 6],
  ])('%s', (_, reader, nops) => {
    expect(a6xx(floats('ab', `%s = fadd %a, %b\n%r = ${reader}`, 'r'))).toMatchObject({ nops, 'non-nops': 3 });
  });

  test('four chains fill each other’s slots, through a long block', () => {
    const chains = lines(30_000, (i) => `%v${i + 4} = fmul %v${i}, %v${i}`);
    const body = floats(['v0', 'v1', 'v2', 'v3'], chains, 'v30000', 'v30001', 'v30002', 'v30003');
    expect(a6xx(body)).toMatchObject({ instructions: 30_001, nops: 0, full: 1 });
  }, 60_000);
});

test('a target without an instruction set counts its IR', () => {
  const counts = estimator('llvmpipe', 'Vertex')(floats('ab', '%r = fadd %a, %b', 'r'));
  expect(counts).toEqual({ 'ir-instructions': 5, loops: 0, 'max-live': 2 });
});

test.each(TARGET_NAMES)('%s finds a longer shader longer', (target) => {
  const size = (body) => {
    const text = `burnish-ir 1
      %in = var in f32 @Location(0)
      %out = var out f32 @Location(0)
      ${shader('Vertex', `%a = load %in\n${body}\nstore %out, %r`)}`;
    const [{ metrics, estimatedFor }] = statistics(text, { target }).shaders;
    expect(estimatedFor).toBe(target);
    return Object.values(metrics)[0];
  };
  expect(size('%s = fmul %a, %a\n%r = exp2 %s')).toBeGreaterThan(size('%r = fmul %a, %a'));
});

test('a specialization constant has its default, as a driver knows it', () => {
  const metricsWith = (qualifier) => {
    const source = `#version 450
      ${qualifier} const bool FANCY = false;
      layout(location = 0) in float x;
      layout(location = 0) out float y;
      void main() { y = FANCY ? exp2(x) : x; }`;
    return statistics(compileGlsl(source, 'frag'), { target: 'agx' }).shaders[0].metrics;
  };
  // iter, store, stop
  expect(metricsWith('layout(constant_id = 0)')).toMatchObject({ instructions: 3 });
  expect(metricsWith('')).toMatchObject({ instructions: 3 });
});
