/** What no single rule shows: that the tables settle when rules feed each other. */

import { expect, test } from 'vitest';
import { printModule } from '../../src/formats/text/index.ts';
import { Builder } from '../../src/ir/builder.ts';
import { ALL_FEATURES } from '../../src/ir/features.ts';
import { Func, Module } from '../../src/ir/module.ts';
import * as Op from '../../src/ir/ops/index.ts';
import { validate } from '../../src/ir/validate.ts';
import { countInstructions } from '../../src/ir/walk.ts';
import { Worklist } from '../../src/ir/worklist.ts';
import { rule } from '../../src/rules/pattern.ts';
import { RuleTable } from '../../src/rules/table.ts';
import { ALGEBRAIC_RULES } from '../../src/rules/tables/index.ts';
import { LATE_RULES } from '../../src/rules/tables/late.ts';
import { anyValue, iadd } from '../../src/rules/vocabulary.ts';
import { simplify } from '../../src/simplify/engine.ts';
import { applying } from '../../src/simplify/visitors/rules.ts';
import { parse } from '../support/rewrite.ts';
import { typingsOf, USUAL_TYPES } from './checker/typings.ts';
import { Values } from './checker/values.ts';

const PROGRAMS = 1500 * Number(process.env.RULE_EFFORT ?? 1);
const values = new Values(true);
const { random } = values;

const searches = new Map();
for (const { search } of ALGEBRAIC_RULES) {
  const typings = typingsOf(search, [USUAL_TYPES]);
  if (typings.length === 0) continue;
  for (const typed of [random.pick(typings), random.pick(typings)]) {
    searches.set(typed.type, [...(searches.get(typed.type) ?? []), typed]);
  }
}

/** The searches of rules, each with others for its variables. */
function nestedSearches() {
  const module = new Module();
  module.version = 0x10600;
  module.features = ALL_FEATURES;
  const type = random.pick([...searches.keys()]);
  const func = new Func('f', type);
  module.functions.push(func);
  const builder = new Builder(module).atEnd(func.body);
  const made = [];
  const anyOf = (wanted, depth) => {
    const earlier = made.filter((value) => value.type === wanted);
    if (earlier.length > 0 && random.below(3) === 0) return random.pick(earlier);
    const isLeaf = depth === 0 || !searches.has(wanted);
    made.push(isLeaf ? func.entry.addParam(wanted) : build(random.pick(searches.get(wanted)), new Map(), depth - 1));
    return made.at(-1);
  };
  const build = ({ pattern, type, operands }, bindings, depth) => {
    if (pattern.kind === 'literal')
      return module.constants.of(type, pattern.number(type.width, { bound: (variable) => bindings.get(variable) }));
    if (pattern.kind === 'variable') {
      if (!bindings.has(pattern)) {
        bindings.set(
          pattern,
          pattern.isConstant ? module.constants.fromData(type, values.constant(type, [])) : anyOf(type, depth),
        );
      }
      return bindings.get(pattern);
    }
    const parts = operands.map((operand) => build(operand, bindings, depth));
    return builder.emitAs(type, pattern.op, pattern.op === Op.Construct ? new Array(type.lanes).fill(parts[0]) : parts);
  };
  builder.emit(Op.Return, [anyOf(type, 3)]);
  return module;
}

const applyRules = (table, module, listener?) =>
  simplify(applying(table, listener), { module, floatMode: 'relaxed' }, Worklist.whole(module));

function countRewrites(table, module) {
  let count = 0;
  applyRules(table, module, () => count++);
  return count;
}

test('nested searches settle in one run, and never grow', () => {
  const tables = [new RuleTable(ALGEBRAIC_RULES), new RuleTable(LATE_RULES)];
  for (let program = 0; program < PROGRAMS; program++) {
    const module = nestedSearches();
    const [{ body }] = module.functions;
    for (const table of tables) {
      const size = countInstructions(body);
      const isGood =
        countRewrites(table, module) <= 4 * size &&
        countRewrites(table, module) === 0 &&
        countInstructions(body) <= size;
      if (!isGood) expect.unreachable(printModule(module));
    }
    validate(module);
  }
});

test('rules that undo each other do not hang a run', () => {
  const { a, b } = anyValue;
  const module = parse('fn f(%x: i32, %y: i32) -> i32 {\n %r = iadd %x, %y\n return %r }');
  expect(applyRules(new RuleTable([rule(iadd(a, b), iadd(b, a))]), module)).toBe(true);
  validate(module);
});
