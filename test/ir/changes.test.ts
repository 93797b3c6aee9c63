import { expect, test } from 'vitest';
import { parseModule } from '../../src/formats/text/index.ts';
import { now, walkChanged } from '../../src/ir/changes.ts';
import * as Op from '../../src/ir/ops/index.ts';

const chain = Array.from({ length: 9 }, (_, i) => `%v${i + 1} = iadd %v${i}, 1`).join('\n');

function subject() {
  const module = parseModule(`burnish-ir 1
    fn f(%v0: i32, %c: bool) -> i32 {
      %aside = ineg %v0
      %picked = if %c { yield %aside } else { yield 0 }
      %after = inot %picked
      ${chain}
      return %v9
    }`);
  const { body } = module.functions[0];
  const named = (name) => body.instructions().find((inst) => inst.name === name);
  const visited = (since, act = () => {}) => {
    const names = [];
    walkChanged(body, since, (inst) => {
      if (inst.name !== undefined) names.push(inst.name);
      act(inst);
    });
    return names;
  };
  expect(visited(0)).toHaveLength(11);
  return { named, visited, since: now(), two: module.constants.i32(2) };
}

test('nothing is visited until something changes, and then what is a few users on', () => {
  const { named, visited, since, two } = subject();
  expect(visited(since)).toEqual([]);
  named('v2').setOperand(1, two);
  expect(visited(since)).toEqual(['v2', 'v3', 'v4', 'v5', 'v6']);
  // Another pass, which also last ran before the change, hears of it too.
  expect(visited(since)).toEqual(['v2', 'v3', 'v4', 'v5', 'v6']);
  expect(visited(now())).toEqual([]);
});

test('a change that the walk makes is followed to any distance', () => {
  const { named, visited, since, two } = subject();
  named('v1').setOperand(1, two);
  const passOn = (inst) => inst.next?.op === Op.IAdd && inst.next.setOperand(1, two);
  expect(visited(since, passOn)).toHaveLength(9);
});

test('a change is felt through a result, and by a value that loses a use', () => {
  const { named, visited, since, two } = subject();
  named('aside').setOperand(0, two);
  expect(visited(since)).toEqual(['aside', 'after']);
  const later = now();
  named('v9').setOperand(0, two);
  expect(visited(later)).toEqual(['v8', 'v9']);
});
