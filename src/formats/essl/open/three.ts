/**
 * What three.js puts before the text of a `ShaderMaterial`, from the names in its manual. The version and the macros
 * stay open, so that the output also holds for other settings and other releases. A `RawShaderMaterial` gets none of it.
 */
import { codeOf } from '../../source/comments.ts';
import { isName, statesVersion } from './tokens.ts';
import { isKeyword, olderSpellings, type Stage, samplersOf } from './vocabulary.ts';

const defaults = (precision: string, types = ['float', 'int', ...samplersOf(100)]): string =>
  types.map((type) => `precision ${precision} ${type};\n`).join('');

const IN_BOTH = `#ifdef MEDIUM_PRECISION
${defaults('mediump')}#else
${defaults('highp')}#define HIGH_PRECISION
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
`,
  frag: 'vec4 linearToOutputTexel(vec4);\n',
};

const OPTIONAL: Record<Stage, string> = {
  vert: `#ifdef USE_COLOR_ALPHA
attribute vec4 color;
#else
${onlyWith('USE_COLOR', 'attribute vec3 color')}#endif
${[1, 2, 3].map((index) => onlyWith(`USE_UV${index}`, `attribute vec2 uv${index}`)).join('')}
${onlyWith('USE_TANGENT', 'attribute vec4 tangent')}
${onlyWith('USE_SKINNING', 'attribute vec4 skinIndex, skinWeight')}
${onlyWith('USE_INSTANCING', 'attribute mat4 instanceMatrix')}
${onlyWith('USE_INSTANCING_COLOR', 'attribute vec3 instanceColor')}`,
  frag: onlyWith('TONE_MAPPING', 'vec3 toneMapping(vec3)'),
};

/** The text that goes before `text`, for a prelude that is given by its text, or by the name `three`. */
export function preludeFor(text: string, prelude: string | undefined, stage: Stage | undefined): string {
  if (prelude !== 'three') return prelude ?? '';
  return isRaw(text, stage) ? '' : declarationsFor(stage);
}

/** All that makes a whole shader of a `ShaderMaterial`'s text. */
export function materialPrelude(text: string, stage: Stage): string {
  // With `glslVersion: GLSL3`, the text declares its own outputs.
  const hasColour = stage === 'frag' && /\b(gl_F|pc_f)ragColor\b/.test(codeOf(text));
  return [
    '#version 300 es',
    ...olderSpellings(stage),
    '#define gl_FragDepthEXT gl_FragDepth',
    ...(hasColour ? ['layout(location = 0) out highp vec4 pc_fragColor;', '#define gl_FragColor pc_fragColor'] : []),
    defaults('highp', samplersOf(300)) + declarationsFor(stage),
  ].join('\n');
}

function declarationsFor(stage: Stage | undefined): string {
  return IN_BOTH + (stage === undefined ? '' : OWN[stage] + OPTIONAL[stage]);
}

/** Whether it has what a `ShaderMaterial` cannot: a `#version`, or a global that three.js always declares. */
function isRaw(text: string, stage: Stage | undefined): boolean {
  const taken = new Set(
    globalsIn(IN_BOTH + (stage === undefined ? '' : OWN[stage])).filter((name) => !isKeyword(name)),
  );
  return statesVersion(text) || globalsIn(codeOf(text)).some((name) => taken.has(name));
}

/** The names that are declared outside all brackets, or in a block that has no instance. */
function globalsIn(code: string): string[] {
  const plain = code.replace(/^[ \t]*#.*/gm, '').replace(/\buniform\s+\w+\s*\{([^{}]*)\}\s*;/g, '$1');
  const tokens = plain.match(/\w+|\S/g) ?? [];
  let depth = 0;
  return tokens.filter((token, at) => {
    depth += Number('({'.includes(token)) - Number(')}'.includes(token));
    const follows = isName(tokens[at - 1]) || tokens[at - 1] === ',';
    return depth === 0 && follows && isName(token) && !isName(tokens[at + 1]);
  });
}
