import { expect, test } from 'vitest';
import { allLocals, holdsAny, localsOf } from '../../src/analysis/census.ts';
import { parseModule } from '../../src/formats/text/index.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { DEFAULT_SETTINGS } from '../../src/passes/pass.ts';
import { varsToSsa } from '../../src/passes/variables/vars-to-ssa.ts';

const moduleOf = (count) => {
  const func = (_, i) => `fn f${i}(%c: bool) -> i32 {
    %outer = var function i32
    if %c { %inner = var function i32 }
    store %outer, 1
    %x = load %outer
    return %x
  }`;
  return parseModule(`burnish-ir 1\n${Array.from({ length: count }, func).join('\n')}`);
};
const names = (locals) => locals.map(({ name }) => name);

test('the census follows edits', () => {
  const module = moduleOf(1);
  const [func] = module.functions;
  expect(holdsAny(module, [Op.Loop, Op.If])).toBe(true);
  expect(holdsAny(module, [Op.Yield])).toBe(true);
  expect(names(localsOf(module, func))).toEqual(['outer', 'inner']);
  func.body.first.next.remove();
  expect(names(localsOf(module, func))).toEqual(['outer']);
  expect(holdsAny(module, [Op.Loop, Op.If])).toBe(false);
  expect([...allLocals(module)].map(names)).toEqual([['outer']]);
});

test('a function that has yet to join the module has its locals too', () => {
  const module = moduleOf(2);
  const apart = module.functions.pop();
  expect([...allLocals(module)]).toHaveLength(1);
  expect(names(localsOf(module, apart))).toEqual(['outer', 'inner']);
});

test('a pass that edits each function looks at one no more often for there being others', () => {
  const looksAtLast = (count) => {
    const module = moduleOf(count);
    const last = module.functions.at(-1);
    const { body } = last;
    let looks = 0;
    Object.defineProperty(last, 'body', { get: () => ++looks && body });
    expect(varsToSsa.run({ ...DEFAULT_SETTINGS, module }, {})).toBe(true);
    return looks;
  };
  expect(looksAtLast(20)).toBe(looksAtLast(1));
});
