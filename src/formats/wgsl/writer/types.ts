/** Spells types, and declares the structs among them. */
import { builtInOf, type Decorated, decorationNumber, hasDecoration } from '../../../ir/decorations.ts';
import { type ImageShape, isRawBuffer, type Member, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { unsupported, Wgsl } from '../../../ir/wgsl.ts';
import { BUILTIN_VALUES, INTERPOLATION } from '../interface.ts';
import { TEXEL_FORMATS, TEXTURE_TYPES } from '../textures.ts';
import type { HostNames } from './host-names.ts';
import type { Names } from './names.ts';

const UNDECORATED: Decorated = { decorations: [] };

export class Types {
  /** What the text needs enabled. */
  readonly extensions = new Set<string>();
  readonly declarations: string[] = [];
  /** What entry points take and return. In any other struct, a location or a built-in means nothing. */
  readonly stageStructs = new Set<Type>();
  private readonly names: Names;
  private readonly host: HostNames;
  private readonly lengthOf: (value: Value) => string;
  private readonly structs = new Map<Type, { readonly name: string; readonly members: readonly string[] }>();

  constructor(names: Names, host: HostNames, lengthOf: (value: Value) => string) {
    this.host = host;
    this.names = names;
    this.lengthOf = lengthOf;
  }

  /** `holder` is the variable or member that has the type, and says what the IR's types do not. */
  of(type: Type, signed = false, holder = UNDECORATED): string {
    if (type.kind === 'struct')
      return isWrapper(type) ? this.of(type.part(0), false, type.members[0]) : this.struct(type).name;
    return this.names.phrase('alias', this.spell(type, signed || type.signed, holder, false));
  }

  /** What a variable holds or a pointer points to. */
  pointee({ mode, element }: Type, holder: Decorated): string {
    const isSized = mode === 'shared' && element.specLength !== undefined;
    return isSized ? this.spell(element, false, holder, true) : this.of(element, false, holder);
  }

  /** As a constructor whose arguments show the rest of the type. */
  inferred(type: Type, signed: boolean): string {
    const name = this.of(type, signed);
    const isWorthIt = type.kind === 'array' || (this.names.minify && type.kind !== 'struct');
    return isWorthIt ? name.replace('$', '#') : name;
  }

  member(struct: Type, index: number): string {
    return this.struct(struct).members[index];
  }

  /** Those of an input or an output, each followed by a space. */
  attributes(holder: Decorated): string {
    if (hasDecoration(holder, 'Index')) this.extensions.add('dual_source_blending');
    const words = [...INTERPOLATION].filter(([, kind]) => hasDecoration(holder, kind)).map(([word]) => word);
    if (words[0] === 'centroid' || words[0] === 'sample') words.unshift('perspective');
    return [
      this.builtin(holder),
      numbered(holder, 'Location', 'location'),
      numbered(holder, 'Index', 'blend_src'),
      words.length > 0 ? `@interpolate(${words.join(', ')}) ` : '',
      hasDecoration(holder, 'Invariant') ? '@invariant ' : '',
    ].join('');
  }

  private builtin(holder: Decorated): string {
    const builtIn = builtInOf(holder);
    if (builtIn === undefined) return '';
    const { name, extension } =
      BUILTIN_VALUES.find((known) => known.builtIn === builtIn) ?? unsupported(`the built-in ${builtIn}`);
    if (extension !== undefined) this.extensions.add(extension);
    const depth = hasDecoration(holder, 'DepthLess')
      ? ', less'
      : hasDecoration(holder, 'DepthGreater')
        ? ', greater'
        : '';
    return `@builtin(${name}${depth}) `;
  }

  private spell(type: Type, signed: boolean, holder: Decorated, mayBeSized: boolean): string {
    const { kind, element, count, specLength } = type;
    if (kind === 'vector' && hasDecoration(holder, Wgsl.Atomic)) {
      this.extensions.add('atomic_vec2u_min_max');
      return 'atomic<vec2u>';
    }
    if (type.isScalar) {
      const name = this.scalar(type, signed);
      return hasDecoration(holder, Wgsl.Atomic) ? `atomic<${name}>` : name;
    }
    switch (kind) {
      case 'vector':
      case 'matrix': {
        const shape = kind === 'vector' ? `vec${count}` : `mat${count}x${element.lanes}`;
        const lane = this.scalar(type.scalar, signed);
        return shape + (lane === 'bool' ? '<bool>' : lane === 'f16' ? 'h' : lane[0]);
      }
      case 'array': {
        if (specLength !== undefined && !mayBeSized)
          unsupported('an array outside workgroup memory whose length can be specialized');
        const length = specLength === undefined ? count : this.lengthOf(specLength);
        if (isRawBuffer(type)) return length === 0 ? 'buffer' : `buffer<${length}>`;
        return `${element.isHandle ? 'binding_array' : 'array'}<${this.of(element, false, holder)}${length === 0 ? '' : `, ${length}`}>`;
      }
      case 'sampler':
        return hasDecoration(holder, Wgsl.Comparison) ? 'sampler_comparison' : 'sampler';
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

  private texture({ image, element }: Type, holder: Decorated): string {
    if (hasDecoration(holder, Wgsl.External)) return 'texture_external';
    const shape = image as ImageShape;
    const keys = ['dim', 'depth', 'arrayed', 'multisampled', 'sampled'] as const;
    const [name] =
      [...TEXTURE_TYPES].find(([, known]) => keys.every((key) => known[key] === shape[key])) ??
      unsupported(describeImage(shape));
    if (shape.sampled === 1) return shape.depth === 1 ? name : `${name}<${this.scalar(element, element.signed)}>`;
    const [format] =
      [...TEXEL_FORMATS].find(([, known]) => known.format === shape.format) ??
      unsupported(`the image format ${shape.format}`);
    return `${name}<${format}, ${accessOf(holder)}>`;
  }

  /** wgsl_reflect gives every use of an alias the `@size` and `@align` of its first. */
  private ofMember(field: Member): string {
    const isPlaced = hasDecoration(field, Wgsl.Size) || hasDecoration(field, Wgsl.Align);
    const { type } = field;
    return isPlaced && type.kind !== 'struct'
      ? this.spell(type, type.signed, field, false)
      : this.of(type, false, field);
  }

  private struct(type: Type): { readonly name: string; readonly members: readonly string[] } {
    let struct = this.structs.get(type);
    if (struct !== undefined) return struct;
    if (type.count === 0) unsupported('a struct with no members');
    const members = this.names.members(
      type.members.map(({ name }) => name),
      this.host.has(type),
    );
    const attributes = (field: Decorated): string =>
      this.stageStructs.has(type)
        ? this.attributes(field)
        : numbered(field, Wgsl.Align, 'align') + numbered(field, Wgsl.Size, 'size');
    const lines = type.members.map(
      (field, index) => `  ${attributes(field)}${members[index]}: ${this.ofMember(field)}`,
    );
    struct = {
      name: this.names.declare(
        this.stageStructs.has(type) ? 'global' : this.host.kindOf(type),
        type.name?.replace(/^__/, '') || 'Struct',
      ),
      members,
    };
    this.structs.set(type, struct);
    this.declarations.push(`struct ${struct.name} {\n${lines.join(',\n')}${this.names.minify ? '' : ','}\n}\n`);
    return struct;
  }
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

function numbered(holder: Decorated, kind: string, attribute: string): string {
  return hasDecoration(holder, kind) ? `@${attribute}(${decorationNumber(holder, kind)}) ` : '';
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
