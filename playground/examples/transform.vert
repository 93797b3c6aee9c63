#version 450
// A transform spelled out, as code generators do.
// `matrix-products` finds the product in it, if floats are relaxed.

layout(binding = 0) uniform Camera {
  mat4 viewProjection;
} camera;

layout(location = 0) in vec4 position;

void main() {
  mat4 m = camera.viewProjection;
  vec4 clip = m[0] * position.x;
  clip += m[1] * position.y;
  clip += m[2] * position.z;
  clip += m[3] * position.w;
  gl_Position = clip;
}
