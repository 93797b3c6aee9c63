import { expect, test } from 'vitest';
import { optimize } from '../../src/index.ts';
import { compileFixture, GLSL_FIXTURES, kernel } from '../support/spirv.ts';
import { expectTranslatable } from '../support/translators.ts';

test.each(GLSL_FIXTURES)('whatever takes %s takes it optimized', (name) => {
  const input = compileFixture(name);
  expectTranslatable(input, optimize(input).output, ['naga', 'nagaResults', 'hlsl', 'msl', 'glsl', 'essl310']);
  expectTranslatable(input, optimize(input, { passes: '-Os' }).output, ['naga', 'nagaResults', 'msl']);
});

test('the judges tell a shader that is refused, and one that is misread', () => {
  const storing = (expression, declarations = '') =>
    kernel({
      preamble: '%glsl = OpExtInstImport "GLSL.std.450"',
      declarations,
      body: `%z = ${expression}\n OpStore %out %z\n OpReturn`,
    });
  const good = storing('OpExtInst %u32 %glsl UMax %x %y');
  expect(expectTranslatable(good, good, ['naga', 'nagaResults', 'essl310', 'essl100'])).toEqual([
    'naga',
    'nagaResults',
    'essl310',
  ]);
  expect(() => expectTranslatable(good, storing('OpExtInst %u32 %glsl SMax %x %y'), ['nagaResults'])).toThrow(
    'differs',
  );
  expect(() => expectTranslatable(good, storing('OpUDiv %u32 %x %c0'), ['naga'])).toThrow('Division by zero');
});
