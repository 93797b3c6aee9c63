// For WebGL 1. `inline` folds the helpers into main.
// Try "Minified GLSL ES" as the format.
precision highp float;

uniform float time;
varying vec2 uv;

const float TAU = 6.2831853;
const int WAVES = 3;

vec3 palette(float t, vec3 base, vec3 swing, vec3 phase) {
  return base + swing * cos(TAU * (t + phase));
}

float wave(vec2 p, float angle) {
  return sin(dot(p, vec2(cos(angle), sin(angle))) * 9.0 + time);
}

void main() {
  float height = 0.0;
  for (int i = 0; i < WAVES; i++) {
    height += wave(uv, TAU * float(i) / float(WAVES));
  }
  gl_FragColor = vec4(palette(height / 6.0, vec3(0.5), vec3(0.5), vec3(0.0, 0.1, 0.2)), 1.0);
}
