/**
 * Calls a library's exports as another module might: each alone, and all in turn twice over, so that what one leaves in
 * the library's variables shows in another. The callers are functions of the IR, whose params get generated values.
 */
import { Builder } from '../ir/builder.ts';
import { cloneModule } from '../ir/clone.ts';
import { decoration } from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import { exportedFunctions, inLinkOrder, isLinked, linkedState, linkNameOf } from '../ir/linkage.ts';
import { Func, type Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { isMergeable, pointerTo, type Type, VOID } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { spellType } from './interface.ts';

/** Copies in which the callers are what is exported. The two modules must have the same exports. */
export function withCallers(modules: readonly Module[]): readonly Module[] {
  if (exportedFunctions(modules[0]).length === 0) return modules;
  const copies = modules.map(cloneModule);
  const [before, after] = copies.map(blankStateOf);
  const common = [...before.keys()].filter((key) => before.get(key) && after.get(key));
  for (const [index, blank] of [before, after].entries())
    addCallers(
      copies[index],
      common.map((key) => blank.get(key) as Instruction),
    );
  return copies;
}

/**
 * The private variables that start undefined, by name and type; undefined where those do not tell one. An export cannot
 * know that it is the first to be called, so a variable that both modules have may start with any value.
 */
function blankStateOf(module: Module): Map<string, Instruction | undefined> {
  const found = new Map<string, Instruction | undefined>();
  for (const variable of module.variables()) {
    const { name, type, operands } = variable;
    if (type.mode !== 'private' || operands.length > 0 || !name || isLinked(variable)) continue;
    const key = `${name} ${spellType(type)}`;
    found.set(key, found.has(key) ? undefined : variable);
  }
  return found;
}

function addCallers(module: Module, blank: readonly Instruction[]): void {
  const exports = inLinkOrder(exportedFunctions(module));
  const callers = [
    ...exports.map((func) => caller(module, `export "${linkNameOf(func)}"`, [func], blank)),
    caller(module, 'all exports in turn', [...exports, ...exports], blank),
  ];
  for (const func of exports) func.decorations = func.decorations.filter(({ kind }) => kind !== 'LinkageAttributes');
  module.functions.push(...callers);
}

/** What is to be compared is left in memory that a param points to. */
function caller(module: Module, name: string, callees: readonly Func[], blank: readonly Instruction[]): Func {
  const func = new Func(name, VOID);
  func.decorations = [decoration('LinkageAttributes', name, 'Export')];
  const builder = new Builder(module).atEnd(func.body);
  const given = (type: Type): Value => func.entry.addParam(type);
  const publish = (value: Value): unknown => builder.store(given(pointerTo('function', value.type)), value);
  const isData = ({ type }: Value): boolean => isMergeable(type.element);
  const calls = callees.map((callee) => ({ callee, args: callee.params.map(({ type }) => given(type)) }));
  const shared = linkedState(module).filter(isData);
  for (const variable of [...shared, ...blank.filter(isData)])
    builder.store(variable, given(variable.type.element.signless));
  for (const { callee, args } of calls) {
    const result = builder.call(callee, args);
    if (result.type !== VOID && isMergeable(result.type)) publish(result);
  }
  for (const variable of shared) publish(builder.load(variable));
  builder.emitAs(VOID, Op.Return, []);
  return func;
}
