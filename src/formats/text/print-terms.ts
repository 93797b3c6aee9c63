import { type Constant, isConstant } from '../../ir/constants.ts';
import type { Decorated, DecorationArgument } from '../../ir/decorations.ts';
import { SpellingBudget } from '../../ir/extent.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { BOOL, F32, I32, type ImageShape, type Member, Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { Labels, spellName } from './labels.ts';
import { spellScalar } from './numbers.ts';
import { FLAGS, IMAGE_TRAITS, numericTypeName, PLAIN_IMAGE } from './vocabulary.ts';

/** Spells what stands within a line: types, values, decorations. */
export class TermPrinter {
  private readonly keepsNames: boolean;
  private readonly globals = new Labels<Value>('%');
  private values = this.globals;
  private readonly functions = new Labels<Func>('');
  private readonly types = new Labels<Type>('');
  private readonly nominalTypes = new Set<Type>();
  private readonly hasOneNamespace: boolean;
  private readonly budget = new SpellingBudget();

  /** With `hasOneNamespace` functions have no labels of their own, so a value keeps its label for good. */
  constructor(keepsNames: boolean, hasOneNamespace = false) {
    this.keepsNames = keepsNames;
    this.hasOneNamespace = hasOneNamespace;
  }

  /** Starts a function's own labels. */
  enterFunction(): void {
    if (!this.hasOneNamespace) this.values = new Labels('%', this.globals);
  }

  /** A line for each struct and opaque type mentioned since the last call, and for those that they mention. */
  typeDeclarations(): string[] {
    const lines: string[] = [];
    for (const type of this.nominalTypes) {
      const { opaque, members } = type;
      const label = this.type(type);
      const decorations = this.decorations(type);
      if (opaque !== undefined) {
        const args = opaque.args.map((arg) => (arg instanceof Type ? this.type(arg) : this.argument(arg)));
        lines.push(`type ${label} = ${spellName(opaque.name)}${optionalList(args)}${decorations}`);
      } else {
        const fields = members.map((field) => this.member(field));
        const line = `struct ${label}${decorations} { ${fields.join(', ')} }`;
        lines.push(line.length <= 120 ? line : `struct ${label}${decorations} {\n  ${fields.join(',\n  ')}\n}`);
      }
    }
    this.nominalTypes.clear();
    return lines;
  }

  func(func: Func): string {
    return this.functions.of(func, func.name);
  }

  type(type: Type): string {
    const stride = type.stride === 0 ? '' : `, stride ${type.stride}`;
    switch (type.kind) {
      case 'void':
      case 'sampler':
        return type.kind;
      case 'matrix':
        return `mat<${this.type(type.element)}, ${type.count}>`;
      case 'array': {
        const length = type.specLength === undefined ? type.count || '?' : this.typedValue(type.specLength);
        return `array<${this.type(type.element)}, ${length}${stride}>`;
      }
      case 'pointer':
        return `ptr<${type.mode}, ${this.type(type.element)}${stride}>`;
      case 'image':
        return `image<${this.type(type.element)}, ${imageTraits(type.image as ImageShape).join(', ')}>`;
      case 'sampled_image':
        return `sampled_image<${this.type(type.element)}>`;
      case 'struct':
      case 'opaque':
        this.nominalTypes.add(type);
        return this.types.of(type, type.name);
      default:
        return numericTypeName(type);
    }
  }

  value(value: Value): string {
    if (!isConstant(value)) return this.values.of(value, this.keepsNames ? value.name : undefined);
    this.budget.spell(value);
    const { op, type, bits } = value;
    const isBare =
      op === Op.Constant && (type === I32 || type === BOOL || (type === F32 && Number.isFinite(value.number)));
    return isBare ? spellScalar(type, bits) : this.typedValue(value);
  }

  list(values: readonly Value[]): string {
    return values.map((value) => this.value(value)).join(', ');
  }

  /** For places where a bare number is a literal. */
  typedValue(value: Value): string {
    if (!isConstant(value)) return this.value(value);
    if (value.op !== Op.Constant) return `${value.op.name}(${this.type(value.type)})`;
    const { splat, parts } = value;
    return `${this.type(value.type)}(${(splat === undefined ? parts : [splat]).map((part) => this.part(part)).join(', ')})`;
  }

  flags(flags: number): string {
    let text = '';
    if (flags !== 0) for (const [word, flag] of FLAGS) if (flags & flag) text += ` ${word}`;
    return text;
  }

  decorations({ decorations }: Decorated): string {
    return decorations
      .map(({ kind, args }) => ` @${kind}${optionalList(args.map((arg) => this.argument(arg)))}`)
      .join('');
  }

  private argument(arg: DecorationArgument): string {
    return typeof arg === 'number' ? `${arg}` : typeof arg === 'string' ? spellName(arg) : this.typedValue(arg);
  }

  private part(part: Constant): string {
    return part.op === Op.Constant && part.type.isScalar ? spellScalar(part.type, part.bits) : this.typedValue(part);
  }

  private member(field: Member): string {
    return `${field.name === undefined ? '' : `${spellName(field.name)}: `}${this.type(field.type)}${this.decorations(field)}`;
  }
}

function optionalList(items: readonly string[]): string {
  return items.length === 0 ? '' : `(${items.join(', ')})`;
}

function imageTraits(image: ImageShape): string[] {
  const traits = [...IMAGE_TRAITS].filter(([, [field, value]]) => image[field] === value).map(([word]) => word);
  return [image.dim, ...traits, ...(image.format === PLAIN_IMAGE.format ? [] : [image.format])];
}
