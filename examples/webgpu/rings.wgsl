// Borromean rings of polished metal, ray-marched under studio lights.

struct Frame {
  size: vec2f,
  seconds: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

const COPPER = vec3f(0.95, 0.48, 0.3);
const BRASS = vec3f(0.95, 0.74, 0.34);
const STEEL = vec3f(0.62, 0.7, 0.8);
const THICKNESS = 0.125;
const BOUNCES = 3;
const FAR = 8.0;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  let corner = vec2f(f32(index & 1u), f32(index >> 1u));
  return vec4f(corner * 4.0 - 1.0, 0.0, 1.0);
}

fn turned(point: vec2f, angle: f32) -> vec2f {
  return mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * point;
}

fn toModel(world: vec3f) -> vec3f {
  let tilted = turned(world.yz, 0.55);
  let spun = turned(vec2f(world.x, tilted.y), 0.7 + 0.25 * frame.seconds);
  return vec3f(spun.x, tilted.x, spun.y);
}

// A ring in the xy plane, stretched along x.
fn ring(point: vec3f) -> f32 {
  let radius = length(vec2f(max(abs(point.x) - 0.42, 0.0), point.y));
  return length(vec2f(radius - 0.5, point.z)) - THICKNESS;
}

// The distance to each of the three.
fn rings(world: vec3f) -> vec3f {
  let point = toModel(world);
  return vec3f(ring(point), ring(point.yzx), ring(point.zxy));
}

fn nearest(world: vec3f) -> f32 {
  let distances = rings(world);
  return min(distances.x, min(distances.y, distances.z));
}

fn march(origin: vec3f, direction: vec3f) -> f32 {
  var travelled = 0.01;
  for (var i = 0; i < 80 && travelled < FAR; i++) {
    let gap = nearest(origin + direction * travelled);
    if (gap < 0.0005) {
      break;
    }
    travelled += gap;
  }
  return travelled;
}

fn normalAt(point: vec3f) -> vec3f {
  let step = vec2f(0.001, 0.0);
  let ahead = vec3f(nearest(point + step.xyy), nearest(point + step.yxy), nearest(point + step.yyx));
  return normalize(ahead - nearest(point));
}

fn metalAt(point: vec3f) -> vec3f {
  let distances = rings(point);
  return select(select(STEEL, BRASS, distances.y < distances.z), COPPER, all(distances.xx < distances.yz));
}

fn softbox(direction: vec3f, towards: vec3f, edge: f32) -> f32 {
  return smoothstep(edge, edge + 0.12, dot(direction, normalize(towards)));
}

fn studio(direction: vec3f) -> vec3f {
  let room = mix(vec3f(0.02, 0.018, 0.02), vec3f(0.3, 0.3, 0.34), smoothstep(-0.6, 1.0, direction.y));
  let key = vec3f(4.0, 3.7, 3.3) * softbox(direction, vec3f(-0.6, 0.8, 0.5), 0.78);
  let rim = vec3f(1.2, 1.6, 2.2) * softbox(direction, vec3f(1.0, 0.15, -0.3), 0.8);
  let fill = vec3f(0.7, 0.45, 0.3) * softbox(direction, vec3f(0.2, -0.8, 0.6), 0.8);
  return room + key + rim + fill;
}

fn shade(screen: vec2f) -> vec3f {
  var origin = vec3f(0.0, 0.0, 4.5);
  var direction = normalize(vec3f(screen, -3.5));
  var tint = vec3f(1.0);
  for (var bounce = 0; bounce < BOUNCES; bounce++) {
    let travelled = march(origin, direction);
    if (travelled >= FAR) {
      let backdrop = vec3f(0.003, 0.004, 0.007) + vec3f(0.016, 0.02, 0.03) * exp(-dot(screen, screen));
      return select(tint * studio(direction), backdrop, bounce == 0);
    }
    origin += direction * travelled;
    let normal = normalAt(origin);
    let fresnel = pow(saturate(1.0 + dot(direction, normal)), 5.0);
    tint *= mix(metalAt(origin), vec3f(1.0), fresnel);
    direction = reflect(direction, normal);
    origin += 0.004 * normal;
  }
  return tint * 0.05;
}

@fragment
fn paint(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  var sum = vec3f(0.0);
  for (var i = 0; i < 2; i++) {
    let centred = pixel.xy + 0.5 * f32(i) - 0.25 - 0.5 * frame.size;
    let light = shade(centred * vec2f(2.0, -2.0) / min(frame.size.x, frame.size.y));
    sum += 1.0 - exp(-1.4 * light);
  }
  return vec4f(pow(sum / 2.0, vec3f(1.0 / 2.2)), 1.0);
}
