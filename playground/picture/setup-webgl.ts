/** The vertex shader that feeds a fragment shader of WebGL's. */
import { typeName } from '../../src/formats/essl/types.ts';
import { hasDecoration } from '../../src/ir/decorations.ts';
import { esslVersionOf, varyingsByName } from '../../src/ir/essl.ts';
import type { Instruction } from '../../src/ir/instruction.ts';
import type { Module } from '../../src/ir/module.ts';
import type { Type } from '../../src/ir/types.ts';
import { varyingOf } from './made-up.ts';
import type { WebGlSetup } from './scene.ts';

/** No varying may have its name. */
const CORNER = 'burnish_corner';

export function webGlSetupOf(module: Module): WebGlSetup {
  const isOld = esslVersionOf(module) === 100;
  const varyings = varyingsByName(module);
  const vertex = [
    isOld ? `attribute vec2 ${CORNER};` : `#version 300 es\nin vec2 ${CORNER};`,
    ...varyings.map((varying) => declaration(varying, isOld ? 'varying' : 'out')),
    'void main() {',
    `gl_Position = vec4(2.0 * ${CORNER} - 1.0, 0.0, 1.0);`,
    ...varyings.flatMap(({ name = '', type }) => assignments(name, type.element)),
    '}',
  ];
  return { api: isOld ? 'WebGL' : 'WebGL 2', vertex: vertex.join('\n') };
}

function declaration(varying: Instruction, keyword: string): string {
  const { element: type } = varying.type;
  const qualifiers = (['Invariant', 'Flat', 'Centroid'] as const).filter((kind) => hasDecoration(varying, kind));
  const [base, size] = type.kind === 'array' ? [type.element, `[${type.count}]`] : [type, ''];
  if (base.kind === 'struct') throw new Error(`the varying ${varying.name} is a struct`);
  return `${qualifiers.join(' ').toLowerCase()} ${keyword} ${typeName(base)} ${varying.name}${size};`;
}

function assignments(place: string, type: Type): string[] {
  if (type.kind === 'array')
    return Array.from({ length: type.count }, (_, index) => assignments(`${place}[${index}]`, type.element)).flat();
  const isSmooth = type.isScalarOrVector && type.scalar.kind === 'float';
  const lanes = isSmooth ? varyingOf(place, type.lanes, `${CORNER}.x`, `${CORNER}.y`) : ['1'];
  return [`${place} = ${typeName(type)}(${lanes.join(', ')});`];
}
