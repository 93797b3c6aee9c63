// The drag and the gravity are the same in each step.
// `gcm` computes them once, before the loop.

struct World { dt: f32, drag: f32, steps: u32 }
struct Particle { position: vec3f, velocity: vec3f }

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1)
var<storage, read_write> particles: array<Particle>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&particles)) { return; }
  let w = world;
  var p = particles[id.x];
  for (var i = 0u; i < min(w.steps, 8u); i++) {
    let dt = w.dt / f32(w.steps);
    p.velocity *= exp(-w.drag * dt);
    p.velocity += vec3f(0.0, -9.8, 0.0) * dt;
    p.position += p.velocity * dt;
  }
  particles[id.x] = p;
}
