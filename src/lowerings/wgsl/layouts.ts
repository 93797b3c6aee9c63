/** The reader lays out every struct and array. SPIR-V wants a layout only in buffers, and none in workgroup memory. */
import type { Module } from '../../ir/module.ts';
import { Relinker } from '../../ir/relink.ts';
import { typesNamedBy } from '../../ir/type-references.ts';
import { arrayOf, member, pointerTo, structOf, type Type } from '../../ir/types.ts';
import { isWgslDecoration } from '../../ir/wgsl.ts';

export function isBuffer({ mode }: Type): boolean {
  return mode === 'ubo' || mode === 'ssbo' || mode === 'push';
}

/** A type that some buffer holds keeps its layout everywhere, which function and private variables may have up to SPIR-V 1.4. */
export function dropWgslLayouts(module: Module): void {
  const variables = module.variables();
  const inBuffers = new Set(variables.flatMap(({ type }) => (isBuffer(type) ? [type.element] : [])));
  for (const type of inBuffers) for (const part of typesNamedBy(type)) inBuffers.add(part);
  new Retyper(module, layoutsOnlyFor(inBuffers)).run();
}

/** Gives a function that remakes types, each once. */
export function layoutsOnlyFor(laidOut: ReadonlySet<Type>): (type: Type) => Type {
  const known = new Map<Type, Type>();
  const remake = (type: Type): Type => {
    if (type.kind === 'pointer') return pointerTo(type.mode, remake(type.element));
    if (type.kind === 'array')
      return arrayOf(remake(type.element), type.specLength ?? type.count, laidOut.has(type) ? type.stride : 0);
    if (type.kind !== 'struct') return type;
    if (!known.has(type)) {
      const members = type.members.map((field) => {
        const decorations = field.decorations.filter(({ kind }) => laidOut.has(type) && !isWgslDecoration(kind));
        return member(remake(field.type), field.name, decorations);
      });
      known.set(type, structOf(members, type.name));
    }
    return known.get(type) as Type;
  };
  return remake;
}

export class Retyper extends Relinker {
  private readonly remake: (type: Type) => Type;

  constructor(module: Module, remake: (type: Type) => Type) {
    super(module, new Map(module.variables().map((variable) => [variable, variable])), new Map());
    this.remake = remake;
  }

  protected override type(type: Type): Type {
    return this.remake(type);
  }
}
