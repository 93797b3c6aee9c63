import { type Decoration, type DecorationArgument, NONE } from '../../../ir/decorations.ts';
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

  add(decorations: readonly Decoration[]): void {
    if (this.decorations === NONE) this.decorations = decorations.slice();
    else for (const decoration of decorations) (this.decorations as Decoration[]).push(decoration);
  }
}

const BLANK = new Annotation();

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
        while (cursor.hasMore)
          (cursor.opcode === Spv.OpGroupDecorate ? this.target() : this.target().member(cursor.word())).add(group);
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
    return { kind: row.name, args };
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
    if (isWanted(decoration)) target.add([decoration]);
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
