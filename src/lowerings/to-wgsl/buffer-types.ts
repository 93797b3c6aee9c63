/** The types that have, by WGSL's rules, the layout that SPIR-V's decorations state. */
import { roundUp } from '../../analysis/byte-sizes.ts';
import { alignOf, layoutOf, sizeOf, strideOf } from '../../analysis/wgsl-layout.ts';
import { type Decorated, type Decoration, decoration, decorationNumber, hasDecoration } from '../../ir/decorations.ts';
import {
  arrayOf,
  I32,
  isRawBuffer,
  type Member,
  matrixOf,
  member,
  structOf,
  type Type,
  vectorOf,
} from '../../ir/types.ts';
import { unsupported, Wgsl } from '../../ir/wgsl.ts';

/** A type that needs no change is its own. */
export class BufferTypes {
  /** The structs of one member that pad the elements of arrays. */
  readonly paddings = new Set<Type>();
  private readonly atomics: ReadonlySet<Decorated>;
  private readonly structs = new Map<Type, Type>();

  /** `atomics` has the members and variables that atomic operations reach. */
  constructor(atomics: ReadonlySet<Decorated>) {
    this.atomics = atomics;
  }

  /** `holder` is the member or variable around it. */
  of(type: Type, holder: Decorated): Type {
    const { kind, element, count } = type;
    if (isRawBuffer(type)) unsupported('8-bit integers');
    if (kind === 'struct') {
      if (!this.structs.has(type)) this.structs.set(type, this.struct(type));
      return this.structs.get(type) as Type;
    }
    if (kind === 'array') {
      const inner = this.padded(this.of(element, holder), type.stride, holder);
      return inner === element ? type : arrayOf(inner, type.specLength ?? count, type.stride);
    }
    if (kind !== 'matrix') return type;
    const isRowMajor = hasDecoration(holder, 'RowMajor');
    const [line, lines] = isRowMajor ? [vectorOf(type.scalar, count), element.lanes] : [element, count];
    const padded = this.padded(line, decorationNumber(holder, 'MatrixStride') ?? 0, holder);
    return padded === line ? matrixOf(line, lines) : arrayOf(padded, lines);
  }

  atomicDecorations(holder: Decorated): Decoration[] {
    return this.atomics.has(holder) ? [decoration(Wgsl.Atomic)] : [];
  }

  private padded(element: Type, stride: number, holder: Decorated): Type {
    if (stride === 0 || stride === strideOf(element)) return element;
    if (stride < sizeOf(element) || stride % alignOf(element) !== 0)
      unsupported(`an array stride of ${stride} bytes here`);
    const size = decoration(Wgsl.Size, stride);
    const struct = structOf([member(element, 'value', [size, ...this.atomicDecorations(holder)])], 'Padded');
    this.paddings.add(struct);
    return struct;
  }

  /** Padding before the first member is a member, and any other is the size of the one before it. */
  private struct(type: Type): Type {
    const start = leadingBytes(type);
    const fields = type.members.map((field) =>
      member(this.of(field.type, field), field.name, this.atomicDecorations(field)),
    );
    const offsets = type.members.map((field) => decorationNumber(field, 'Offset'));
    if (start > 0) {
      fields.unshift(member(I32, 'padding'));
      offsets.unshift(0);
    }
    const members = fields.map((field, index): Member => {
      const [own, next] = [offsets[index], offsets[index + 1]];
      if (own === undefined || next === undefined) return field;
      if (next === roundUp(own + sizeOf(field.type), alignOf(fields[index + 1].type))) return field;
      if (next < own + sizeOf(field.type))
        unsupported(`the layout of '${type.name}', whose members overlap or are out of order`);
      return { ...field, decorations: [...field.decorations, decoration(Wgsl.Size, next - own)] };
    });
    const off = layoutOf(members).offsets.findIndex((offset, index) => offset !== (offsets[index] ?? offset));
    if (off >= 0) unsupported(`the layout of '${type.name}', with a member at offset ${offsets[off]}`);
    const isSame = (field: Member, index: number): boolean =>
      field.type === type.part(index) &&
      field.decorations.length === 0 &&
      !hasDecoration(type.members[index], 'RowMajor');
    return start === 0 && members.every(isSame) ? type : structOf(members, type.name);
  }
}

export function leadingBytes({ members: [first] }: Type): number {
  return first === undefined ? 0 : (decorationNumber(first, 'Offset') ?? 0);
}
