/**
 * What three.js puts before the text of a `ShaderMaterial`, from the names in its manual. The version and the macros
 * stay open, so that the output also holds for other settings, other releases, and a `RawShaderMaterial`.
 */
import type { Stage } from './vocabulary.ts';

const IN_BOTH = `#ifdef MEDIUM_PRECISION
precision mediump float;
precision mediump int;
#else
precision highp float;
precision highp int;
#endif
uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;
`;

const onlyWith = (macro: string, declaration: string): string => `#ifdef ${macro}\n${declaration};\n#endif\n`;

const OWN: Record<Stage, string> = {
  vert: `uniform mat4 modelMatrix, modelViewMatrix, projectionMatrix;
uniform mat3 normalMatrix;
attribute vec3 position, normal;
attribute vec2 uv;
#ifdef USE_COLOR_ALPHA
attribute vec4 color;
#else
${onlyWith('USE_COLOR', 'attribute vec3 color')}#endif
${[1, 2, 3].map((index) => onlyWith(`USE_UV${index}`, `attribute vec2 uv${index}`)).join('')}
${onlyWith('USE_TANGENT', 'attribute vec4 tangent')}
${onlyWith('USE_SKINNING', 'attribute vec4 skinIndex, skinWeight')}
${onlyWith('USE_INSTANCING', 'attribute mat4 instanceMatrix')}
${onlyWith('USE_INSTANCING_COLOR', 'attribute vec3 instanceColor')}`,
  frag: `vec4 linearToOutputTexel(vec4);
${onlyWith('TONE_MAPPING', 'vec3 toneMapping(vec3)')}`,
};

/** The text of a prelude that is given by its text, or by the name `three`. */
export function preludeText(prelude: string | undefined, stage: Stage | undefined): string {
  return prelude === 'three' ? IN_BOTH + (stage === undefined ? '' : OWN[stage]) : (prelude ?? '');
}
