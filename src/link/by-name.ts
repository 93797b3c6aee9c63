/** Links a pair of WebGL shaders. Varyings match by name, so each stays or goes as a whole. */
import { varyingsOf } from '../analysis/varyings.ts';
import { hasDecoration } from '../ir/decorations.ts';
import { esslVersionOf, precisionOf, varyingsByName } from '../ir/essl.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import { typesNamedBy } from '../ir/type-references.ts';
import type { Type } from '../ir/types.ts';
import { Placement } from '../lowerings/essl/placement.ts';
import { spellOutInitializers } from '../lowerings/essl/stage-interface.ts';
import { accessesTo } from './accesses.ts';
import { removeOutputsOutside } from './boundary.ts';
import { forwardVaryings } from './forward.ts';
import { cellsRead } from './reads.ts';
import { refuse, type Stage } from './stages.ts';

/** Refuses what browsers do not link. It comes before the optimizer, which would hide some of that. */
export function checkPair(vertex: Stage, fragment: Stage): void {
  const version = esslVersionOf(vertex.module);
  if (esslVersionOf(fragment.module) !== version) refuse(fragment, `its version is not that of ${vertex.file}`);
  const declared = new Map(vertex.module.variables().map((variable) => [hostName(variable), variable]));
  for (const variable of fragment.module.variables()) {
    const name = hostName(variable);
    const twin = declared.get(name);
    const { mode } = variable.type;
    const isVarying = mode === 'in' && !name.startsWith('gl_');
    if (isVarying && twin?.type.mode !== 'out' && variable.hasUses())
      refuse(fragment, `the varying '${name}' is read, but ${vertex.file} does not declare it`);
    if (twin?.type.mode !== (isVarying ? 'out' : mode) || (!isVarying && mode !== 'handle' && mode !== 'ubo')) continue;
    // Browsers overlook a difference in a uniform that a stage does not use.
    if (mode === 'handle' && !(variable.hasUses() && twin.hasUses())) continue;
    const describe = (own: Instruction): string =>
      isVarying
        ? [
            shapeOf(own.type.element, false),
            hasDecoration(own, 'Flat'),
            version === 100 && hasDecoration(own, 'Invariant'),
          ].join()
        : [shapeOf(own.type.element, mode === 'handle'), precisionOf(own)].join();
    if (describe(variable) !== describe(twin))
      refuse(fragment, `'${name}' has another type or other qualifiers in ${vertex.file}`);
  }
}

function hostName({ name = '', type: { mode, element } }: Instruction): string {
  return mode === 'ubo' ? `${(element.kind === 'array' ? element.element : element).name}` : name;
}

/** Equal for the types of two shaders that match. */
function shapeOf(type: Type, withPrecision: boolean): string {
  if (type.kind !== 'struct') {
    const { kind, count, signed, image, element } = type;
    return [kind, count, signed, JSON.stringify(image), element === type ? '' : shapeOf(element, withPrecision)].join();
  }
  const members = type.members.map((field) => [
    field.name,
    shapeOf(field.type, withPrecision),
    hasDecoration(field, 'RowMajor'),
    withPrecision && precisionOf(field),
  ]);
  return `${type.name}{${members}}`;
}

/** Gives the varyings of each stage the locations that those of `vertex` have, in the order of their names. */
export function locatingLike(vertex: Module): (stage: Module) => void {
  const placement = new Placement();
  const locate = (stage: Module): void => placement.locate('varyings', varyingsByName(stage));
  locate(vertex);
  return locate;
}

export function linkByName<S extends Stage>(vertex: S, fragment: S, optimize: (stage: S) => void): void {
  locatingLike(vertex.module)(fragment.module);
  // A varying that is stored on only some paths is zero on the others, and so is no constant.
  spellOutInitializers(vertex.module, varyingsByName(vertex.module));
  optimize(vertex);
  optimize(fragment);
  const [outputs, inputs] = [varyingsOf(vertex.module, 'out'), varyingsOf(fragment.module, 'in')];
  const candidates = cellsRead(fragment.module, inputs);
  for (const { isRigid, part } of inputs.flatMap(accessesTo))
    if (isRigid) for (const cell of part.cells) candidates.delete(cell);
  const sides = [
    { module: vertex.module, varyings: outputs },
    { module: fragment.module, varyings: inputs },
  ] as const;
  if (forwardVaryings(...sides, candidates).length > 0) optimize(fragment);
  const needed = new Set(varyingsOf(fragment.module, 'in').flatMap(({ root }) => root.cells));
  if (removeOutputsOutside(vertex, needed)) optimize(vertex);

  for (const { module } of [vertex, fragment]) {
    for (const varying of varyingsByName(module)) {
      varying.decorations = varying.decorations.filter(({ kind }) => kind !== 'Location');
      if (varying.type.mode === 'out') varying.setOperands([module.constants.zero(varying.type.element)]);
    }
  }
}

/** `namer` gives a source of short names that are none of those taken. */
export function renameVaryings(stages: readonly Stage[], namer: (taken: Set<string>) => { shortest(): string }): void {
  const modules = stages.map(({ module }) => module);
  const varyings = new Set(modules.flatMap(varyingsByName));
  const variables = modules.flatMap((module) => module.variables());
  const types = new Set(variables.map(({ type }) => type));
  for (const type of types) for (const part of typesNamedBy(type)) types.add(part);
  const others = [
    ...variables.filter((variable) => !varyings.has(variable)),
    ...[...types].flatMap((type) => [type, ...type.members]),
  ];
  const fresh = namer(new Set(others.flatMap(({ name }) => name ?? [])));
  const renamed = new Map<string | undefined, string>();
  for (const varying of varyings) {
    if (!renamed.has(varying.name)) renamed.set(varying.name, fresh.shortest());
    varying.name = renamed.get(varying.name);
  }
}
