/** Spells types, and declares the structs among them. */

import {
  builtInOf,
  type Decorated,
  type DecorationKind,
  decorationNumber,
  hasDecoration,
} from '../../../ir/decorations.ts';
import { type ImageShape, isRawBuffer, type Member, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { unsupported, Wgsl } from '../../../ir/wgsl.ts';
import { type Expression, literal, type Phrase, shorthand, type Word, word } from '../../structured/expression.ts';
import type { Names } from '../../structured/names.ts';
import type { Attribute, Struct } from '../../structured/statement.ts';
import { BUILTIN_VALUES, INTERPOLATION } from '../interface.ts';
import { TEXEL_FORMATS, TEXTURE_TYPES } from '../textures.ts';
import type { HostNames } from './host-names.ts';

const UNDECORATED: Decorated = { decorations: [] };

/** The first name for each kind of image. */
const TEXTURE_NAMES = new Map([...TEXTURE_TYPES].reverse().map(([name, shape]) => [kindOfImage(shape), name]));

export class Types {
  /** What the text needs enabled. */
  readonly extensions = new Set<string>();
  readonly declarations: Struct[] = [];
  /** What entry points take and return. In any other struct, a location or a built-in means nothing. */
  readonly stageStructs = new Set<Type>();
  private readonly names: Names;
  private readonly host: HostNames;
  private readonly lengthOf: (value: Value) => Expression;
  private readonly structs = new Map<Type, Struct>();
  /** Of the types that no holder qualifies, unsigned and signed. */
  private readonly plain = [new Map<Type, Phrase>(), new Map<Type, Phrase>()];

  constructor(names: Names, host: HostNames, lengthOf: (value: Value) => Expression) {
    this.host = host;
    this.names = names;
    this.lengthOf = lengthOf;
  }

  /** `holder` is the variable or member that has the type, and says what the IR's types do not. */
  of(type: Type, signed = false, holder = UNDECORATED): Expression {
    if (type.kind === 'struct')
      return isWrapper(type) ? this.of(type.part(0), false, type.members[0]) : this.struct(type).name;
    const isPlain = holder.decorations.length === 0 || (type.width > 0 && !hasDecoration(holder, Wgsl.Atomic));
    const known = isPlain ? this.plain[Number(signed)] : undefined;
    let phrase = known?.get(type);
    if (phrase === undefined) {
      phrase = this.names.phrase('alias', this.spell(type, signed || type.signed, holder, false));
      known?.set(type, phrase);
    }
    return phrase;
  }

  /** What a variable holds or a pointer points to. */
  pointee({ mode, element }: Type, holder: Decorated): Expression {
    const isSized = mode === 'shared' && element.specLength !== undefined;
    return isSized ? this.spell(element, false, holder, true) : this.of(element, false, holder);
  }

  /** As a constructor whose arguments show the rest of the type. */
  inferred(type: Type, signed: boolean): Expression {
    const full = this.of(type, signed);
    if (full.kind !== 'phrase' || type.kind === 'struct') return full;
    if (type.kind !== 'array') return this.names.minify ? shorthand(full, shapeOf(type)) : full;
    const element = this.of(type.element);
    return shorthand(full, 'array', element.kind === 'phrase' ? element : undefined);
  }

  member(struct: Type, index: number): string {
    return this.struct(struct).members[index].name;
  }

  /** Those of an input or an output. */
  attributes(holder: Decorated): Attribute[] {
    if (hasDecoration(holder, 'Index')) this.extensions.add('dual_source_blending');
    const words = [...INTERPOLATION].filter(([, kind]) => hasDecoration(holder, kind)).map(([name]) => name);
    if (words[0] === 'centroid' || words[0] === 'sample') words.unshift('perspective');
    return [
      ...this.builtin(holder),
      ...numbered(holder, 'Location', 'location'),
      ...numbered(holder, 'Index', 'blend_src'),
      ...(words.length > 0 ? [attribute('interpolate', words)] : []),
      ...(hasDecoration(holder, 'Invariant') ? [attribute('invariant')] : []),
    ];
  }

  private builtin(holder: Decorated): Attribute[] {
    const builtIn = builtInOf(holder);
    if (builtIn === undefined) return [];
    const { name, extension } =
      BUILTIN_VALUES.find((known) => known.builtIn === builtIn) ?? unsupported(`the built-in ${builtIn}`);
    if (extension !== undefined) this.extensions.add(extension);
    const depth = hasDecoration(holder, 'DepthLess')
      ? ['less']
      : hasDecoration(holder, 'DepthGreater')
        ? ['greater']
        : [];
    return [attribute('builtin', [name, ...depth])];
  }

  private spell(type: Type, signed: boolean, holder: Decorated, mayBeSized: boolean): Word {
    const { kind, element, count, specLength } = type;
    if (kind === 'vector' && hasDecoration(holder, Wgsl.Atomic)) {
      this.extensions.add('atomic_vec2u_min_max');
      return word('atomic', [word('vec2u')]);
    }
    if (type.isScalar) {
      const name = word(this.scalar(type, signed));
      return hasDecoration(holder, Wgsl.Atomic) ? word('atomic', [name]) : name;
    }
    switch (kind) {
      case 'vector':
      case 'matrix': {
        const lane = this.scalar(type.scalar, signed);
        return lane === 'bool'
          ? word(shapeOf(type), [word(lane)])
          : word(shapeOf(type) + (lane === 'f16' ? 'h' : lane[0]));
      }
      case 'array': {
        if (specLength !== undefined && !mayBeSized)
          unsupported('an array outside workgroup memory whose length can be specialized');
        const length = specLength !== undefined ? [this.lengthOf(specLength)] : count > 0 ? [literal(count)] : [];
        if (isRawBuffer(type)) return word('buffer', length);
        return word(element.isHandle ? 'binding_array' : 'array', [this.of(element, false, holder), ...length]);
      }
      case 'sampler':
        return word(hasDecoration(holder, Wgsl.Comparison) ? 'sampler_comparison' : 'sampler');
      case 'image':
        return this.texture(type, holder);
      default:
        return unsupported(kind === 'pointer' ? 'pointers in memory' : `the type ${type.opaque?.name ?? kind}`);
    }
  }

  private scalar({ kind, width }: Type, signed: boolean): string {
    if (kind === 'bool') return 'bool';
    if (kind === 'float' && width === 16) this.extensions.add('f16');
    else if (width !== 32) unsupported(`${width}-bit ${kind === 'int' ? 'integers' : 'floats'}`);
    return (kind === 'float' ? 'f' : signed ? 'i' : 'u') + width;
  }

  private texture({ image, element }: Type, holder: Decorated): Word {
    if (hasDecoration(holder, Wgsl.External)) return word('texture_external');
    const shape = image as ImageShape;
    const name = TEXTURE_NAMES.get(kindOfImage(shape)) ?? unsupported(describeImage(shape));
    if (shape.sampled === 1) return word(name, shape.depth === 1 ? [] : [word(this.scalar(element, element.signed))]);
    const [format] =
      [...TEXEL_FORMATS].find(([, known]) => known.format === shape.format) ??
      unsupported(`the image format ${shape.format}`);
    return word(name, [word(format), word(accessOf(holder))]);
  }

  /** wgsl_reflect gives every use of an alias the `@size` and `@align` of its first. */
  private ofMember(field: Member): Expression {
    const isPlaced = hasDecoration(field, Wgsl.Size) || hasDecoration(field, Wgsl.Align);
    const { type } = field;
    return isPlaced && type.kind !== 'struct'
      ? this.spell(type, type.signed, field, false)
      : this.of(type, false, field);
  }

  private struct(type: Type): Struct {
    let struct = this.structs.get(type);
    if (struct !== undefined) return struct;
    if (type.count === 0) unsupported('a struct with no members');
    const names = this.names.members(
      type.members.map(({ name }) => name),
      this.host.has(type),
    );
    const isStage = this.stageStructs.has(type);
    const members = type.members.map((field, index) => ({
      attributes: isStage
        ? this.attributes(field)
        : numbered(field, Wgsl.Align, 'align').concat(numbered(field, Wgsl.Size, 'size')),
      name: names[index],
      type: this.ofMember(field),
    }));
    const name = this.names.declare(
      isStage ? 'global' : this.host.kindOf(type),
      type.name?.replace(/^__/, '') || 'Struct',
    );
    struct = { kind: 'struct', name, members };
    this.structs.set(type, struct);
    this.declarations.push(struct);
    return struct;
  }
}

function shapeOf({ kind, count, element }: Type): string {
  return kind === 'vector' ? `vec${count}` : `mat${count}x${element.lanes}`;
}

export function isWrapper(type: Type): boolean {
  return hasDecoration(type, Wgsl.Wrapper);
}

export function accessOf(variable: Decorated): string {
  return hasDecoration(variable, 'NonWritable')
    ? 'read'
    : hasDecoration(variable, 'NonReadable')
      ? 'write'
      : 'read_write';
}

export function attribute(name: string, args: readonly (string | number)[] = []): Attribute {
  return { name, args: args.map(literal) };
}

function numbered(holder: Decorated, kind: DecorationKind, name: string): Attribute[] {
  const number = decorationNumber(holder, kind);
  return number === undefined ? [] : [attribute(name, [number])];
}

function kindOfImage({ dim, depth, arrayed, multisampled, sampled }: ImageShape): string {
  return `${dim} ${depth} ${arrayed} ${multisampled} ${sampled}`;
}

function describeImage({ dim, arrayed, multisampled, sampled, depth }: ImageShape): string {
  const traits = [
    arrayed && 'arrayed',
    multisampled && 'multisampled',
    dim,
    sampled === 2 && 'storage',
    depth === 1 && 'depth',
  ];
  return `${traits.filter(Boolean).join(' ')} images`;
}
