#version 450

layout(set = 0, binding = 0) uniform Scene {
  vec4 lightDirection;
  vec4 lightColor;
  vec4 fogColor;
} scene;
layout(set = 0, binding = 1) uniform sampler2D albedoMap;

layout(location = 0) in vec3 normal;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 color;

const bool FOG = false;

struct Surface {
  vec3 albedo;
  vec3 normal;
  float exposure;
};

float saturate(float x) {
  return clamp(x, 0.0, 1.0);
}

vec3 shade(Surface surface) {
  float diffuse = saturate(dot(surface.normal, scene.lightDirection.xyz));
  return surface.albedo * scene.lightColor.rgb * diffuse * surface.exposure;
}

void main() {
  Surface surface = Surface(texture(albedoMap, uv).rgb, normalize(normal), 1.0);
  vec3 lit = shade(surface);
  if (FOG) lit = mix(lit, scene.fogColor.rgb, saturate(gl_FragCoord.z));
  color = vec4(lit.r, lit.g, lit.b, 1.0);
}
