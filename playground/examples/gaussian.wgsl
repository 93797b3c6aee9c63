// The sum of a Gaussian's weights, worked out in
// each pixel. `loop-unroll` makes it one number.

@group(0) @binding(0) var summed: texture_2d<f32>;

const RADIUS = 6;
const SIGMA = 2.5;

fn weight(offset: i32) -> f32 {
  let x = f32(offset) / SIGMA;
  return exp(-0.5 * x * x);
}

@fragment
fn main(
  @builtin(position) at: vec4f,
) -> @location(0) vec4f {
  var total = 0.0;
  for (var i = -RADIUS; i <= RADIUS; i++) {
    total += weight(i);
  }
  return textureLoad(summed, vec2i(at.xy), 0) / total;
}
