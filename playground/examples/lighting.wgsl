// Small functions and a struct. `inline` puts them
// in one place, where the constants can meet.

struct Scene { sun: vec3f, eye: vec3f }
struct Material { albedo: vec3f, gloss: f32 }

@group(0) @binding(0) var<uniform> scene: Scene;

fn diffuse(n: vec3f) -> f32 {
  return max(dot(normalize(n), scene.sun), 0.0);
}

fn specular(n: vec3f, gloss: f32) -> f32 {
  if (gloss <= 0.0) { return 0.0; }
  let h = normalize(scene.sun + scene.eye);
  return pow(max(dot(normalize(n), h), 0.0), gloss);
}

fn shade(m: Material, n: vec3f) -> vec3f {
  return m.albedo * diffuse(n) + specular(n, m.gloss);
}

@fragment
fn main(
  @location(0) normal: vec3f,
  @location(1) paint: vec4f,
) -> @location(0) vec4f {
  let clay = Material(vec3f(0.7, 0.4, 0.3), 0.0);
  let glaze = Material(paint.rgb, 32.0);
  let under = shade(clay, normal);
  let over = shade(glaze, normal);
  return vec4f(mix(under, over, paint.a), 1.0);
}
