/** Shaders that between them use every corner of the language. Dawn accepts each. */

const compute = (body: string, globals = '') => `${globals}\n@compute @workgroup_size(1) fn main() { ${body} }`;

const TEXTURES = `
  @group(0) @binding(0) var s: sampler;
  @group(0) @binding(1) var sc: sampler_comparison;
  @group(0) @binding(2) var t1: texture_1d<f32>;
  @group(0) @binding(3) var t2: texture_2d<f32>;
  @group(0) @binding(4) var t2a: texture_2d_array<f32>;
  @group(0) @binding(5) var t3: texture_3d<f32>;
  @group(0) @binding(6) var tc: texture_cube<f32>;
  @group(0) @binding(7) var tca: texture_cube_array<f32>;
  @group(0) @binding(8) var ti: texture_2d_array<i32>;
  @group(0) @binding(9) var tm: texture_multisampled_2d<u32>;
  @group(1) @binding(0) var d2: texture_depth_2d;
  @group(1) @binding(1) var d2a: texture_depth_2d_array;
  @group(1) @binding(2) var dc: texture_depth_cube;
  @group(1) @binding(3) var dca: texture_depth_cube_array;
  @group(1) @binding(4) var dm: texture_depth_multisampled_2d;
  @group(1) @binding(5) var video: texture_external;
  @group(2) @binding(0) var w1: texture_storage_1d<rg32sint, write>;
  @group(2) @binding(1) var w2: texture_storage_2d<bgra8unorm, write>;
  @group(2) @binding(2) var w2a: texture_storage_2d_array<r32uint, read_write>;
  @group(2) @binding(3) var w3: texture_storage_3d<rgba16float, read>;`;

export const VALID: Record<string, string> = {
  'comments, names and numbers': compute(
    `/* a /* nested */ comment */ let größe = 0x1.8p1f + 0X.4P+2 + 1.e1 + .5e-1f + 01.5 + 01f; // to the end\r
     let 名前 = 0xFFu + 0x1fu; let _a = 1f; let b = 0x1p-149f;\u2028var c = 1; c = c--c - --c; c--; c ++;`,
  ),
  'template lists and comparisons': compute(`
    var a = 1; var b = 2;
    var v: array<vec2<i32>, (3 >> 1)>= array<vec2<i32>,1,>(vec2(a, b,),);
    let c = (a < b) || (b > a); let d = a < b && b > a; let e = select(a, b, (a < b) == (b > a));
    a = a << 1u; a >>= 1u; let f = v[u32(a < b)].x > a;`),
  'declarations in any order': compute(
    'var p: Late = Late(first()); const_assert N == 6;',
    'const N = M * 2; fn first() -> Row { return Row(); } alias Row = array<f32, N>; struct Late { r: Row } const M = 3;',
  ),
  'hidden built-ins': compute(
    'let max = min(1u); { let u32 = u32(2); let max = max + u32; } var x: f32 = 1u;',
    'alias f32 = u32; fn min(vec2: u32) -> u32 { return vec2; }',
  ),
  'abstract numbers': compute(`
    const big = 1 << 40; const v = vec3(1, 2.5, 3); const m = mat2x2(1, 2, 3, 4); const z = vec2();
    const_assert big >> 38 == 4 && (m * v.xy).y == 12 && frexp(8.0).exp == 4 && modf(2.5).whole == 2;
    const_assert !(false && 1 / 0 == 0) && atan2(0.0, 0.0) == 0 && bitcast<u32>(0xffffffff) == 4294967295u;
    const_assert bitcast<u32>(vec2(1.0, 0)) == 0x3c00;
    const_assert i32(1e20) == 2147483647 && u32(-3.5) == 0 && 2147483647i + 1i < 0 && 0 << 100 == 0;
    var i = 1; let a = array(array(1, 2), array(3, 4.5))[i][i]; let b: vec2u = z; let c = m[i]; let d = frexp(v);`),
  'code that cannot be reached': compute(
    `for (;;) { break; var a = 1; if a > 0 { continue; } }
     loop { return; let b = 2; continuing { break if b > 1; } }
     _ = f(true);`,
    'fn f(c: bool) -> i32 { if c { return 1; } else { return 2; } let x = 3; }',
  ),
  'a continuing block that uses the body': `${TEXTURES} @fragment fn main(@location(0) x: f32) {
    var n = 0;
    loop {
      var a = array(1, 2); let p = &a[n & 1]; let t = t2; let list = array(x, 2.0); let early = x > 0 && f32(n) > x;
      if list[n] > 3 { continue; }
      continuing {
        let own = *p + i32(list[n]); n += own + i32(textureDimensions(t).x);
        for (var k = 0; k < own; k++) { if early { continue; } a[0]++; }
        if n == 5 { discard; }
        break if early;
      }
    }
  }`,
  pointers: compute(
    `var v = vec4(1); v.xz = vec2(2); v.wzy.x += 1; v.yx[count(&b.items)] = 3; let p = &v; p.y = p[2]; (*p).rg *= 2;
     add(&b.items[1], &u.row); wipe(&tile); bump(&state);`,
    `struct B { n: u32, items: array<f32> } struct U { row: array<vec4f, 2> }
     @group(0) @binding(0) var<storage, read_write> b: B;
     @group(0) @binding(1) var<uniform> u: U;
     override size = 4;
     var<workgroup> tile: array<U, size>;
     var<private> state: i32;
     fn count(p: ptr<storage, array<f32>, read_write>) -> u32 { return arrayLength(p); }
     fn add(to: ptr<storage, f32, read_write>, row: ptr<uniform, array<vec4f, 2>>) { *to += row[1].x; }
     fn wipe(p: ptr<workgroup, array<U, size>>) { p[0] = u; b.items[0] = p[b.n].row[0].y; }
     fn bump(p: ptr<private, i32>) { (*p)++; }`,
  ),
  overrides: `
    @id(0) override scale: f32; override count: u32; override half = scale * 0.5; override on = half > 1 && count > 2;
    override pick = array(vec2(1, 2), vec2(3, 4))[count].y; override lanes = clamp(count / 3, 1, 64);
    var<private> start = vec3(vec2(sqrt(half)), 1); var<workgroup> tile: array<u32, max(count, 2) * 2>;
    @group(0) @binding(0) var<storage, read_write> out: array<f32>;
    @compute @workgroup_size(lanes, 2) fn main() { tile[1] = 1; out[pick] = select(start.x, f32(tile[0]), on); }`,
  atomics: compute(
    `atomicStore(&g.a[1], 1); atomicAdd(&local, atomicLoad(&local)); _ = atomicMin(&g.a[0], -1) + atomicXor(&g.a[0], 2);
     let r = atomicCompareExchangeWeak(&local, 1, 2); storageBarrier(); textureBarrier();
     g.plain = u32(r.exchanged) + r.old_value + workgroupUniformLoad(&local) + atomicMax(&local, 3);`,
    `struct G { a: array<atomic<i32>, 2>, plain: u32 }
     @group(0) @binding(0) var<storage, read_write> g: G; var<workgroup> local: atomic<u32>;`,
  ),
  'texture functions': `${TEXTURES}
    fn tap(t: texture_2d<f32>, by: sampler, p: vec2f) -> vec4f { return textureSample(t, by, p, vec2(-8, 7)); }
    @fragment fn main(@location(0) p: vec3f, @location(1) @interpolate(flat) i: i32) -> @location(0) vec4f {
      let q = vec2(i); let uv = p.xy;
      var c = tap(t2, s, uv) + textureSample(t1, s, p.x) + textureSample(tca, s, p, 1u) + textureSample(d2a, s, uv, i);
      c += textureSampleBias(t3, s, p, p.z, vec3(1)) + textureSampleLevel(t2a, s, uv, i, 1) + textureSampleLevel(dc, s, p, i);
      c += textureSampleGrad(t2a, s, uv, 0, uv, uv, vec2(1)) + textureSampleGrad(tc, s, p, p, p);
      c += textureSampleCompare(dca, sc, p, i, p.z) + textureSampleCompareLevel(d2, sc, uv, 0.5, vec2(1));
      c += textureSampleBaseClampToEdge(video, s, uv) + textureSampleBaseClampToEdge(t2, s, uv);
      c += vec4f(textureGather(3, ti, s, uv, i)) + textureGather(d2, s, uv, vec2(2)) + textureGatherCompare(dc, sc, p, 1);
      c += textureLoad(t1, i, 0u) + textureLoad(video, q) + textureLoad(w3, vec3(i)) + textureLoad(dm, q, i);
      c += vec4f(textureLoad(ti, vec2u(q), i, i)) + vec4f(textureLoad(tm, q, 1)) + textureLoad(d2a, q, 0, 0);
      let size = textureDimensions(tca, i) + textureDimensions(tm) + textureDimensions(w2a) + textureDimensions(video);
      let count = textureNumLayers(w2a) + textureNumLayers(dca) + textureNumLevels(t3) + textureNumSamples(dm);
      textureStore(w1, i, vec4(i)); textureStore(w2, size, c);
      textureStore(w2a, q, count, textureLoad(w2a, q, textureDimensions(t1)));
      return c + fwidthFine(p.x) + dpdx(c);
    }`,
  'inputs and outputs': `
    enable clip_distances, dual_source_blending, f16, primitive_index;
    struct Varyings {
      @builtin(position) @invariant at: vec4f,
      @location(0) @interpolate(flat, either) id: vec2u,
      @location(1) @interpolate(linear, centroid) tint: vec3h,
      @location(2) @interpolate(perspective, sample) uv: vec2f,
    }
    struct Clipped { @builtin(position) at: vec4f, @builtin(clip_distances) planes: array<f32, 2> }
    struct Targets {
      @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f,
      @builtin(frag_depth) depth: f32, @builtin(sample_mask) mask: u32,
    }
    @vertex fn plain(@builtin(vertex_index) v: u32, @location(3) @interpolate(flat) n: i32) -> Varyings { return Varyings(); }
    @vertex fn clipped(@builtin(instance_index) i: u32) -> Clipped { return Clipped(vec4f(), array(1, f32(i))); }
    @fragment fn shade(v: Varyings, @builtin(front_facing) front: bool, @builtin(sample_mask) mask: u32,
        @builtin(sample_index) index: u32, @builtin(primitive_index) primitive: u32) -> Targets {
      if front { return Targets(); }
      return Targets(v.at, vec4f(vec3f(v.tint), 1), v.uv.x, mask + index + primitive);
    }
    @fragment fn nearer() -> @builtin(frag_depth, less) f32 { return 0; }`,
  subgroups: `
    enable subgroups; requires subgroup_id, linear_indexing; diagnostic(off, subgroup_uniformity);
    @group(0) @binding(0) var<storage, read_write> out: array<i32>;
    @compute @workgroup_size(8, 2) fn main(@builtin(subgroup_invocation_id) me: u32, @builtin(num_subgroups) n: u32,
        @builtin(global_invocation_index) at: u32, @builtin(workgroup_index) group: u32, @builtin(workgroup_id) id: vec3u) {
      var x = out[at + group + id.x];
      x += subgroupExclusiveAdd(x) + subgroupMin(x) + subgroupXor(x) + subgroupBroadcast(x, 3) + subgroupShuffle(x, x);
      x += subgroupShuffleUp(x, 1) + quadSwapDiagonal(x) + quadBroadcast(x, 1u) + i32(subgroupMax(me) + subgroupBallot(x > 0).y);
      if subgroupElect() || subgroupAny(me > n) { out[0] = x + i32(subgroupInclusiveMul(vec2f(2)).x); }
    }`,
  'tight uniform layouts and immediate data': `
    enable f16;
    struct Inner { x: f32 }
    struct U { a: f16, m: mat3x2f, h: mat2x3h, list: array<i32, 3>, inner: Inner, last: u32 }
    @group(0) @binding(0) var<uniform> u: U;
    @group(0) @binding(1) var<storage, read_write> out: U;
    @group(0) @binding(2) var<uniform> bare: mat2x2f;
    var<immediate> push: vec2f;
    @compute @workgroup_size(1) fn main() { out = u; out.m[u.last] = bare * push; }`,
  diagnostics: `
    diagnostic(warning, derivative_uniformity); diagnostic(off, vendor.rule,);
    @diagnostic(info, derivative_uniformity) @fragment fn main(@location(0) x: f32) {
      @diagnostic(off, derivative_uniformity) if x > 0 @diagnostic(off, derivative_uniformity) { _ = dpdx(x); }
      switch i32(x) { case 1, 2, {} case default, 3: { break; } }
    }`,
};
