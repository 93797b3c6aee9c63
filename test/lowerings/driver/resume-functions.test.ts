import { expect, test } from 'vitest';
import { resumeFunctionsOf } from '../../../src/analysis/driver-state.ts';
import { randomProgram } from '../../passes/control-flow/random-program.ts';
import { parse } from '../../support/rewrite.ts';
import { expectCaught, lines, lower, run, shader } from '../lowered.ts';

const CALL = 'opaque OpExecuteCallableKHR(i32(0), %payload)';
const PAYLOAD = '%payload = var CallableDataKHR i32';

const calling = (code: string): string =>
  shader(
    'RayGenerationKHR',
    `struct Data @Block { n: i32 @Offset(0) }\n%data = var ssbo Data @DescriptorSet(0) @Binding(0)\n${PAYLOAD}`,
    `%q = access %data, 0\n%kept = load %q\n${code}`,
  );

const outline = (module) => lines(module, /^fn|suspend|resume<|_stack|loop/);

test('the code after each call becomes a function', () => {
  const source = calling(`${CALL}\nstore %payload, %kept\n${CALL}\nstore %q, 7`);
  const module = lower(source, 'shader-calls', 'sweep');
  expect(outline(module)).toEqual([
    'fn main() {',
    'store_stack 0, _',
    'suspend<0>',
    'fn main_resume_0() @DriverResumes(0) {',
    'i32 = load_stack 0',
    'suspend<1>',
    'fn main_resume_1() @DriverResumes(1) {',
  ]);
  expectCaught(source, module, 'suspend<0>', 'suspend<1>');
  expectCaught(source, module, '@DriverResumes(1)', '@DriverResumes(2)');
});

test('a function that resumes in a loop goes round to the same call', () => {
  const source = calling(`loop (%i = 0) {
      store %payload, %i
      continue
    } continuing {
      ${CALL}
      %j = iadd %i, 1
      %more = ult %j, 3
      repeat_if %more (%j)
    }
    store %q, 7`);
  expect(lines(lower(source, 'shader-calls'), /^fn|suspend/)).toEqual([
    'fn main() {',
    'suspend<0>',
    'fn main_resume_0() @DriverResumes(0) {',
    'suspend<0>',
  ]);
});

test('a local array outlasts the call', () => {
  const source = calling(`%table = var function array<i32, 2>
    %i = iand %kept, 1
    %p = access %table, %i
    store %p, 5
    ${CALL}
    %x = load %p
    store %q, %x`);
  expect(lines(lower(source, 'shader-calls'), /var (private|function)/)).toEqual(['var private array<i32, 2>']);
});

test('a shader that still calls a function is only marked', () => {
  const source = `${calling('call bounce()\nstore %q, %kept')}\nfn bounce() {\n${CALL}\nreturn\n}`;
  expect(lines(lower(source, 'shader-calls'), /resume|suspend/)).toEqual(['resume<0>']);
});

test('a shader whose copies would be too large is only marked', () => {
  const functionsFor = (calls: number): number => {
    const module = parse(calling(`${CALL}\n`.repeat(calls)));
    run(module, 'shader-calls');
    return resumeFunctionsOf(module).size;
  };
  expect([60, 600].map(functionsFor)).toEqual([60, 0]);
});

const ENTRY = `entry RayGenerationKHR "main" start
  fn start() {
    %path = access %trace, 0
    %x = load %path
    %c = ult %x, 4
    %r = call main(%x, %c)
    store %path, %r
    return
  }`;

test.each(Array.from({ length: 16 }, (_, seed) => seed))('random control flow %i resumes where it left off', (seed) => {
  const code = randomProgram(seed).replace(/^store %last.*/gm, `$&\n${CALL}`);
  const module = lower(`${PAYLOAD}\n${code}\n${ENTRY}`, 'inline(exhaustive)', 'shader-calls');
  expect(lines(module, /resume</)).toEqual([]);
  expect(resumeFunctionsOf(module).size > 0).toBe(lines(module, /OpExecute/).length > 0);
});
