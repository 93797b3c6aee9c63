/**
 * Answers `is_helper` from a variable, for hardware whose helper bit does not follow a demote.
 *
 *                             store %helper, (HelperInvocation)
 *     demote                  demote
 *                             store %helper, true
 *     %h = is_helper          %h = load %helper
 */
import { Builder } from '../../ir/builder.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { BOOL } from '../../ir/types.ts';
import { walkModule } from '../../ir/walk.ts';
import { modulePass } from '../../passes/pass.ts';
import { declareState } from '../access/state.ts';
import { loadSystemValue } from './built-ins.ts';

export const isHelperInvocation = modulePass(
  { name: 'is-helper-invocation', summary: 'Answers `is_helper` from a variable that each demote sets.' },
  ({ module }) => trackHelpers(module),
);

export function trackHelpers(module: Module): boolean {
  const queries: Instruction[] = [];
  const demotes: Instruction[] = [];
  walkModule(module, (inst) => {
    if (inst.op === Op.IsHelper) queries.push(inst);
    else if (inst.op === Op.Demote || inst.op === Op.DemoteIf) demotes.push(inst);
  });
  const entries = module.entryPoints.filter(({ stage }) => stage === 'Fragment').map(({ func }) => func);
  if (queries.length === 0 || entries.length === 0) return false;

  const builder = new Builder(module);
  const atStart = (): Instruction => loadSystemValue(builder, 'HelperInvocation', BOOL);
  if (demotes.length === 0) {
    for (const query of queries) {
      builder.replacing(query);
      query.replaceWith(atStart());
    }
    return true;
  }
  const helper = declareState(builder, entries, 'is_helper', BOOL, atStart);
  for (const demote of demotes) {
    builder.after(demote);
    const [condition] = demote.operands;
    builder.store(
      helper,
      condition ? builder.emit(Op.Or, [builder.load(helper), condition]) : module.constants.bool(true),
    );
  }
  for (const query of queries) query.replaceWith(builder.replacing(query).load(helper));
  return true;
}
