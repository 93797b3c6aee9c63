/** WebGL's extensions of the language. Whether one is there depends on the device, and on what the page has asked for. */
import type { EsslVersion } from '../../ir/essl.ts';

/** With the one version that has each, where only one does. */
const EXTENSIONS = {
  GL_OES_standard_derivatives: 100,
  GL_EXT_draw_buffers: 100,
  GL_EXT_frag_depth: 100,
  GL_EXT_shader_texture_lod: 100,
  GL_ANGLE_multi_draw: undefined,
  GL_EXT_blend_func_extended: undefined,
  GL_ANGLE_base_vertex_base_instance: 300,
  GL_ANGLE_clip_cull_distance: 300,
  GL_EXT_conservative_depth: 300,
  GL_NV_shader_noperspective_interpolation: 300,
  GL_OES_sample_variables: 300,
  GL_OES_shader_multisample_interpolation: 300,
  GL_OVR_multiview2: 300,
} as const;

export type Extension = keyof typeof EXTENSIONS;

export function extensionsOf(version: EsslVersion): Extension[] {
  return (Object.keys(EXTENSIONS) as Extension[]).filter((name) => (EXTENSIONS[name] ?? version) === version);
}

/** Whether only the browser can say if this macro is defined. Shaders may not define a name that starts so. */
export function isDeviceMacro(name: string): boolean {
  return name.startsWith('GL_') && name !== 'GL_ES';
}
