import { test } from 'vitest';
import { removeDeadVariables } from '../../../src/passes/variables/remove-dead-variables.ts';
import { expectRewrite, expectUnchanged, using } from '../../support/rewrite.ts';

const BLOCK = 'struct Data @Block { x: f32 @Offset(0) }';
const shader = (globals, code = '') => `${globals}\n fn f(%x: f32) {\n ${code}\n return }`;

test('removes variables that are only written, and those that only they read', () => {
  expectRewrite(removeDeadVariables, {
    before: shader(
      '%s = var shared f32\n %g = var private f32',
      `%t = var function f32
       store %s, %x
       copy %g, %s
       %y = load %g
       store %t, %y`,
    ),
    after: shader(''),
  });
});

test('keeps a variable that is read', () => {
  expectUnchanged(removeDeadVariables, shader('%g = var private f32', 'store %g, %x\n %y = load %g'));
});

test('keeps buffers and shared blocks that are only written', () => {
  for (const mode of ['ssbo', 'shared']) {
    expectUnchanged(
      removeDeadVariables,
      shader(`${BLOCK}\n %b = var ${mode} Data`, '%p = access %b, 0\n store %p, %x'),
    );
  }
});

test('removes unused inputs and resources, each unless preserved, and never an output', () => {
  const [input, output] = ['%i = var in f32 @Location(0)\n', '%o = var out f32 @Location(0)\n'];
  const resource = '%h = var handle sampler @DescriptorSet(0) @Binding(0)\n';
  const before = shader(input + output + resource);
  expectRewrite(removeDeadVariables, { before, after: shader(output) });
  expectRewrite(removeDeadVariables, { before, after: shader(input + output), settings: { preserveInterface: true } });
  expectRewrite(removeDeadVariables, {
    before,
    after: shader(output + resource),
    settings: { preserveBindings: true },
  });
  expectUnchanged(using(removeDeadVariables, { modes: ['function'] }), before);
});

test('keeps an unused input that turns on sample shading', () => {
  expectUnchanged(removeDeadVariables, shader('%i = var in f32 @Location(0) @Sample'));
});

test('keeps a counter buffer for as long as the buffer that names it', () => {
  const globals = `${BLOCK}\n %counter = var ssbo Data\n %b = var ssbo Data @CounterBuffer(%counter)`;
  expectUnchanged(removeDeadVariables, shader(globals, '%p = access %b, 0\n store %p, %x'));
  expectRewrite(removeDeadVariables, { before: shader(globals), after: shader('') });
});
