/** Types as expressions. Each is made once, so they compare by identity. A precision is a word with its type as template. */
import { hasDecoration } from '../../../ir/decorations.ts';
import { beyondEssl, type Precision } from '../../../ir/essl.ts';
import type { Module } from '../../../ir/module.ts';
import { intType, type Type, withScalar } from '../../../ir/types.ts';
import { type Expression, indexed, literal, type Name, word } from '../../structured/expression.ts';
import type { Names } from '../../structured/names.ts';
import type { Attribute, Declaration, Global, Struct } from '../../structured/statement.ts';
import { typeName, typesOf } from '../types.ts';
import { hasPrecision, type Level, type Levels, PRECISIONS } from './levels.ts';

/** A uniform block, or an array of them. */
export interface Block extends Global {
  readonly struct: Struct;
  /** If not, its members are globals. */
  readonly hasInstance: boolean;
}

export function isBlock(declaration: Declaration): declaration is Block {
  return 'struct' in declaration;
}

export class Types {
  /** Each after those that it holds. No block is among them. */
  readonly declarations: Struct[] = [];
  private readonly names: Names;
  private readonly levels: Levels;
  private readonly keepsNames: boolean;
  /** Those that the host or the other stage sees. */
  private readonly exposed = new Set<Type>();
  private readonly structs = new Map<Type, Struct>();
  private readonly spelled = [new Map<Type, Expression>(), new Map<Type, Expression>()];
  private readonly qualified = PRECISIONS.map(() => new Map<Expression, Expression>());

  constructor(module: Module, names: Names, levels: Levels, keepsNames: boolean) {
    this.names = names;
    this.levels = levels;
    this.keepsNames = keepsNames;
    for (const { type } of module.variables()) if (type.mode !== 'private') this.expose(type.element);
  }

  /** As a constructor has it. */
  of(type: Type, signed = type.signed): Expression {
    const known = this.spelled[Number(signed)];
    let spelled = known.get(type);
    if (spelled === undefined) {
      spelled = this.spell(type, signed);
      known.set(type, spelled);
    }
    return spelled;
  }

  /** As a declaration has it. */
  at(level: Level, type: Type, signed = type.signed): Expression {
    const bare = this.of(type, signed);
    if (!hasPrecision(type)) return bare;
    const known = this.qualified[level - 1];
    if (!known.has(bare)) known.set(bare, word(PRECISIONS[level - 1], [bare]));
    return known.get(bare) as Expression;
  }

  isExposed(struct: Type): boolean {
    return this.exposed.has(struct);
  }

  struct(type: Type): Struct {
    let struct = this.structs.get(type);
    if (struct === undefined) {
      struct = this.declare(type);
      this.structs.set(type, struct);
      if (!hasDecoration(type, 'Block') && !type.name?.startsWith('gl_')) this.declarations.push(struct);
    }
    return struct;
  }

  private expose(type: Type): void {
    if (type.kind === 'array') this.expose(type.element);
    if (type.kind !== 'struct' || this.exposed.has(type)) return;
    this.exposed.add(type);
    for (const member of type.members) this.expose(member.type);
  }

  private declare(type: Type): Struct {
    const isKept = this.exposed.has(type) || (this.keepsNames && type.name !== undefined);
    const hints = type.members.map(({ name }) => name);
    const texts = isKept ? (hints as string[]) : this.names.members(hints, false);
    const members = type.members.map((member, index) => ({
      name: texts[index],
      attributes: hasDecoration(member, 'RowMajor') ? [layout([word('row_major')])] : [],
      type: this.at(this.levels.ofMember(member), member.type),
    }));
    // Both stages must come to the same name for a struct that has none.
    const name: Name = isKept
      ? this.names.given(type.name ?? `With_${texts[0]}`)
      : this.names.declare('global', type.name ?? 'Data');
    return { kind: 'struct', name, members };
  }

  private spell(type: Type, signed: boolean): Expression {
    if (type.kind === 'struct') return this.struct(type).name;
    if (type.kind === 'array') return indexed(this.of(type.element), literal(type.count));
    const name = typeName(type.scalar.kind === 'int' ? withScalar(type, intType(type.width, signed)) : type);
    return typesOf(300).has(name)
      ? word(name)
      : beyondEssl(type.width > 0 ? `${type.width}-bit numbers` : `this ${type.kind}`);
  }
}

export function layout(args: readonly Expression[]): Attribute {
  return { name: 'layout', args };
}

/** The parts of a declaration's type. */
export function dissect(type: Expression): {
  precision: string | undefined;
  element: string;
  length: Expression | undefined;
} {
  const isQualified = type.kind === 'word' && type.template.length > 0;
  const bare = isQualified ? type.template[0] : type;
  const element = (bare.kind === 'index' ? bare.base : bare) as Name;
  return {
    precision: isQualified ? type.text : undefined,
    element: element.text,
    length: bare.kind === 'index' ? bare.index : undefined,
  };
}

export function levelOfType(type: Expression): Level {
  return PRECISIONS.indexOf(dissect(type).precision as Precision) + 1;
}
