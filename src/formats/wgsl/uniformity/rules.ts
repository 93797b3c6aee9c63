/** Which built-in functions and values need uniformity, and which lack it. */
import { BARRIERS, BUILTIN_FUNCTIONS } from '../functions.ts';

/** The names of the diagnostic rules, and `barrier` for what no filter can allow. */
export const RULES = ['barrier', 'derivative_uniformity', 'subgroup_uniformity'] as const;
export type Rule = (typeof RULES)[number];

const SAME_IN_SUBGROUP = /^subgroup(Add|All|And|Any|Ballot|Broadcast|BroadcastFirst|Max|Min|Mul|Or|Xor)$/;

const RULE_OF = new Map<string, Rule>();
for (const name of [...BARRIERS.keys(), 'workgroupUniformLoad']) RULE_OF.set(name, 'barrier');
for (const name of ['textureSample', 'textureSampleBias', 'textureSampleCompare'])
  RULE_OF.set(name, 'derivative_uniformity');
for (const { name, family } of BUILTIN_FUNCTIONS.values())
  if (family === 'derivative' || family === 'subgroup') RULE_OF.set(name, `${family}_uniformity`);

const UNIFORM_LAST_ARGUMENT = new Set([
  'workgroupUniformLoad',
  'subgroupShuffleUp',
  'subgroupShuffleDown',
  'subgroupShuffleXor',
]);

/** The rule by which the function must be called in uniform control flow, if any. */
export function ruleOf(builtin: string): Rule | undefined {
  return RULE_OF.get(builtin);
}

export function needsUniformLastArgument(builtin: string): boolean {
  return UNIFORM_LAST_ARGUMENT.has(builtin);
}

/** Whether its result may vary though its arguments do not. Subgroup operations ask only about their own subgroup. */
export function resultVaries(builtin: string, asking: Rule): boolean {
  if (asking === 'subgroup_uniformity' && SAME_IN_SUBGROUP.test(builtin)) return false;
  return builtin.startsWith('atomic') || (ruleOf(builtin) ?? 'barrier') !== 'barrier';
}

/** Of a compute shader. Every input of another stage may vary. */
export function isUniformInput(builtin: string | undefined, asking: Rule): boolean {
  if (builtin === 'subgroup_id') return asking === 'subgroup_uniformity';
  return /^(workgroup_id|num_workgroups|num_subgroups|subgroup_size)$/.test(builtin ?? '');
}
