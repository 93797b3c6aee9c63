import {
  type Decoration,
  type DecorationArgument,
  type DecorationKind,
  findDecoration,
  hasDecoration,
  NONE,
} from '../../../ir/decorations.ts';
import type { Value } from '../../../ir/value.ts';
import { enumerants, type GrammarRow, kindAt } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Cursor } from './cursor.ts';

/** What the input says about one id, or about one member of a struct. */
export class Annotation {
  name: string | undefined = undefined;
  decorations: readonly Decoration[] = NONE;
  /** By index, with holes. */
  members: (Annotation | undefined)[] | undefined = undefined;

  member(index: number): Annotation {
    this.members ??= [];
    return annotationIn(this.members, index);
  }

  add(decoration: Decoration): void {
    if (this.decorations === NONE) this.decorations = [decoration];
    else (this.decorations as Decoration[]).push(decoration);
  }
}

const BLANK = new Annotation();
/** The kinds that one id may have more than once. */
const REPEATABLE = new Set<DecorationKind>(['UserSemantic', 'FuncParamAttr']);
const OPPOSITE_PAIRS: readonly (readonly [DecorationKind, DecorationKind])[] = [
  ['Block', 'BufferBlock'],
  ['Restrict', 'Aliased'],
  ['RestrictPointer', 'AliasedPointer'],
  ['RowMajor', 'ColMajor'],
];
const OPPOSITES = new Map([...OPPOSITE_PAIRS, ...OPPOSITE_PAIRS.map(([one, other]) => [other, one] as const)]);

/** Names and decorations, which SPIR-V lists before the things that they describe. Groups are expanded. */
export class Annotations {
  private readonly cursor: Cursor;
  private readonly byId: (Annotation | undefined)[];
  /** The arguments that have ids among them. */
  private readonly unresolved: { row: GrammarRow; args: DecorationArgument[]; at: number }[] = [];

  constructor(cursor: Cursor, bound: number) {
    this.cursor = cursor;
    this.byId = new Array(bound).fill(undefined);
  }

  of(id: number): Annotation {
    return this.byId[id] ?? BLANK;
  }

  ofMember(id: number, index: number): Annotation {
    return this.of(id).members?.[index] ?? BLANK;
  }

  /** Takes the current instruction if it is a name or a decoration. */
  read(isWanted: (decoration: Decoration) => boolean): boolean {
    const { cursor } = this;
    switch (cursor.opcode) {
      case Spv.OpName:
        this.target().name = cursor.string();
        return true;
      case Spv.OpMemberName:
        this.target().member(cursor.word()).name = cursor.string();
        return true;
      case Spv.OpDecorate:
      case Spv.OpDecorateId:
      case Spv.OpDecorateString:
        this.decorate(this.target(), isWanted);
        return true;
      case Spv.OpMemberDecorate:
      case Spv.OpMemberDecorateIdEXT:
      case Spv.OpMemberDecorateString:
        this.decorate(this.target().member(cursor.word()), isWanted);
        return true;
      case Spv.OpGroupDecorate:
      case Spv.OpGroupMemberDecorate: {
        const group = [...this.target().decorations];
        while (cursor.hasMore) {
          const target = cursor.opcode === Spv.OpGroupDecorate ? this.target() : this.target().member(cursor.word());
          for (const decoration of group) this.addOnce(target, decoration);
        }
        return true;
      }
      default:
        return cursor.opcode === Spv.OpDecorationGroup;
    }
  }

  /** Reads the parameters of a decoration or an execution mode. Ids among them stay numbers until `resolveIds`. */
  decoration(row: GrammarRow): Decoration {
    const { cursor } = this;
    const args = row.kinds.map(this.argument, this);
    while (row.isVariadic && cursor.hasMore) args.push(this.argument(kindAt(row, args.length)));
    if (row.kinds.includes('id')) this.unresolved.push({ row, args, at: cursor.at });
    cursor.expectEnd();
    return { kind: row.name as DecorationKind, args };
  }

  /** Call once the globals are read. */
  resolveIds(resolve: (id: number) => Value | number): void {
    for (const { row, args, at } of this.unresolved.splice(0)) {
      this.cursor.seek(at);
      for (const [index, id] of args.entries()) if (kindAt(row, index) === 'id') args[index] = resolve(id as number);
    }
  }

  private argument(kind: string): DecorationArgument {
    const { cursor } = this;
    if (kind === 'string') return cursor.string();
    return kind === 'word' || kind === 'id' || enumerants(kind).isMask ? cursor.word() : cursor.enumerant(kind).name;
  }

  private decorate(target: Annotation, isWanted: (decoration: Decoration) => boolean): void {
    const decoration = this.decoration(this.cursor.enumerant('Decoration'));
    if (!isWanted(decoration)) return;
    if (target.decorations === NONE) target.add(decoration);
    else this.addOnce(target, decoration);
  }

  /** Through groups a valid module may give a decoration twice. Written out, that would be invalid. */
  private addOnce(target: Annotation, decoration: Decoration): void {
    const { kind, args } = decoration;
    const opposite = OPPOSITES.get(kind);
    if (opposite !== undefined && hasDecoration(target, opposite))
      this.cursor.giveUp(`an id is both ${opposite} and ${kind}`);
    const earlier = REPEATABLE.has(kind) ? undefined : findDecoration(target, kind);
    if (earlier === undefined) target.add(decoration);
    else if (earlier.args.join() !== args.join())
      this.cursor.giveUp(`an id is given two different ${kind} decorations`);
  }

  private target(): Annotation {
    return annotationIn(this.byId, this.cursor.word());
  }
}

function annotationIn(table: (Annotation | undefined)[], index: number): Annotation {
  table[index] ??= new Annotation();
  return table[index];
}
