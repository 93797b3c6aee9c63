/** The combinations of a shader's axes, without those that it excludes. */
import type { JSONPath } from 'jsonc-parser';
import { known } from '../../compile/names.ts';
import type { Manifest } from './manifest.ts';
import type { Axis, Settings, ShaderEntry } from './schema.ts';

/** One value of one axis. */
export interface Choice {
  readonly axis: string;
  readonly label: string;
  readonly settings: Settings;
}

/** Before exclusions. Twenty switches make a million, which is more likely a slip than a wish. */
export const MAX_VARIANTS = 200_000;

export function combinationsOf(manifest: Manifest, shader: ShaderEntry, at: JSONPath): Choice[][] {
  const axes = new Map(Object.entries(shader.matrix ?? {}).map(([name, axis]) => [name, choicesOf(name, axis)]));
  let count = 1;
  for (const [name, choices] of axes) {
    if (choices.length === 0) throw manifest.error([...at, 'matrix', name], 'this axis has no cases');
    count *= choices.length;
  }
  if (count > MAX_VARIANTS)
    throw manifest.error([...at, 'matrix'], `this has more combinations than the limit of ${MAX_VARIANTS}`);

  // A misspelt exclusion would exclude nothing.
  const exclusions = (shader.exclude ?? []).map((exclusion, index) => {
    const here = [...at, 'exclude', index];
    if (Object.keys(exclusion).length === 0) throw manifest.error(here, 'an exclusion needs an axis');
    return Object.entries(exclusion).map(([axis, values]) =>
      manifest.checking([...here, axis], () => {
        const choices = axes.get(known('axis', axis, [...axes.keys()])) as Choice[];
        const valid = choices.map(({ label }) => label);
        const labels = [values].flat().map((value) => known(`value of ${axis}`, String(value), valid));
        return choices.filter(({ label }) => labels.includes(label));
      }),
    );
  });

  let combinations: Choice[][] = [[]];
  for (const choices of axes.values())
    combinations = combinations.flatMap((earlier) => choices.map((choice) => [...earlier, choice]));
  return combinations.filter((chosen) => {
    const isChosen = (choice: Choice): boolean => chosen.includes(choice);
    return !exclusions.some((conditions) => conditions.every((choices) => choices.some(isChosen)));
  });
}

function choicesOf(axis: string, values: Axis): Choice[] {
  if (Array.isArray(values))
    return values.map((value) => ({ axis, label: String(value), settings: { defines: { [axis]: value } } }));
  if ('cases' in values) return Object.entries(values.cases).map(([label, settings]) => ({ axis, label, settings }));
  return values.values.map((value) => ({
    axis,
    label: String(value),
    settings: { specialize: { [values.constant]: value } },
  }));
}
