/** The layout of WebGL's blocks. Booleans are stored as unsigned integers, and samplers not at all. */
import { type Decoration, decoration, hasDecoration } from '../../ir/decorations.ts';
import { arrayOf, BOOL, I32, type Member, member, structOf, type Type, withScalar } from '../../ir/types.ts';

const SLOT = 16;

export interface LaidOut {
  readonly type: Type;
  readonly size: number;
  readonly alignment: number;
}

export function holdsData(type: Type): boolean {
  if (type.kind === 'struct') return type.members.some((field) => holdsData(field.type));
  return type.kind === 'array' ? holdsData(type.element) : !type.isHandle;
}

export function roundUp(bytes: number, alignment: number): number {
  return Math.ceil(bytes / alignment) * alignment;
}

export class Std140 {
  /** Column-major, then row-major. */
  private readonly structs = [new Map<Type, LaidOut>(), new Map<Type, LaidOut>()];

  of(type: Type, isRowMajor = false): LaidOut {
    if (type.kind === 'matrix')
      return { type, size: SLOT * (isRowMajor ? type.element.lanes : type.count), alignment: SLOT };
    if (type.kind === 'array') {
      const element = this.of(type.element, isRowMajor);
      const stride = roundUp(element.size, SLOT);
      return { type: arrayOf(element.type, type.count, stride), size: stride * type.count, alignment: SLOT };
    }
    if (type.kind === 'struct') return this.struct(type, isRowMajor);
    const size = 4 * type.lanes;
    return { type: type.scalar === BOOL ? withScalar(type, I32) : type, size, alignment: size === 12 ? SLOT : size };
  }

  /** `place` gives its offset. */
  member(field: Member, inRowMajor: boolean, place: (laidOut: LaidOut) => number): Member {
    const isRowMajor = inRowMajor || hasDecoration(field, 'RowMajor');
    const laidOut = this.of(field.type, isRowMajor);
    const decorations: Decoration[] = [decoration('Offset', place(laidOut))];
    if ((field.type.kind === 'array' ? field.type.element : field.type).kind === 'matrix')
      decorations.push(decoration(isRowMajor ? 'RowMajor' : 'ColMajor'), decoration('MatrixStride', SLOT));
    return member(laidOut.type, field.name, decorations);
  }

  private struct(type: Type, isRowMajor: boolean): LaidOut {
    const known = this.structs[Number(isRowMajor)];
    if (!known.has(type)) {
      let end = 0;
      const place = ({ size, alignment }: LaidOut): number => {
        end = roundUp(end, alignment) + size;
        return end - size;
      };
      const members = type.members.flatMap((field) =>
        holdsData(field.type) ? this.member(field, isRowMajor, place) : [],
      );
      known.set(type, {
        type: structOf(members, type.name, type.decorations),
        size: roundUp(end, SLOT),
        alignment: SLOT,
      });
    }
    return known.get(type) as LaidOut;
  }
}
