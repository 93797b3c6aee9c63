/** Module-scope variables. */
import { type Decoration, decoration, NONE } from '../../../ir/decorations.ts';
import { Wgsl } from '../../../ir/wgsl.ts';
import { fail } from '../../source/fault.ts';
import type { Context } from './context.ts';
import { Operand, Phase } from './operand.ts';
import { allowAttributes, findAttribute } from './parse-attributes.ts';
import { numberOf } from './slots.ts';
import { atomicDecorations, wrapperOf } from './structs.ts';
import type { Declaration } from './syntax.ts';
import { checkStorable, memoryOf } from './type-names.ts';
import { type Access, COMPARISON_SAMPLER, type Type, viewOf } from './types.ts';
import { typeAndValue } from './values.ts';

const BINDING = ['group', 'binding'];

export function declareVariable(cx: Context, node: Declaration): Operand {
  const { at, name, template, attributes } = node;
  const { builder, constants } = cx.emitter;
  const { type, initial } = typeAndValue(cx, node, Phase.Override);
  if (template.length > 2) fail(template[2].at, 'a variable takes an address space and an access mode, no more');
  const isBindingArray = type.kind === 'binding_array';
  if (template.length === 0 && !type.isHandle && !isBindingArray) fail(at, `'${name}' needs an address space`);
  const [space, access] =
    template.length === 0 ? (['handle', 'read'] as const) : memoryOf(cx, template[0], template[1]);
  if (space === 'function') fail(at, 'the function address space is for variables in functions');
  if (space !== 'handle') checkStorable(type, space, access, at);
  if (initial !== undefined && space !== 'private') fail(at, `a ${space} variable cannot have an initializer`);

  const isOwn = space === 'private' || space === 'workgroup';
  const isResource = !isOwn && space !== 'immediate';
  allowAttributes(attributes, isResource ? BINDING : NONE, `a ${space} variable`);
  const given = (attribute: string): number =>
    numberOf(cx, findAttribute(attributes, attribute) ?? fail(at, `'${name}' needs @${attribute}`));
  const binding = isResource
    ? [decoration('DescriptorSet', given('group')), decoration('Binding', given('binding'))]
    : NONE;

  if (isBindingArray)
    return new Operand(
      type,
      Object.assign(builder.variable('handle', type.ir.element, name), { decorations: binding }),
    );
  const reference = viewOf('reference', space, type, access);
  const isWrapped = !isOwn && !type.isHandle && type.kind !== 'struct';
  const variable = builder.variable(reference.ir.mode, isWrapped ? wrapperOf(type, name) : type.ir, name);
  if (isOwn) variable.appendOperand(initial?.value ?? constants.zero(type.ir));
  variable.decorations = isOwn ? atomicDecorations(type) : [...binding, ...qualifiers(type, space, access)];
  return new Operand(reference, variable);
}

function qualifiers(type: Type, space: string, bufferAccess: Access): Decoration[] {
  if (type === COMPARISON_SAMPLER) return [decoration(Wgsl.Comparison)];
  if (type.kind === 'texture' && type.name === 'texture_external') return [decoration(Wgsl.External)];
  const access = space === 'storage' ? bufferAccess : type.access;
  return access === 'read' ? [decoration('NonWritable')] : access === 'write' ? [decoration('NonReadable')] : [];
}
