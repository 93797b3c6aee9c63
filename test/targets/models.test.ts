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
  // Each input takes 8 bytes, and the stop 2. Colours stay in their registers.
  const agx = estimator('agx', 'Fragment');

  test.each([
    ['a sum', '%r = fadd %a, %b', 4, 24],
    ['a negated source is free', '%n = fneg %a\n%r = fadd %n, %b', 4, 24],
    ['so is a saturated result', '%s = fadd %a, %b\n%r = fclamp %s, 0.0, 1.0', 4, 24],
    ['another clamp is two selects', '%s = fadd %a, %b\n%r = fclamp %s, 0.0, 2.0', 6, 40],
    ['an unread input is not fetched, and a constant is free', '%r = fadd %a, 0.3', 3, 16],
    ['a select takes its comparison in', '%c = flt %a, %b\n%r = select %c, %a, %b', 4, 26],
  ])('%s', (_, body, instructions, bytes) => {
    expect(agx(floats('ab', body, 'r'))).toMatchObject({ instructions, bytes });
  });

  test('a sum that is also read unclamped is clamped apart', () => {
    // iter ×2, fadd, fadd.sat, stop
    expect(agx(floats('ab', '%s = fadd %a, %b\n%r = fclamp %s, 0.0, 1.0', 'r', 's')).instructions).toBe(5);
  });

  test('an integer product fuses into its only reader', () => {
    const body = `${inputs('i32', 'ab')}\n%p = imul %a, %b\n%r = iadd %p, %a\n`;
    expect(agx(body + outputs('r')).instructions).toBe(4);
    expect(agx(body + outputs('r', 'p')).instructions).toBe(5);
  });

  test('a float product fuses into all its readers, if they are sums', () => {
    const body = '%p = fmul %a, %b\n%r = fadd %p, %a\n%s = fsub %b, %p';
    expect(agx(floats('ab', body, 'r', 's')).instructions).toBe(5);
    expect(agx(floats('ab', body, 'r', 's', 'p')).instructions).toBe(6);
  });

  test('a lane is copied to be in a second vector', () => {
    const vectors = (second) => agx(floats('abcd', `%v = construct %a, %b\n%w = construct ${second}`, 'v', 'w'));
    // iter ×4, stop; or iter ×3, mov, stop
    expect(vectors('%c, %d')).toMatchObject({ instructions: 5, bytes: 34 });
    expect(vectors('%c, %a')).toMatchObject({ instructions: 5, bytes: 32 });
  });

  test('an empty first arm costs an else', () => {
    const branch = (arms) => agx(`${inputs('f32', 'a')}\n%c = flt %a, 0.0\nif %c ${arms}`).instructions;
    // iter, if_fcmp, pop_exec, stop
    expect(branch(`{ ${outputs('a')} }`)).toBe(4);
    expect(branch(`{ yield } else { ${outputs('a')} }`)).toBe(5);
  });

  test('two loads share a wait', () => {
    // iter ×2, load ×2, wait, fadd, stop
    const loads = `${inputs('i32', 'ab')}\n%x: f32 = load_ssbo 0, %a\n%y: f32 = load_ssbo 0, %b\n%r = fadd %x, %y`;
    expect(agx(`${loads}\n${outputs('r')}`).instructions).toBe(7);
  });

  test('a loop carries its sum without a copy, and leaves by one instruction', () => {
    const loop = `%r = loop (%i = 0.0) {
        %n = fadd %i, %a
        %t = fmul %n, %n
        %c = flt %t, 8.0
        if %c { break %n }
        continue %n
      } continuing (%j) { repeat %j }`;
    // iter, mov, push, fadd, fmul, while_fcmp, jmp_any, pop_exec, stop
    expect(agx(floats('a', loop, 'r'))).toMatchObject({ instructions: 9, loops: 1 });
  });
});

describe('the preamble', () => {
  const uniformWork = (read) => `%u: f32 = ${read}\n%v = rsqrt %u\n%w = floor %v\n%r = fmul %w, %a`;
  const extra = (target, body, plain) => {
    const count = (text) => {
      const metrics = estimator(target, 'Fragment')(text);
      return metrics['non-nops'] ?? metrics.instructions;
    };
    return count(body) - count(plain);
  };

  test.each([
    ['agx', 0],
    ['a6xx', 0],
    ['a5xx', 2],
    ['intel', 2],
  ])('on %s, two ops on a uniform cost %d', (target, cost) => {
    const plain = floats('a', '%w: f32 = load_push 0\n%r = fmul %w, %a', 'r');
    expect(extra(target, floats('a', uniformWork('load_push 0'), 'r'), plain)).toBe(cost);
  });

  test.each(['agx', 'a6xx'])('on %s, it takes a whole if that is uniform', (target) => {
    const choice = `%u: f32 = load_push 0
      %c = flt %u, 0.0
      %w = if %c { %v = rsqrt %u  yield %v } else { yield 1.0 }
      %r = fmul %w, %a`;
    expect(extra(target, floats('a', choice, 'r'), floats('a', '%r = fmul %a, %a', 'r'))).toBe(0);
  });

  test("Apple's reads no buffer that the shader may not come to read", () => {
    const guarded = (work) => `${inputs('f32', 'a')}\n%c = flt %a, 0.0\nif %c { ${work}\n${outputs('r')} }`;
    const cost = (target) =>
      extra(target, `%at: i32 = load_push 0\n${guarded(uniformWork('load_ubo 0, %at'))}`, guarded('%r = fmul %a, %a'));
    // load, wait, rsqrt, floor
    expect(['agx', 'a6xx'].map(cost)).toEqual([4, 0]);
  });
});

describe('v3d', () => {
  // An input or output is one op of the add unit. The end is two switches of threads, with two nops each.
  const v3d = estimator('v3d', 'Geometry');

  test('a product shares a word with a sum, and a minimum cannot', () => {
    const beside = (op) => v3d(floats('ab', `%s = fadd %a, %b\n%p = ${op} %a, %b`, 's', 'p')).instructions;
    expect(['fmul', 'fmin'].map(beside)).toEqual([11, 12]);
  });

  test('a reciprocal stalls its reader, unless there is other work', () => {
    expect(v3d(floats('a', '%r = rcp %a', 'r'))).toMatchObject({ instructions: 9, 'inst-and-stalls': 10 });
    expect(v3d(floats('ab', '%r = rcp %a', 'r', 'b'))).toMatchObject({ instructions: 11, 'inst-and-stalls': 11 });
  });

  test('a read of memory waits out the delay slots of its thread switch', () => {
    // ldvpm, mov, ldunif, mov, thrsw, nop ×2, ldtmu, stvpm, and the end
    expect(v3d(`${inputs('i32', 'a')}\n%r: f32 = load_ssbo 0, %a\n${outputs('r')}`).instructions).toBe(15);
  });

  test('counts the values that are live at once', () => {
    expect([36, 70].map((count) => v3d(crowded(count))['max-temps'])).toEqual([37, 71]);
  });
});

describe('intel', () => {
  const intel = estimator('intel', 'Vertex');

  test('a vertex sends two slots at a time after its header, and a fragment each colour', () => {
    expect(intel(floats('abc', '', 'a', 'b', 'c'))).toMatchObject({ sends: 3 });
    expect(intel(floats('ab', '', 'a', 'b'))).toMatchObject({ sends: 2 });
    expect(intel(floats('abc', '', 'a', 'b', 'c'), 'Fragment')).toMatchObject({ sends: 3 });
  });

  test('a store of two lanes is one message', () => {
    const pair = inputs('f32', 'ab');
    expect(intel(`${pair}\nstore_ssbo 0, 0, %a\nstore_ssbo 0, 4, %b`).sends).toBe(3);
    expect(intel(`${pair}\n%v = construct %a, %b\nstore_ssbo 0, 0, %v`).sends).toBe(2);
  });

  test('a small local array is read by selects, and a large one by a message', () => {
    const read = (length) =>
      intel(`${inputs('i32', 'i')}
        %t = var function array<f32, ${length}>
        %p = access %t, %i
        %r = load %p
        ${outputs('r')}`);
    expect(read(4).instructions - read(2).instructions).toBe(4);
    expect([4, 64].map((length) => read(length).sends)).toEqual([2, 3]);
  });

  test('a multiply-add takes no immediate', () => {
    // mad, five moves for the header, send ×2
    expect(intel(floats('ab', '%r = fma %a, %b, %a', 'r')).instructions).toBe(8);
    expect(intel(floats('ab', '%r = fma %a, %b, 3.0', 'r')).instructions).toBe(9);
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

  test('counts the registers that are live at once', () => {
    expect([31, 300].map((count) => amd(crowded(count), 'Fragment').VGPRs)).toEqual([32, 256]);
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
    expect(a6xx(body)).toMatchObject({ instructions: 30_001, nops: 0 });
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
  // iter, stop
  expect(metricsWith('layout(constant_id = 0)')).toMatchObject({ instructions: 2 });
  expect(metricsWith('')).toMatchObject({ instructions: 2 });
});
