/** A shader of each stage, with varyings of many shapes between them. */
const VARYINGS = (direction: string, perVertex = '') => `
  layout(location = 0) ${direction} vec3 colour${perVertex};
  layout(location = 0, component = 3) ${direction} float fog${perVertex};
  layout(location = 1) ${direction} mat2 turn${perVertex};
  layout(location = 3) flat ${direction} ivec2 tiles${perVertex}[2];`;

export const STAGE_SOURCES = {
  vert: `layout(location = 0) in vec4 corner; layout(location = 2) in ivec2 tile; ${VARYINGS('out')}
    void main() { gl_Position = corner; colour = corner.xyz; fog = corner.w; turn = mat2(corner); tiles = ivec2[](tile, -tile); }`,
  tesc: `layout(vertices = 3) out; ${VARYINGS('in', '[]')}
    layout(location = 0) out vec3 tint[]; layout(location = 1) patch out float size;
    void main() { tint[gl_InvocationID] = colour[gl_InvocationID] * fog[0]; size = turn[1][0].x; gl_TessLevelOuter[0] = 2; }`,
  tese: `layout(triangles) in; layout(location = 0) in vec3 tint[]; layout(location = 1) patch in float size;
    void main() { gl_Position = gl_in[1].gl_Position * size + vec4(tint[2] * gl_TessCoord, 0); }`,
  geom: `layout(lines) in; layout(points, max_vertices = 1) out; ${VARYINGS('in', '[]')}
    void main() { gl_Position = vec4(colour[1], tiles[0][1].x); EmitVertex(); }`,
  frag: `${VARYINGS('in')} layout(location = 1) out uvec4 result;
    void main() { result = uvec4(colour * fog, turn[1] * tiles[1]); }`,
  comp: `layout(local_size_x = 64) in; layout(binding = 0) buffer Data { float data[]; };
    void main() { data[gl_GlobalInvocationID.x] *= 3; }`,
  task: `#extension GL_EXT_mesh_shader : require
    void main() { EmitMeshTasksEXT(gl_WorkGroupID.x, 1, 1); }`,
};
