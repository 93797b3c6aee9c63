/** Shaders that browsers take, which between them have all of the language. A name ends in the stage. */

const NEW = '#version 300 es\n';

export const VALID: Record<string, string> = {
  'old.vert': `#define SCALE(v, k) ((v) * (k))
#pragma STDGL invariant(all)
struct Bone { mat3 turn; vec3 shift; };
attribute vec3 position;
attribute mat2 skew;
attribute float bone;
uniform Bone bones[3];
uniform vec4 weights[4];
uniform sampler2D heights;
uniform float size;
varying vec2 uv, trail[2];
float twice = size * 2.0;
invariant gl_Position;
void main() {
  vec3 p = bones[1].turn * position + bones[2].shift;
#if __VERSION__ == 100 && defined(GL_ES)
  p.zy += SCALE(texture2DLod(heights, position.xy, 1.0).rg, weights[int(bone)].x);
#else
#error not this one
#endif
  uv = skew * position.xy + texture2DProj(heights, p).xy;
  for (int i = 0; i < 2; ++i) trail[i] = uv * float(i);
  gl_PointSize = twice;
  gl_Position = mat4(bones[0].turn) * vec4(p, gl_DepthRange.diff);
}`,
  'old.frag': `precision mediump float;
struct Layer { sampler2D map; lowp vec3 tint; bool on; };
uniform Layer layers[2];
uniform samplerCube sky;
uniform ivec2 range;
varying vec2 uv;
const vec3 GREY = normalize(vec3(0.3, 0.6, 0.1));
float shade(in Layer layer, inout vec3 sum, out int count);
float shade(vec3 colour) { return dot(colour, GREY); }
float shade(in Layer layer, inout vec3 sum, out int count) {
  if (!layer.on) return 0.0;
  sum += texture2D(layer.map, uv, 0.5).rgb * layer.tint;
  count++;
  return shade(sum);
}
void main(void) {
  vec3 sum;
  float parts[2];
  int count;
  for (int i = 0; i < 2; i++) parts[i] = shade(layers[i], sum, count);
  for (float x = 1.0; x > 0.0; x -= 0.25) {
    if (x < uv.x ^^ gl_FrontFacing) continue;
    if (count == range.x || sum == vec3(0)) break;
    sum = mix(sum, textureCube(sky, sum).bgr, x);
  }
  if (parts[0] > parts[1] && range.y / 2 > count) discard;
  gl_FragColor.rgb = uv.y < 0.5 ? sum : -sum.zyx;
  gl_FragColor[3] = mod(gl_FragCoord.x, 2.0) + gl_PointCoord.t;
}`,
  'old-extensions.frag': `#extension GL_OES_standard_derivatives : enable
#extension GL_EXT_shader_texture_lod : require
#extension GL_EXT_draw_buffers : enable
#extension GL_EXT_frag_depth : enable
precision highp float;
uniform sampler2D map;
varying vec3 v;
void main() {
  gl_FragData[0] = texture2DGradEXT(map, v.xy, dFdx(v.xy), dFdy(v.xy));
  gl_FragData[2] = texture2DProjLodEXT(map, v, fwidth(v.z));
  gl_FragDepthEXT = v.z;
}`,
  'new.vert': `${NEW}
layout(std140, column_major) uniform;
struct Pair { mat2x3 m; bvec2 b; };
uniform Scene { mat4 view; layout(row_major) Pair pairs[2]; float times[3]; };
layout(row_major) uniform Model { mat3x2 m; uint mask; } models[2];
layout(location = 1) in vec4 position;
in mat2 skew;
in uvec2 ids;
struct Surface { vec3 normal; float depth; };
out Surface surface;
flat out int layer;
invariant centroid out vec2 uv;
const int[3] ORDER = int[](2, 0, 1);
float[2] halves(float x) { return float[2](x * .5, x / 2.f); }
void main() {
  Pair pair = pairs[ids.x & 1u];
  float both[] = halves(times[ORDER[gl_VertexID % 3]]);
  surface = Surface(pair.m * position.xy, both[gl_InstanceID & 1]);
  layer = int(ids.y >> 2 | ~models[1].mask) + both.length();
  uv = any(pair.b) && both != float[2](0., 0.) ? skew[1] : models[0].m * position.xyz;
  gl_Position = view * position;
}`,
  'new.frag': `${NEW}precision highp float;
precision lowp sampler2DArrayShadow;
uniform sampler2DArrayShadow shadows;
uniform highp usampler2D ids;
uniform mediump sampler3D volume;
uniform int mode;
flat in int layer;
centroid in vec2 uv;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec2 picked[2];
void main() {
  float sum = 0.0;
  switch (mode) {
    case 0:
      float step = uv.x;
    case 1:
    case -1:
      step += 1.0;
      sum = step;
      break;
    default:
      do sum += textureOffset(volume, vec3(uv, sum), ivec3(1, -2, 3)).x; while (sum < -1.0 && false);
  }
  int left = layer & 3;
  while (bool more = left-- > 0) {
    switch (left) { case 1: continue; }
    sum += texture(shadows, vec4(uv, left, sum));
  }
  mat3 m = mat3(sum, uv, uv, 1, 2, 3, 4) + 1.0;
  m *= transpose(m) / 4.0;
  colour = vec4(m[layer & 1], modf(uv.x, sum));
  colour.wzy[left & 1] = sum;
  picked[1] = texelFetchOffset(ids, textureSize(ids, 0) / 2, 0, ivec2(1)).xy ^ packHalf2x16(uv);
  gl_FragDepth = (sum++, sum);
}`,
  'new-extensions.vert': `${NEW}#extension GL_OVR_multiview2 : require
#extension GL_ANGLE_multi_draw : require
#extension GL_ANGLE_clip_cull_distance : require
layout(num_views = 2) in;
in vec4 position;
out highp float gl_ClipDistance[2];
void main() {
  gl_ClipDistance[1] = position.x + float(gl_DrawID);
  gl_CullDistance[0] = position.y;
  gl_Position = position * float(gl_ViewID_OVR + 1u);
}`,
  'new-extensions.frag': `${NEW}#extension GL_OES_sample_variables : enable
#extension GL_OES_shader_multisample_interpolation : enable
#extension GL_NV_shader_noperspective_interpolation : enable
#extension GL_EXT_conservative_depth : enable
#extension GL_EXT_blend_func_extended : enable
precision mediump float;
noperspective in vec2 uv;
sample in float depth;
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 factor;
layout(depth_greater) out float gl_FragDepth;
void main() {
  colour = vec4(interpolateAtSample(uv, gl_SampleID), interpolateAtOffset(uv, gl_SamplePosition));
  factor = vec4(interpolateAtCentroid(depth), gl_NumSamples, 0, 1);
  gl_SampleMask[0] = gl_SampleMaskIn[0] & 5;
  gl_FragDepth = depth;
}`,
};

export function stageOf(name: string): 'Vertex' | 'Fragment' {
  return name.endsWith('vert') ? 'Vertex' : 'Fragment';
}
