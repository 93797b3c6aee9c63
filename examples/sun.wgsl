const FOG = false;
struct Light { direction: vec3f, color: vec3f }
@group(0) @binding(0) var<uniform> sun: Light;

fn diffuse(light: Light, normal: vec3f, gain: f32) -> vec3f {
  return light.color * clamp(dot(normal, light.direction), 0, 1) * gain;
}

@fragment fn main(@location(0) normal: vec3f) -> @location(0) vec4f {
  var color = vec3f(0);
  color += diffuse(sun, normalize(normal), 1);
  if FOG { color = mix(color, vec3f(0.5), 0.2); }
  return vec4f(color.r, color.g, color.b, 1);
}
