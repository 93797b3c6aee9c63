// A tone curve, written one channel at a time.
// `vectorize` does all three channels at once.

@group(0) @binding(0) var<uniform> exposure: f32;
@group(0) @binding(1) var hdr: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;

const GAMMA = 2.0;

fn curve(light: f32) -> f32 {
  let x = light * exposure;
  return x / (1.0 + x);
}

fn encode(x: f32) -> f32 {
  return pow(x, 1.0 / GAMMA);
}

@fragment
fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
  var color = textureSample(hdr, linear, uv).rgb;
  color.r = encode(curve(color.r));
  color.g = encode(curve(color.g));
  color.b = encode(curve(color.b));
  return vec4f(color, 1.0);
}
