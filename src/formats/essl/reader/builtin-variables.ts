/** The built-in variables and constants. A variable is declared when the shader first names it. */
import { type BuiltIn, builtInDecoration } from '../../../ir/decorations.ts';
import type { Precision } from '../../../ir/essl.ts';
import { arrayOf, BOOL, F32, type Mode, member, structOf, type Type, vectorOf } from '../../../ir/types.ts';
import { fail } from '../../source/fault.ts';
import { INT, UINT } from '../types.ts';
import type { Context } from './context.ts';
import type { Token } from './lexer.ts';
import { type Availability, isAvailable } from './overloads.ts';
import { type Expression, precisionDecorations, Variable } from './tree.ts';

type Row = readonly [Mode, Type, Precision | undefined, BuiltIn | undefined, Availability];

const VEC2 = vectorOf(F32, 2);
const VEC4 = vectorOf(F32, 4);
/** No device has more draw buffers or clip distances. */
const MOST = 8;

const VERTEX = { stage: 'Vertex' } as const;
const FRAGMENT = { stage: 'Fragment' } as const;
const OLD_FRAGMENT = { stage: 'Fragment', version: 100 } as const;
const DUAL = { ...OLD_FRAGMENT, extension: 'GL_EXT_blend_func_extended' } as const;
const BASES = { ...VERTEX, version: 300, extension: 'GL_ANGLE_base_vertex_base_instance' } as const;
const CLIPPING = { version: 300, extension: 'GL_ANGLE_clip_cull_distance' } as const;
const SAMPLES = { version: 300, extension: 'GL_OES_sample_variables' } as const;
const SAMPLE = { ...FRAGMENT, ...SAMPLES } as const;

export const DEPTH_RANGE = structOf(
  ['near', 'far', 'diff'].map((name) => member(F32, name, precisionDecorations('highp'))),
  'gl_DepthRangeParameters',
);

function variablesOf({ version, isFragment, preprocessor }: Context): Record<string, Row> {
  const highIn300 = version === 300 ? 'highp' : 'mediump';
  const distances = [isFragment ? 'in' : 'out', arrayOf(F32, MOST), 'highp'] as const;
  const buffers = preprocessor.isEnabled('GL_EXT_draw_buffers') ? MOST : 1;
  return {
    gl_Position: ['out', VEC4, 'highp', 'Position', VERTEX],
    gl_PointSize: ['out', F32, highIn300, 'PointSize', VERTEX],
    gl_VertexID: ['in', INT, 'highp', 'VertexIndex', { ...VERTEX, version: 300 }],
    gl_InstanceID: ['in', INT, 'highp', 'InstanceIndex', { ...VERTEX, version: 300 }],
    gl_DrawID: ['in', INT, 'highp', 'DrawIndex', { ...VERTEX, extension: 'GL_ANGLE_multi_draw' }],
    gl_BaseVertex: ['in', INT, 'highp', 'BaseVertex', BASES],
    gl_BaseInstance: ['in', INT, 'highp', 'BaseInstance', BASES],
    gl_FragCoord: ['in', VEC4, highIn300, 'FragCoord', FRAGMENT],
    gl_FrontFacing: ['in', BOOL, undefined, 'FrontFacing', FRAGMENT],
    gl_PointCoord: ['in', VEC2, 'mediump', 'PointCoord', FRAGMENT],
    gl_FragColor: ['out', VEC4, 'mediump', undefined, OLD_FRAGMENT],
    gl_FragData: ['out', arrayOf(VEC4, buffers), 'mediump', undefined, OLD_FRAGMENT],
    gl_SecondaryFragColorEXT: ['out', VEC4, 'mediump', undefined, DUAL],
    gl_SecondaryFragDataEXT: ['out', arrayOf(VEC4, 1), 'mediump', undefined, DUAL],
    gl_FragDepthEXT: ['out', F32, 'highp', 'FragDepth', { ...OLD_FRAGMENT, extension: 'GL_EXT_frag_depth' }],
    gl_FragDepth: ['out', F32, 'highp', 'FragDepth', { ...FRAGMENT, version: 300 }],
    gl_SampleID: ['in', INT, 'lowp', 'SampleId', SAMPLE],
    gl_SamplePosition: ['in', VEC2, 'mediump', 'SamplePosition', SAMPLE],
    gl_SampleMaskIn: ['in', arrayOf(INT, 1), 'highp', 'SampleMask', SAMPLE],
    gl_SampleMask: ['out', arrayOf(INT, 1), 'highp', 'SampleMask', SAMPLE],
    gl_NumSamples: ['handle', INT, 'lowp', undefined, SAMPLES],
    gl_ClipDistance: [...distances, 'ClipDistance', CLIPPING],
    gl_CullDistance: [...distances, 'CullDistance', CLIPPING],
    gl_ViewID_OVR: ['in', UINT, 'highp', 'ViewIndex', { version: 300, extension: 'GL_OVR_multiview2' }],
    gl_DepthRange: ['handle', DEPTH_RANGE, undefined, undefined, {}],
  };
}

/** The least that a device may have, in each version that has the constant. */
const LIMITS: Record<string, readonly [in100: number | undefined, in300: number | undefined, Availability?]> = {
  gl_MaxVertexAttribs: [8, 16],
  gl_MaxVertexUniformVectors: [128, 256],
  gl_MaxVertexTextureImageUnits: [0, 16],
  gl_MaxCombinedTextureImageUnits: [8, 32],
  gl_MaxTextureImageUnits: [8, 16],
  gl_MaxFragmentUniformVectors: [16, 224],
  gl_MaxVaryingVectors: [8, undefined],
  gl_MaxDrawBuffers: [1, 4],
  gl_MaxVertexOutputVectors: [undefined, 16],
  gl_MaxFragmentInputVectors: [undefined, 15],
  gl_MinProgramTexelOffset: [undefined, -8],
  gl_MaxProgramTexelOffset: [undefined, 7],
  gl_MaxDualSourceDrawBuffersEXT: [1, 1, DUAL],
  gl_MaxSamples: [undefined, 4, SAMPLES],
  gl_MaxClipDistances: [undefined, 8, CLIPPING],
  gl_MaxCullDistances: [undefined, 0, CLIPPING],
  gl_MaxCombinedClipAndCullDistances: [undefined, 0, CLIPPING],
};

export function builtInConstant(cx: Context, name: Token): Expression | undefined {
  const [in100, in300, availability] = LIMITS[name.text] ?? [];
  const value = cx.version === 100 ? in100 : in300;
  if (value === undefined) return undefined;
  cx.needsExtension(name.at, `${name}`, availability?.extension);
  cx.dependOnDevice(name.text, name.at);
  return cx.constant(INT, cx.constants.i32(value), 'mediump');
}

/** `declared` is the type that the shader gives it, where it may. */
export function builtInVariable(cx: Context, name: Token, declared?: Type): Variable | undefined {
  const known = cx.builtIns.get(name.text);
  if (known !== undefined) return known;
  const row = name.text.startsWith('gl_') ? variablesOf(cx)[name.text] : undefined;
  if (row === undefined || !isAvailable(row[4], cx)) return undefined;
  const [mode, type, precision, builtIn, { extension }] = row;
  cx.needsExtension(name.at, `${name}`, extension);
  const variable = new Variable(name.text, declared ?? type, precision, mode);
  if (builtIn !== undefined) variable.decorations = [builtInDecoration(builtIn)];
  if (mode === 'out' && (builtIn === undefined || builtIn === 'Position')) variable.initial = cx.constants.zero(type);
  cx.builtIns.set(name.text, variable);
  cx.globals.push(variable);
  return variable;
}

/** As `builtInVariable`, where the code uses it. */
export function usedBuiltIn(cx: Context, name: Token): Variable | undefined {
  const variable = builtInVariable(cx, name);
  if (variable === undefined || cx.usedBuiltIns.has(variable)) return variable;
  const rival = /Color/.test(name.text) ? /Data/ : /Data/.test(name.text) ? /Color/ : undefined;
  for (const other of cx.usedBuiltIns)
    if (rival?.test(other.name)) fail(name.at, `a shader cannot use both ${name} and '${other.name}'`);
  cx.usedBuiltIns.add(variable);
  return variable;
}
