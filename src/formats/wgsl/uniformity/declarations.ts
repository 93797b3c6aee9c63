/** The little that the analysis needs to know of types, read off the syntax. */
import { STAGES } from '../interface.ts';
import { findAttribute } from '../reader/parse-attributes.ts';
import type { Declaration, Expression, Fn, Global, Name } from '../reader/syntax.ts';
import { isUniformInput, type Rule } from './rules.ts';

export class Declarations {
  private readonly globals = new Map<string, Global['node']>();

  constructor(globals: readonly Global['node'][]) {
    for (const node of globals) if (node.kind !== 'const_assert') this.globals.set(node.name, node);
  }

  /** Undefined for what is predeclared. */
  of({ local, name }: Name): Global['node'] | undefined {
    return local ?? this.globals.get(name);
  }

  isPointer({ type }: Declaration): boolean {
    const name = this.unaliased(type);
    return name?.name === 'ptr' && this.of(name) === undefined;
  }

  /** Whether a variable is in, or a param points to, memory outside the function that can be written. */
  isSharedAndWritable(root: Declaration): boolean {
    const { template } = root.kind === 'param' ? (this.unaliased(root.type) as Name) : root;
    if (template.length === 0) return false;
    const space = wordOf(template[0]);
    return space === 'private' || space === 'workgroup' || wordOf(template.at(-1)) === 'read_write';
  }

  isReadWriteTexture(texture: Expression): boolean {
    if (texture.kind !== 'name') return false;
    const { initializer, type } = this.of(texture) as Declaration;
    return initializer
      ? this.isReadWriteTexture(initializer)
      : wordOf(this.unaliased(type)?.template[1]) === 'read_write';
  }

  /** Whether the param is an input that may vary. A struct does if any member does. */
  isVaryingInput({ attributes }: Fn, param: Declaration, asking: Rule): boolean {
    const stage = attributes.find(({ name }) => STAGES.has(name))?.name;
    if (stage !== 'compute') return stage !== undefined;
    const type = this.of(this.unaliased(param.type) as Name);
    const holders = type?.kind === 'struct' ? type.members : [param];
    return holders.some((holder) => !isUniformInput(findAttribute(holder.attributes, 'builtin')?.words[0], asking));
  }

  private unaliased(type: Name | undefined): Name | undefined {
    let name = type;
    for (let known = name && this.of(name); known?.kind === 'alias'; known = this.of(name)) name = known.type as Name;
    return name;
  }
}

function wordOf(node: Expression | undefined): string | undefined {
  return node?.kind === 'name' ? node.name : undefined;
}
