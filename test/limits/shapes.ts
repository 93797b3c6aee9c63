/** Short shaders that stand for a great deal. */

export const lines = (count, line, separator = '\n') =>
  Array.from({ length: count }, (_, index) => line(index)).join(separator);

/** `main` has loaded `%x`, and `%out` points to another word. */
export const ir = (globals, body, size = '1, 1, 1') => `burnish-ir 1
  struct Data @Block { array<i32, ?, stride 4> @Offset(0) }
  %data = var ssbo Data @DescriptorSet(0) @Binding(0)
  entry GLCompute "main" main @LocalSize(${size})
  ${globals}
  fn main() {
    %in = access %data, 0, 0
    %out = access %data, 0, 1
    %x = load %in
    ${body}
    return
  }`;

export const wgsl = (globals, body) => `
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  ${globals}
  @compute @workgroup_size(1) fn main() { let x = data[0]; ${body} }`;

/** Each function calls the one before it twice. */
export const callTree = (levels, leaf) =>
  ir(
    `fn f0(%a: i32) -> i32 {\n${leaf}\n}
    ${lines(levels, (i) => `fn f${i + 1}(%a: i32) -> i32 {\n%b = call f${i}(%a)\n%c = call f${i}(%b)\nreturn %c\n}`)}`,
    `%y = call f${levels}(%x)\nstore %out, %y`,
  );

export const nestedIfs = (depth) =>
  ir('', `${lines(depth, (i) => `%c${i} = ine ${i}, %x\nif %c${i} {\nstore %out, ${i}`)}\n${'}\n'.repeat(depth)}`);
