import { constantIndex, isConstant } from '../../../../ir/constants.ts';
import { type DebugInfo, Description, type DescriptionOperand, Remains, WeakValue } from '../../../../ir/debug/info.ts';
import { Type } from '../../../../ir/types.ts';
import { Value } from '../../../../ir/value.ts';
import { Debug, PARENT_OPERAND } from '../../debug-set.ts';
import type { Source } from '../source.ts';

/** Reads the instructions that describe the source. Their ids mean nothing to the code, so they have a table of their own. */
export class Descriptions {
  private readonly source: Source;
  private readonly byId = new Map<number, Description>();
  private readonly texts = new Map<number, Uint32Array>();
  private readonly globals = new Map<Value, WeakValue>();
  /** Those that name a later one, with their offsets. */
  private readonly unresolved: [Description, number][] = [];

  constructor(source: Source) {
    this.source = source;
  }

  get all(): Iterable<Description> {
    return this.byId.values();
  }

  /** For the `OpString` at the cursor. */
  noteString(): void {
    const { words, at, end } = this.source.cursor;
    this.texts.set(words[at + 1], words.subarray(at + 2, end));
  }

  /** The cursor is at the first operand. */
  read(id: number, set: string, instruction: number): void {
    const description = new Description(set, instruction);
    this.source.define(id, description);
    this.byId.set(id, description);
    if (!this.readOperands(description)) this.unresolved.push([description, this.source.cursor.at]);
  }

  /** Call it where all that has been named must be defined. It moves the cursor. */
  resolve(): void {
    const { cursor } = this.source;
    for (const [description, at] of this.unresolved.splice(0)) {
      cursor.seek(at);
      cursor.skip(4);
      if (!this.readOperands(description)) cursor.giveUp('debug information names what Burnish cannot describe');
    }
  }

  /** Reads an operand that must be one. */
  next(): Description {
    const { cursor } = this.source;
    const id = cursor.word();
    return this.byId.get(id) ?? cursor.fail(`${cursor.row.name}: id ${id} is no debug information`);
  }

  /** The writer makes those of inlined calls anew. */
  result(): DebugInfo {
    const descriptions = [...this.all].filter(({ instruction }) => instruction !== Debug.InlinedAt);
    return { descriptions, globals: this.globals, remains: new Remains() };
  }

  private readOperands(description: Description): boolean {
    const { cursor } = this.source;
    const operands: DescriptionOperand[] = [];
    while (cursor.hasMore) {
      const operand = this.operand(cursor.word());
      if (operand === undefined) return false;
      operands.push(operand);
    }
    description.operands = operands;
    return true;
  }

  private operand(id: number): DescriptionOperand | undefined {
    const entity = this.source.entity(id);
    if (entity instanceof Description || entity instanceof Type) return entity;
    if (!(entity instanceof Value)) return this.texts.get(id);
    if (!isConstant(entity)) this.globals.set(entity, new WeakValue(entity));
    return { value: entity, type: this.source.declaredType(id) };
  }
}

export function descriptionAt({ operands }: Description, index: number): Description | undefined {
  const operand = operands[index];
  return operand instanceof Description ? operand : undefined;
}

export function valueAt({ operands }: Description, index: number): Value | undefined {
  const operand = operands[index];
  return operand !== undefined && 'value' in operand ? operand.value : undefined;
}

export function numberAt(description: Description, index: number): number | undefined {
  const value = valueAt(description, index);
  return value && constantIndex(value);
}

export function parentOf(description: Description): Description | undefined {
  return descriptionAt(description, PARENT_OPERAND.get(description.instruction) ?? -1);
}

/** The function that a scope is or lies in. */
export function functionAround(scope: Description | undefined): Description | undefined {
  // Scopes that name later ones could go round in a circle.
  const seen = new Set<Description>();
  for (let outer = scope; outer !== undefined && !seen.has(outer); outer = parentOf(outer)) {
    if (outer.instruction === Debug.Function) return outer;
    seen.add(outer);
  }
  return undefined;
}
