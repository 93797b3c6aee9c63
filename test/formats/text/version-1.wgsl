diagnostic(off, derivative_uniformity);

@id(7) override count: u32 = 4;
override twice = count * 2;
override gain: f32;

struct Totals {
  @size(16) sum: atomic<u32>,
  @align(32) last: f32,
}

@group(0) @binding(0) var<storage, read_write> totals: Totals;
@group(0) @binding(1) var<storage> table: array<u32, 4>;
@group(0) @binding(2) var<uniform> idle: vec4f;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
  _ = idle;
  atomicAdd(&totals.sum, table[id.x] / (id.y + twice));
  totals.last = gain;
}
