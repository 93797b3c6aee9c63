/** Random shaders that are valid but for their uniformity and their aliased pointers. */
import fc from 'fast-check';

const GLOBALS = `enable subgroups;
  struct Ids { @builtin(workgroup_id) group: vec3u, @builtin(subgroup_size) size: u32 }
  alias Place = ptr<function, u32>;
  @group(0) @binding(0) var<uniform> u: u32;
  @group(0) @binding(1) var<storage, read_write> w: array<u32>;
  @group(0) @binding(2) var image: texture_storage_2d<r32uint, read_write>;
  @group(0) @binding(3) var fixed: texture_2d<u32>;
  var<private> own: u32;`;

class Writer {
  private readonly numbers: Iterator<number>;
  private readonly isCompute: boolean;
  private callees = 0;
  private names = 0;

  constructor(seed: number) {
    this.numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 600 }).values();
    this.isCompute = this.below(3) > 0;
  }

  shader() {
    const directive = this.below(8) === 0 ? `${this.filter().slice(1)};` : '';
    const helpers = [0, 1].map((index) => {
      const text = `${this.maybeFilter()} fn f${index}(x: u32, p: Place, g: ptr<private, u32>) -> u32 { ${this.body()} return ${this.value(1)}; }`;
      this.callees++;
      return text;
    });
    const head = this.isCompute
      ? '@compute @workgroup_size(8) fn main(ids: Ids, @builtin(subgroup_id) sub: u32, @builtin(local_invocation_index) me: u32)'
      : '@fragment fn main(@builtin(sample_index) me: u32)';
    const x = this.pick(this.isCompute ? ['ids.group.x', 'ids.size', 'u', 'sub', 'me'] : ['u', 'u', 'me']);
    const start = `let x = ${x}; var c = 0u; let p = &c; let g = &own;`;
    const memory = 'var<workgroup> tile: array<u32, 2>; var<private> other: u32;';
    return [directive, GLOBALS, memory, ...helpers, `${head} { ${start} ${this.body()} ${this.demand()} }`].join('\n');
  }

  private below(count: number) {
    return (this.numbers.next().value ?? 0) % count;
  }

  private pick(choices: (string | (() => string))[]): string {
    const choice = choices[this.below(choices.length)];
    return typeof choice === 'string' ? choice : choice();
  }

  private filter() {
    return `@diagnostic(${this.pick(['off', 'warning', 'error'])}, ${this.pick(['derivative', 'subgroup'])}_uniformity)`;
  }

  private maybeFilter() {
    return this.below(10) === 0 ? this.filter() : '';
  }

  private body() {
    return `var a = 0u; var b = u; var v = vec2u(); var t = array(1u, 2u); let q = &t[b]; ${this.statements(2, [this.callees < 2 ? 'return a;' : 'return;'])}`;
  }

  private value(depth: number): string {
    const leaf = () => this.pick(['a', 'a', 'b', 'b', 'x', 'u', '*p', 'v.x', 't[a]', '*q', 'arrayLength(&w)']);
    const inner = () => this.value(depth - 1);
    if (depth === 0) return leaf();
    return this.pick([
      leaf,
      leaf,
      leaf,
      () => `(${inner()} + ${inner()})`,
      () => `u32(${inner()} > 0 && ${this.value(this.below(2))} > 0)`,
      () =>
        this.below(3) > 0
          ? leaf()
          : this.pick(['w[0]', 'own', '*g', 'textureLoad(image, v).x', 'textureLoad(fixed, v, 0).x']),
      () => (this.below(12) > 0 ? leaf() : this.convergent()),
      () => (this.callees === 0 ? leaf() : this.call()),
    ]);
  }

  private call() {
    const place = this.pick(['&a', '&b', 'p', 'q', '&t[a]']);
    return `f${this.below(this.callees)}(${this.value(0)}, ${place}, ${this.pick(['&other', '&other', '&other', '&other', 'g', '&own'])})`;
  }

  private convergent() {
    const value = this.value(0);
    const ofStage = this.isCompute ? `workgroupUniformLoad(&tile[${value}])` : `u32(dpdx(f32(${value})))`;
    return this.pick([ofStage, `subgroupAdd(${value})`, `subgroupShuffleUp(1u, ${value})`]);
  }

  private demand() {
    const statement = this.isCompute && this.below(2) === 0 ? 'workgroupBarrier();' : `_ = ${this.convergent()};`;
    return `${this.maybeFilter()} if ${this.value(0)} > 0 { ${statement} }`;
  }

  private update() {
    const value = this.value(1);
    return this.pick([
      () =>
        `${this.pick(['a', 'a', 'b', 'b', '*p', '*p', 'v.x', 't[b]', '*q'])} ${this.pick(['=', '=', '+='])} ${value}`,
      () => `${this.pick(['a', 'b', '*p'])} = ${value}`,
      () =>
        this.pick([`${this.pick(['v', 'v.yx'])} = vec2(${value})`, `${this.pick(['own', '*g', 'w[0]'])} = ${value}`]),
    ]);
  }

  private statements(depth: number, jumps: string[]) {
    return Array.from({ length: 1 + this.below(3) }, () => this.statement(depth, jumps)).join(' ');
  }

  private statement(depth: number, jumps: string[]): string {
    const simple = () => `${this.update()};`;
    const test = () => `${this.value(1)} > 0`;
    const jump = () => `if ${test()} { ${this.pick(['', simple])} ${this.pick(jumps)} }`;
    if (depth === 0) return this.pick([simple, simple, simple, jump, () => (this.below(8) ? simple() : this.demand())]);
    const block = (...more: string[]) => {
      const end = this.below(8) === 0 ? this.pick([...jumps, ...more]) : '';
      return `${this.maybeFilter()} { ${this.statements(depth - 1, [...jumps, ...more])} ${end} }`;
    };
    const loop = () => block('break;', 'continue;');
    const local = `n${this.names++}`;
    return this.pick([
      simple,
      simple,
      jump,
      () => `if ${test()} ${block()} ${this.pick(['', () => `else ${block()}`])}`,
      () => `switch ${this.value(1)} { case 1 ${block('break;')} default ${block('break;')} }`,
      () => `for (var ${local} = 0u; ${local} < ${this.value(0)}; ${this.update()}) ${loop()}`,
      () => `while ${test()} ${loop()}`,
      () =>
        `loop { var ${local} = ${this.value(0)}; if ${test()} { break; } ${loop()} continuing { ${simple()} break if ${local} > a; } }`,
    ]);
  }
}

export const randomFlow = (seed: number) => new Writer(seed).shader();
