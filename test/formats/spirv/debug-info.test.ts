import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Debug } from '../../../src/formats/spirv/debug-set.ts';
import { OpExtInst } from '../../../src/formats/spirv/opcodes.generated.ts';
import { optimize, prepareVariants } from '../../../src/index.ts';
import { compareSessions, variablesWithValues } from '../../support/debugger.ts';
import { assemble, compileGlsl, disassemble, expectValidSpirv, run } from '../../support/khronos.ts';
import { compileFixture, GLSL_FIXTURES, withFutureCapability } from '../../support/spirv.ts';

const SOURCE = readFileSync('test/fixtures/debugged.comp', 'utf8');
const debugged = () => compileGlsl(SOURCE, 'comp', ['-gVS']);
const optimized = (bytes, options = {}) => optimize(bytes, options).output;
const codeOf = (bytes) => disassemble(optimized(bytes, { passes: '', stripDebug: true }));
const names = (variables) => [...new Set([...variables].map((name) => name.split('@')[0]))].sort();

function expectDebuggable(input, output) {
  expectValidSpirv(output);
  const { faults, seen } = compareSessions(input, output);
  expect(faults).toEqual([]);
  return names(seen);
}

test.each(GLSL_FIXTURES)('%s has the same code with debug information as without', (name) => {
  const input = compileFixture(name, '-gVS');
  const { output, warnings } = optimize(input);
  expect(warnings).toEqual([]);
  expectDebuggable(input, output);
  expect(codeOf(output)).toBe(codeOf(optimized(input, { stripDebug: true })));
});

test('the order in which glslang then declares variables changes no instruction', () => {
  const source = `#version 460
    layout(location = 0) flat in int count;
    layout(location = 0) out float second;
    layout(location = 1) out float first;
    void main() {
      float late;
      float early = 1.0;
      late = 2.0;
      for (int i = 0; i < count; i++) early += late *= early;
      first = early;
      second = late;
      first *= second;
      second -= first;
    }`;
  const [plain, debug] = [[], ['-gVS']].map((flags) => disassemble(optimized(compileGlsl(source, 'frag', flags))));
  const named = (text) => text.match(/%\w+ = OpPhi|OpStore %\w+/g);
  expect(named(debug)).toEqual(named(plain));
});

describe('variables', () => {
  const ALL = 'calls candidate factor first found k limit pair patched product second steps sum table term value x';

  test.each(['-O', '-Os', '', 'inline', 'vars-to-ssa,inline,loop-unroll,-O'])(
    'show what the source had, after "%s"',
    (passes) => {
      const seen = expectDebuggable(debugged(), optimized(debugged(), { passes }));
      expect(seen).toEqual(expect.arrayContaining(['first', 'found', 'pair', 'second', 'steps', 'sum', 'table', 'x']));
    },
  );

  test('keep their values through inlining, splitting and unrolling', () => {
    const kept = names(variablesWithValues(optimized(debugged())));
    expect(kept).toEqual(expect.arrayContaining(ALL.split(' ')));
    const peer = run('spirv-opt', ['-O', '-', '-o', '-'], debugged()).stdout;
    expect(kept.length).toBeGreaterThanOrEqual(names(variablesWithValues(peer)).length);
  });

  test('keep them through a second run, and in a variant', () => {
    const once = optimized(debugged());
    const expected = expectDebuggable(debugged(), once);
    expect(expectDebuggable(debugged(), optimized(once))).toEqual(expected);
    expect(prepareVariants(debugged()).forKey({}).output).toEqual(once);
  });

  test('are optimized out while their value is gone', () => {
    const text = disassemble(optimized(debugged()));
    const [, x] = text.match(new RegExp(`(%\\d+) = .* DebugLocalVariable ${text.match(/(%\d+) = OpString "x"/)[1]} `));
    const producers = [...text.matchAll(new RegExp(`DebugValue ${x} (%\\w+)`, 'g'))].map(
      ([, id]) => text.match(`\n${id} = (\\w+)`)[1],
    );
    expect(producers).toEqual(['OpLoad', 'OpUndef', 'OpLoad']);
  });

  test('that are stale do not get past the debugger', () => {
    const text = disassemble(optimized(debugged()));
    const undefs = new Set([...text.matchAll(/(%\w+) = OpUndef/g)].map(([, id]) => id));
    const stale = text.replace(/.* DebugValue %\w+ (%\w+).*\n/g, (line, id) => (undefs.has(id) ? '' : line));
    expect(compareSessions(debugged(), assemble(stale, 'vulkan1.0')).faults).toContainEqual(
      expect.stringMatching(/^x@/),
    );
  });

  test('are right in code that was threaded into one of the ways to it', () => {
    const source = `#version 460
      layout(binding = 0) buffer Data { int a; int b; int c; } data;
      void main() {
        bool isOdd = false;
        if ((data.a & 1) == 1) {
          data.b = 1;
          isOdd = true;
        }
        if (isOdd) {
          data.c = 2;
          return;
        }
        data.c += 3;
      }`;
    const input = compileGlsl(source, 'comp', ['-gVS']);
    expect(expectDebuggable(input, optimized(input))).toEqual(['isOdd']);
  });

  test('do not show a vector whose unread lanes have gone', () => {
    const source = `#version 460
      layout(binding = 0) buffer Data { vec4 a; vec4 b; vec2 c; float d; } data;
      void main() {
        vec4 patched = data.a;
        patched.z = data.d;
        vec4 sum = patched + data.b;
        data.c = sum.xy;
        data.d = sum.w;
      }`;
    const input = compileGlsl(source, 'comp', ['-gVS']);
    expect(expectDebuggable(input, optimized(input))).toContain('patched');
  });

  test('show the part of a private struct that stays in memory', () => {
    const source = `#version 460
      layout(binding = 0) buffer Data { int a; int b; } data;
      struct Stack { int top; int cells[4]; } stack;
      void main() {
        stack.top = data.a & 3;
        stack.cells[stack.top] = data.b;
        data.a = 1;
        data.b = stack.cells[data.b & 3];
      }`;
    const input = compileGlsl(source, 'comp', ['-gVS']);
    expect(expectDebuggable(input, optimized(input))).toEqual(['stack']);
    expect(disassemble(optimized(input))).toMatch(/DebugDeclare %\w+ %stack_cells %\w+ %uint_1/);
  });

  test('show an output that is written twice', () => {
    const source = `#version 460
      layout(binding = 0) buffer Data { float seen; } data;
      layout(location = 0) in vec4 tint;
      layout(location = 0) out vec4 color;
      void main() {
        color = tint * tint;
        data.seen = color.x;
        color = color + tint;
        data.seen += 1.0;
      }`;
    const input = compileGlsl(source, 'frag', ['-gVS']);
    expect(expectDebuggable(input, optimized(input))).toContain('color');
  });
});

describe('RenderDoc, which files each statement under its scope alone,', () => {
  const DATA = '#version 460\nlayout(binding = 0) buffer Data { int a; int b; int c; } data;';

  /** For each statement about the variable, what its scope is and what makes its value. */
  function statementsOf(name, bytes) {
    const text = disassemble(bytes);
    const [, string] = text.match(`(%\\d+) = OpString "${name}"`);
    const [, variable] = text.match(`(%\\d+) = .* DebugLocalVariable ${string} `);
    const makerOf = (id) => text.match(`\n${id} = (?:OpExtInst %void %\\w+ )?(\\w+)`)[1];
    return [...text.matchAll(new RegExp(`DebugValue ${variable} (%\\w+)`, 'g'))].map(({ 1: value, index }) => {
      const [, scope] = [...text.slice(0, index).matchAll(/DebugScope (%\w+)/g)].at(-1);
      return { scope: makerOf(scope), value: makerOf(value), isInlined: text.match(`DebugScope ${scope} %`) !== null };
    });
  }

  test("finds those about a global in the entry point's", () => {
    const source = `${DATA}
      int total;
      void add() {
        total += data.b;
        data.c = total;
      }
      void main() {
        total = data.a;
        if (data.a > 1) {
          total *= data.c;
          data.b = total;
        }
        add();
        data.a = total;
      }`;
    const input = compileGlsl(source, 'comp', ['-gVS']);
    expect(expectDebuggable(input, optimized(input))).toEqual(['total']);
    const statements = statementsOf('total', optimized(input));
    expect(statements.length).toBeGreaterThan(2);
    for (const statement of statements) expect(statement).toMatchObject({ scope: 'DebugFunction', isInlined: false });
  });

  test('is not left with the value from an earlier call', () => {
    const source = `${DATA}
      int square() {
        int product = data.a * data.a;
        data.a += 1;
        return product;
      }
      void main() {
        data.b = square();
        square();
      }`;
    const statements = statementsOf('product', optimized(compileGlsl(source, 'comp', ['-gVS'])));
    expect(statements.map(({ value }) => value)).toEqual(['OpIMul', 'OpUndef']);
  });
});

test('a case of a switch says nothing of what cases long before it changed', () => {
  const each = (line) => Array.from({ length: 40 }, (_, index) => line(index)).join('\n');
  const source = `#version 460
    layout(binding = 0) buffer Data { int a; int b[40]; } data;
    void main() {
      ${each((i) => `int v${i} = data.b[${i}];`)}
      switch (data.a & 63) {
        ${each((i) => `case ${i}: v${i} *= data.a;\n data.b[${i}] = v${i}; break;`)}
      }
      ${each((i) => `data.b[${i}] += v${i};`)}
    }`;
  const input = compileGlsl(source, 'comp', ['-gVS']);
  const output = optimized(input);
  expect(expectDebuggable(input, output)).toHaveLength(40);
  expect(disassemble(output).match(/DebugValue/g).length).toBeLessThanOrEqual(5 * 40);
});

test('a description that is cut short is no internal error', () => {
  const source = `#version 460
    layout(binding = 0) buffer Data { int a; int b; } data;
    int total;
    void main() {
      total = data.a;
      data.b = total;
    }`;
  const words = [...new Uint32Array(new Uint8Array(compileGlsl(source, 'comp', ['-gVS'])).buffer)];
  for (let at = 5; at < words.length; at += words[at] >>> 16) {
    if (words[at] !== ((14 << 16) | OpExtInst) || words[at + 4] !== Debug.GlobalVariable) continue;
    words[at] -= 1 << 16;
    words.splice(at + 13, 1);
  }
  const input = new Uint8Array(Uint32Array.from(words).buffer);
  expect(input.length).toBeLessThan(compileGlsl(source, 'comp', ['-gVS']).length);
  expect(optimize(input).warnings).toEqual([]);
});

test('each inlined call has its line', () => {
  const lineOf = (text) => `%uint_${SOURCE.slice(0, SOURCE.indexOf(text)).split('\n').length}`;
  const lines = [...disassemble(optimized(debugged())).matchAll(/DebugInlinedAt (%\w+)/g)].map(([, line]) => line);
  expect(lines).toEqual(['int first =', 'int second =', 'int found ='].map(lineOf));
});

test('a long source keeps every byte', () => {
  const source = `${SOURCE}// ${'€'.repeat(100_000)}\n`;
  const textsOf = (bytes) =>
    Buffer.from(bytes)
      .toString('latin1')
      .match(/[\x80-\xff]{100,}/g);
  const input = compileGlsl(source, 'comp', ['-gVS']);
  expect(textsOf(input).length).toBeGreaterThan(1);
  expect(textsOf(optimized(input))).toEqual(textsOf(input));
});

test.each([{ stripDebug: true }, { stripNonSemantic: true }])('%j leaves no source text', (options) => {
  const hasText = (bytes) => Buffer.from(bytes).includes('int product = value');
  const { output, warnings } = optimize(debugged(), options);
  expect([hasText(optimized(debugged())), hasText(output)]).toEqual([true, false]);
  expect(disassemble(output)).not.toMatch(/NonSemantic|non_semantic/);
  expect(warnings).toEqual([]);
});

test('a module that is too new loses it all the same, and nothing else', () => {
  const input = compileGlsl(
    '#version 460\n#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT("hello"); }',
    'comp',
    ['-gVS'],
  );
  const { output, warnings } = optimize(withFutureCapability(input), { stripDebug: true });
  expect(warnings).toEqual([expect.stringContaining('only debug information was taken out')]);
  const present = Uint8Array.of(...output.subarray(0, 20), ...output.subarray(28));
  expectValidSpirv(present);
  expect(disassemble(present).match(/OpString .*|OpName|OpSource|DebugInfo/g)).toEqual(['OpString "hello"']);
  expect(codeOf(present)).toBe(codeOf(input));
});

test('IR text keeps the lines, and says that the rest is dropped', () => {
  const { output, warnings } = optimize(debugged(), { to: 'ir' });
  expect(output).toMatch(/ at ".*":\d+/);
  expect(warnings).toEqual([expect.stringMatching(/dropped the NonSemantic.Shader.DebugInfo.*lines are kept/)]);
});

/** As DXC and Slang write it: a wrapper with no scope, a store before its declaration, values by part, and a pointer into other memory. */
test("takes other compilers' habits", () => {
  const debug = (id, operands) => `%${id} = OpExtInst %void %set ${operands}`;
  const line = (n) => debug(`line${n}`, `DebugLine %source %c${n} %c${n} %c0 %c0`);
  const input = assemble(`
    OpCapability Shader
    OpExtension "SPV_KHR_non_semantic_info"
    %set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %wrapper "main" %in %out
    OpExecutionMode %wrapper OriginUpperLeft
    ${['file', 'float', 'shade', 'input', 'square', 'pair'].map((name) => `%${name}_ = OpString "${name}"`).join('\n')}
    OpDecorate %in Location 0
    OpDecorate %out Location 0
    %void = OpTypeVoid
    %u32 = OpTypeInt 32 0
    %f32 = OpTypeFloat 32
    %In = OpTypePointer Input %f32
    %Out = OpTypePointer Output %f32
    %Local = OpTypePointer Function %f32
    %Cells = OpTypeStruct %f32
    %LocalCells = OpTypePointer Function %Cells
    %Wrapper = OpTypeFunction %void
    %Shade = OpTypeFunction %f32 %Local
    ${[0, 1, 2, 3, 4, 5, 6, 32].map((n) => `%c${n} = OpConstant %u32 ${n}`).join('\n')}
    %in = OpVariable %In Input
    %out = OpVariable %Out Output
    ${debug('plain', 'DebugExpression')}
    ${debug('deref', 'DebugOperation %c0')}
    ${debug('pointed', 'DebugExpression %deref')}
    ${debug('source', 'DebugSource %file_')}
    ${debug('unit', 'DebugCompilationUnit %c1 %c4 %source %c5')}
    ${debug('Float', 'DebugTypeBasic %float_ %c32 %c3 %c0')}
    ${debug('Pair', 'DebugTypeVector %Float %c2')}
    ${debug('Signature', 'DebugTypeFunction %c3 %Float %Float')}
    ${debug('function', 'DebugFunction %shade_ %Signature %source %c1 %c1 %unit %shade_ %c3 %c1')}
    ${debug('input', 'DebugLocalVariable %input_ %Float %source %c1 %c1 %function %c4 %c1')}
    ${debug('square', 'DebugLocalVariable %square_ %Float %source %c2 %c1 %function %c4')}
    ${debug('pair', 'DebugLocalVariable %pair_ %Pair %source %c3 %c1 %function %c4')}
    %wrapper = OpFunction %void None %Wrapper
    %start = OpLabel
    %argument = OpVariable %Local Function
    %x = OpLoad %f32 %in
    OpStore %argument %x
    %result = OpFunctionCall %f32 %shade %argument
    OpStore %out %result
    OpReturn
    OpFunctionEnd
    %shade = OpFunction %f32 None %Shade
    %parameter = OpFunctionParameter %Local
    %body = OpLabel
    %local = OpVariable %Local Function
    %cells = OpVariable %LocalCells Function
    ${debug('scope', 'DebugScope %function')}
    ${debug('definition', 'DebugFunctionDefinition %function %shade')}
    ${debug('declare1', 'DebugDeclare %input %parameter %plain')}
    ${line(2)}
    %y = OpLoad %f32 %parameter
    %yy = OpFMul %f32 %y %y
    OpStore %local %yy
    ${debug('declare2', 'DebugDeclare %square %local %plain')}
    ${line(3)}
    %z = OpFSub %f32 %yy %y
    ${debug('value', 'DebugValue %pair %z %plain %c1')}
    ${line(4)}
    %w = OpFDiv %f32 %z %yy
    ${line(5)}
    %cell = OpAccessChain %Local %cells %c0
    OpStore %cell %w
    ${debug('moved', 'DebugValue %square %cell %pointed')}
    ${line(6)}
    %v = OpFMul %f32 %w %y
    OpReturnValue %v
    OpFunctionEnd`);
  const output = optimized(input);
  expect(expectDebuggable(input, output)).toEqual(['input', 'pair', 'square']);
  expect(disassemble(output).match(/= OpFunction |DebugFunctionDefinition|DebugInlinedAt/g)).toHaveLength(2);
});
