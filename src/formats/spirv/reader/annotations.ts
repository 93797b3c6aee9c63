import {
  type Decoration,
  type DecorationArgument,
  type DecorationKind,
  findDecoration,
  hasDecoration,
  NONE,
} from '../../../ir/decorations.ts';
import type { Value } from '../../../ir/value.ts';
import { bareKind, enumerants, type GrammarRow } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import type { Cursor } from './cursor.ts';

/** What the input says about one id, or about one member of a struct. */
export class Annotation {
  name: string | undefined = undefined;
  decorations: readonly Decoration[] = NONE;
  members: Map<number, Annotation> | undefined = undefined;

  member(index: number): Annotation {
    this.members ??= new Map();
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
  private readonly byId = new Map<number, Annotation>();
  private readonly idArguments: { args: DecorationArgument[]; index: number; at: number }[] = [];

  constructor(cursor: Cursor) {
    this.cursor = cursor;
  }

  of(id: number): Annotation {
    return this.byId.get(id) ?? BLANK;
  }

  ofMember(id: number, index: number): Annotation {
    return this.of(id).members?.get(index) ?? BLANK;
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
    const args: DecorationArgument[] = [];
    for (const operand of row.operands) {
      const kind = bareKind(operand);
      do {
        if (kind === 'id') this.idArguments.push({ args, index: args.length, at: cursor.at });
        if (kind === 'string') args.push(cursor.string());
        else if (kind === 'id' || kind === 'word' || enumerants(kind).isMask) args.push(cursor.word());
        else args.push(cursor.enumerant(kind).name);
      } while (operand.endsWith('*') && cursor.hasMore);
    }
    cursor.expectEnd();
    return { kind: row.name as DecorationKind, args };
  }

  /** Call once the globals are read. */
  resolveIds(resolve: (id: number) => Value | number): void {
    for (const { args, index, at } of this.idArguments.splice(0)) {
      this.cursor.seek(at);
      args[index] = resolve(args[index] as number);
    }
  }

  private decorate(target: Annotation, isWanted: (decoration: Decoration) => boolean): void {
    const decoration = this.decoration(this.cursor.enumerant('Decoration'));
    if (isWanted(decoration)) this.addOnce(target, decoration);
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

function annotationIn(table: Map<number, Annotation>, key: number): Annotation {
  let annotation = table.get(key);
  if (annotation === undefined) {
    annotation = new Annotation();
    table.set(key, annotation);
  }
  return annotation;
}
