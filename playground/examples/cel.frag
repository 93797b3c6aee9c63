#version 450
// Branches that only pick a number. `peephole-select`
// turns them into selects, which cannot diverge.

layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 toLight;
layout(location = 2) in vec3 albedo;
layout(location = 0) out vec4 color;

void main() {
  float light = dot(normalize(normal), toLight);
  float band;
  if (light > 0.8) {
    band = 1.0;
  } else if (light > 0.4) {
    band = 0.6;
  } else if (light > 0.0) {
    band = 0.3;
  } else {
    band = 0.1;
  }
  color = vec4(albedo * band, 1.0);
}
