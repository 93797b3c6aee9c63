/** The tables that say which machine instructions stand for an op. */

import { type OpInfo, opNamed } from '../../ir/ops/op.ts';
import type { Form } from './form.ts';
import { isKind, KINDS, type Kind } from './kinds.ts';

/** Each list is a chain, in which an instruction reads the result of the one before. */
export interface Recipe {
  /** For each lane of the operands. */
  readonly send?: readonly Form[];
  /** Whether the lanes of each vector operand must lie in a row of registers. */
  readonly readsRows?: boolean;
  readonly once?: readonly Form[];
  /** For each lane of the result that is read. */
  readonly receive?: readonly Form[];
}

/** A key lists ops and kinds, with spaces between. `iadd+imul` is an `iadd` fused with the `imul` that it reads. */
export type RecipeTable = Readonly<Record<string, Recipe | readonly Form[]>>;

type Subject = OpInfo | Kind;

const NOTHING: Recipe = {};

export class Recipes {
  private readonly general: Index;
  private readonly uniform: Index;

  /** `uniform` has what differs where all invocations of a subgroup agree. */
  constructor(general: RecipeTable, uniform: RecipeTable = {}) {
    this.general = indexOf(general);
    this.uniform = indexOf(uniform);
  }

  /** That of the op, or else of its kind, or else of the nearest wider kind. Without one it costs nothing. */
  find(op: OpInfo | undefined, kind: Kind, isUniform = false): Recipe {
    let recipe = op && this.own(op, isUniform);
    for (let wider: Kind | undefined = kind; wider !== undefined; wider = KINDS[wider])
      recipe ??= this.own(wider, isUniform);
    return recipe ?? NOTHING;
  }

  fusionsInto(outer: Subject, isUniform: boolean): ReadonlyMap<Subject, Recipe> | undefined {
    if (isUniform && this.uniform.plain.has(outer)) return this.uniform.fused.get(outer);
    return this.general.fused.get(outer);
  }

  private own(subject: Subject, isUniform: boolean): Recipe | undefined {
    return (isUniform ? this.uniform.plain.get(subject) : undefined) ?? this.general.plain.get(subject);
  }
}

interface Index {
  readonly plain: Map<Subject, Recipe>;
  readonly fused: Map<Subject, Map<Subject, Recipe>>;
}

function indexOf(table: RecipeTable): Index {
  const { plain, fused }: Index = { plain: new Map(), fused: new Map() };
  for (const [names, row] of Object.entries(table)) {
    const recipe = Array.isArray(row) ? { once: row } : (row as Recipe);
    for (const name of names.split(' ')) {
      const [outer, inner] = name.split('+').map(subjectNamed);
      if (inner === undefined) plain.set(outer, recipe);
      else fused.set(outer, (fused.get(outer) ?? new Map()).set(inner, recipe));
    }
  }
  return { plain, fused };
}

function subjectNamed(name: string): Subject {
  const subject = isKind(name) ? name : opNamed(name);
  if (subject === undefined) throw new Error(`a recipe for ${name}, which is neither an op nor a kind`);
  return subject;
}

export function times(count: number, ...forms: Form[]): Form[] {
  return Array.from({ length: count }, () => forms).flat();
}
