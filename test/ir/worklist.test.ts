import { expect, test } from 'vitest';
import { Builder } from '../../src/ir/builder.ts';
import { Wake } from '../../src/ir/edit.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { opsWhere } from '../../src/ir/ops/op.ts';
import { dominates, isBefore } from '../../src/ir/order.ts';
import { Flag } from '../../src/ir/value.ts';
import { walkModule } from '../../src/ir/walk.ts';
import { Worklist } from '../../src/ir/worklist.ts';
import { parse } from '../support/rewrite.ts';

const chain = Array.from({ length: 9 }, (_, i) => `%v${i + 1} = iadd %v${i}, 1`).join('\n');

function namesIn(worklist, interest) {
  const names = [];
  worklist.forEach(interest, ({ name }) => names.push(name));
  return names;
}

function subject() {
  const module = parse(`
    %given = var in i32 @Location(0)
    fn f(%v0: i32, %c: bool) -> i32 {
      %local = var function i32
      %read = load %given
      %shared = ineg %read
      %first = inot %shared
      %second = iabs %shared
      store %local, %second
      if %c { %inner = var function i32
        %deep = imul %v0, 3
        store %inner, %deep
        yield }
      ${chain}
      return %v9
    }`);
  const named = {};
  walkModule(module, (inst) => {
    named[inst.name ?? inst.op.name] = inst;
  });
  const worklist = Worklist.whole(module);
  const news = (reach = 0) => namesIn(worklist.advance(), { ops: opsWhere((op) => op.evaluator !== undefined), reach });
  module.editor.takeWakes();
  return { module, editor: module.editor, worklist, named, news, two: module.constants.i32(2) };
}

test('the first turn has everything of interest, in program order, and the next nothing', () => {
  const { worklist, news } = subject();
  const products = { ops: opsWhere((op) => op === Op.IMul || op === Op.INeg), reach: 0 };
  expect(namesIn(worklist, products)).toEqual(['shared', 'deep']);
  expect(news(3)).toEqual([]);
});

test('an edit brings back its instruction, and its users as far as the pass looks', () => {
  const { named, news, two } = subject();
  named.v2.setOperand(1, two);
  expect(news(2)).toEqual(['v2', 'v3', 'v4']);
  expect(news(2)).toEqual([]);
});

test('a value that loses a use comes back, with the one user that it has left', () => {
  const { named, news } = subject();
  named.first.remove();
  expect(news().sort()).toEqual(['second', 'shared']);
});

test('the log has each instruction once, and none that has been removed', () => {
  const { editor, named, news, two } = subject();
  for (const inst of [named.v2, named.first, named.v2]) {
    inst.setOperand(0, two);
    news();
  }
  named.first.remove();
  expect(editor.edits.entries.filter((inst) => inst === named.v2 || inst === named.first)).toEqual([named.v2]);
});

test('only the regions around an edit have changed', () => {
  const { module, worklist, named, two } = subject();
  const regions = [module.functions[0].body, ...named.if.regions];
  named.deep.setOperand(1, two);
  worklist.advance();
  expect(regions.map((region) => worklist.hasChanged(region))).toEqual([true, true, false]);
  expect(worklist.constructsIn(regions[0])).toEqual([named.if]);
  expect(worklist.advance().constructsIn(regions[0])).toEqual([]);
});

test('an edit wakes those that it concerns', () => {
  const { module, editor, named, two } = subject();
  const wakesOf = (edit) => {
    editor.now();
    edit();
    return editor.takeWakes();
  };
  expect(wakesOf(() => named.v2.setOperand(1, two))).toBe(Wake.Ifs);
  expect(wakesOf(() => named.store.remove())).toBe(Wake.Ifs | Wake.Locals | Wake.Memory);
  expect(wakesOf(() => new Builder(module).before(named.v1).loop([])) & Wake.Loops).toBe(Wake.Loops);
});

test('erasing takes along what only the instruction used, but no variable and nothing global', () => {
  const { editor, named } = subject();
  editor.erase(named.first);
  expect(named.shared.isRemoved).toBe(false);
  editor.erase(named.second.users()[0]);
  const removed = ['second', 'shared', 'read', 'local', 'given'].map((name) => named[name].isRemoved);
  expect(removed).toEqual([true, true, true, false, false]);
});

test('the editor refuses to replace what is pinned', () => {
  const { editor, named, two } = subject();
  named.v3.flags |= Flag.Pinned;
  expect(() => editor.replace(named.v3, two)).toThrow('a pinned iadd must keep its form');
});

test('the editor knows the locals as they come and go', () => {
  const { module, editor, named } = subject();
  const names = () =>
    editor
      .localsByBody()
      .get(module.functions[0].body)
      .map(({ name }) => name);
  expect(names()).toEqual(['local', 'inner']);
  named.if.remove();
  new Builder(module).before(named.v1).variable('function', named.v1.type, 'added');
  expect(names()).toEqual(['local', 'added']);
});

test('order holds among any number of insertions at one place', () => {
  const { module, named } = subject();
  const builder = new Builder(module).before(named.v5);
  const added = Array.from({ length: 80 }, () => builder.emit(Op.INot, [named.v1]));
  const all = [named.v4, ...added, named.v5];
  for (const [a, b] of [
    [3, 5],
    [0, 81],
    [70, 2],
    [1, 80],
    [40, 40],
    [81, 80],
  ])
    expect(isBefore(all[a], all[b])).toBe(a < b);
  expect([dominates(named.shared, named.deep), dominates(named.deep, named.v1)]).toEqual([true, false]);
});
