/** What a host finds by name when it reflects on the text, as webgpu-utils and wgsl_reflect do. */

import { findDecoration, hasDecoration } from '../../../ir/decorations.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import type { Type } from '../../../ir/types.ts';
import { Wgsl } from '../../../ir/wgsl.ts';
import type { Expression, Name } from '../../structured/expression.ts';
import type { Statement } from '../../structured/statement.ts';
import { Walker } from '../../structured/walker.ts';

export class HostNames {
  /** Of entry points, overrides and resources. Each hides any built-in of the same name. */
  readonly globals = new Set<unknown>();
  /** Resources, the types within them, and the inputs of vertex shaders. */
  private readonly named = new Set<Instruction | Type>();
  /** A name from SPIR-V may be given twice, or be no name in WGSL. */
  private readonly kind: 'fixed' | 'public';

  /** WebGPU itself needs the names of entry points and overrides, so those are never mangled. */
  constructor(module: Module, mangle: boolean) {
    this.kind = module.dialect.hasIdentifiers ? 'fixed' : 'public';
    for (const { name } of module.entryPoints) this.globals.add(name);
    for (const inst of module.globals.instructions()) this.globals.add(findDecoration(inst, Wgsl.Override)?.args[0]);
    if (mangle) return;
    for (const resource of module.variables().filter(isResource)) {
      this.globals.add(resource.name);
      this.named.add(resource);
      this.add(resource.type.element);
    }
    for (const entry of module.entryPoints.filter(({ stage }) => stage === 'Vertex'))
      for (const input of entry.interface) if (hasDecoration(input, 'Location')) this.named.add(input);
  }

  has(thing: Instruction | Type): boolean {
    return this.named.has(thing);
  }

  /** How long the minified name of a variable is, or with `index` that of a struct's member. */
  lengthOf(owner: Instruction | Type, index?: number): number {
    if (!this.has(owner)) return 1;
    return (index === undefined ? owner : (owner as Type).members[index]).name?.length ?? 1;
  }

  /** How to declare a variable or a struct to `Names`. */
  kindOf(global: Instruction | Type): 'fixed' | 'public' | 'global' {
    return this.has(global) ? this.kind : 'global';
  }

  /** With all the types within it. */
  add(type: Type): void {
    if (this.named.has(type)) return;
    this.named.add(type);
    if (type.kind === 'array') this.add(type.element);
    else if (type.kind === 'struct') for (const member of type.members) this.add(member.type);
  }
}

export function isResource(variable: Instruction): boolean {
  return hasDecoration(variable, 'Binding') || variable.type.mode === 'push';
}

/**
 * The names that wgsl_reflect sees when it lists an entry point's resources. It does not look into a selector, a
 * `break if`, or a subscript of anything but a name, and nesting may have put a resource's only mention there.
 */
export function inPlainSight(body: readonly Statement[]): Set<Name> {
  const reflection = new Reflection();
  reflection.block(body);
  return reflection.seen;
}

class Reflection extends Walker {
  readonly seen = new Set<Name>();

  override statement(node: Statement): void {
    if (node.kind === 'switch') for (const { body } of node.cases) this.block(body);
    else if (node.kind !== 'break if') super.statement(node);
  }

  override expression(node: Expression): void {
    if (node.kind === 'name') {
      if (node.role !== 'local') this.seen.add(node);
    } else if (node.kind === 'index' && node.base.kind !== 'name' && node.base.kind !== 'phrase')
      this.expression(node.base);
    else super.expression(node);
  }
}
