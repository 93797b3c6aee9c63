import { type Decorated, decoration, decorationNumber } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Type } from '../../ir/types.ts';

interface Space {
  readonly starts: Map<string, number>;
  /** What the source itself has given out. */
  readonly reserved: Set<number>;
  end: number;
}

/** Hands out locations, bindings and offsets by name, in the order in which it is asked, and remembers them. */
export class Placement {
  private readonly spaces = new Map<string, Space>();
  private readonly lengths = new Map<string | undefined, number>();

  place(space: string, name: string | undefined, size: number, alignment = 1): number {
    const own = this.space(space);
    const key = `${name} ${size}`;
    if (!own.starts.has(key)) {
      let start = Math.ceil(own.end / alignment) * alignment;
      while ([...own.reserved].some((taken) => taken >= start && taken < start + size)) start++;
      own.starts.set(key, start);
      own.end = start + size;
    }
    return own.starts.get(key) as number;
  }

  /** Gives a location to each variable that has none. */
  locate(space: string, variables: readonly Instruction[]): void {
    const given = (variable: Decorated): number | undefined => decorationNumber(variable, 'Location');
    for (const variable of variables) {
      const first = given(variable);
      for (let i = 0; first !== undefined && i < locationsIn(variable.type.element); i++)
        this.space(space).reserved.add(first + i);
    }
    for (const variable of variables) {
      if (given(variable) !== undefined) continue;
      const location = this.place(space, variable.name, locationsIn(variable.type.element));
      variable.decorations = [...variable.decorations, decoration('Location', location)];
    }
  }

  /** Of a built-in array: what is needed, or what was before, if that is more. */
  lengthOf(name: string | undefined, needed: number): number {
    this.lengths.set(name, Math.max(needed, this.lengths.get(name) ?? 1));
    return this.lengths.get(name) as number;
  }

  private space(name: string): Space {
    if (!this.spaces.has(name)) this.spaces.set(name, { starts: new Map(), reserved: new Set(), end: 0 });
    return this.spaces.get(name) as Space;
  }
}

function locationsIn(type: Type): number {
  if (type.kind === 'struct') return type.members.reduce((sum, field) => sum + locationsIn(field.type), 0);
  return type.isScalarOrVector ? 1 : type.count * locationsIn(type.element);
}
