/** Chooses the default precisions that leave the least to be said. */
import type { ShaderStage } from '../../../ir/stages.ts';
import type { Expression } from '../../structured/expression.ts';
import type { Declaration } from '../../structured/statement.ts';
import { Walker } from '../../structured/walker.ts';
import { PRECISIONS } from './levels.ts';
import { dissect, isBlock } from './types.ts';

/** By the type that a `precision` statement names. */
export interface Defaults {
  readonly inForce: ReadonlyMap<string, string>;
  readonly stated: ReadonlyMap<string, string>;
}

export function chooseDefaults(
  declarations: readonly Declaration[],
  stage: ShaderStage,
  given: ReadonlyMap<string, string> | undefined,
): Defaults {
  const numbers = stage === 'Vertex' ? { float: 'highp', int: 'highp' } : { int: 'mediump' };
  const inForce = new Map(Object.entries({ ...numbers, sampler2D: 'lowp', samplerCube: 'lowp' }));
  const stated = given ?? cheapest(declarations, inForce, stage);
  for (const [family, precision] of stated) inForce.set(family, precision);
  return { inForce, stated };
}

/** The type whose default covers this one. */
export function familyOf(type: string): string {
  return type.includes('sampler') ? type : /^[iu]/.test(type) ? 'int' : 'float';
}

function cheapest(
  declarations: readonly Declaration[],
  builtIn: ReadonlyMap<string, string>,
  stage: ShaderStage,
): Map<string, string> {
  const tally = new Tally();
  for (const declaration of declarations) tally.declaration(isBlock(declaration) ? declaration.struct : declaration);
  const stated = new Map<string, string>();
  // Some drivers want a default even where nothing is declared.
  if (stage === 'Fragment') stated.set('float', 'mediump');
  for (const [family, saved] of tally.saved) {
    const gain = (precision: string): number => saved.get(precision) ?? 0;
    const best = PRECISIONS.reduce((a, b) => (gain(b) >= gain(a) ? b : a));
    const cost = `precision ${best} ${family};`.length + gain(builtIn.get(family) ?? '');
    if (stated.has(family) || gain(best) > cost) stated.set(family, best);
  }
  // What has no precision of its own is computed at the default.
  if (stated.get('float') === 'lowp') stated.set('float', 'mediump');
  return stated;
}

class Tally extends Walker {
  /** For each family, the letters that each default would save. */
  readonly saved = new Map<string, Map<string, number>>();

  override expression(node: Expression): void {
    if (node.kind !== 'word' || node.template.length === 0) return;
    const family = familyOf(dissect(node).element);
    const saved = this.saved.get(family) ?? new Map<string, number>();
    this.saved.set(family, saved.set(node.text, (saved.get(node.text) ?? 0) + node.text.length + 1));
  }
}
