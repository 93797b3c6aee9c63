/** A function over one variable of each kind of memory, with pointers to their parts ready. */
export function shader(code: string, result = '0.0'): string {
  return `
    struct Data @Block { v: f32x2 @Offset(0), items: array<f32, 8, stride 4> @Offset(8), n: i32 @Offset(40) }
    %data = var ssbo Data @DescriptorSet(0) @Binding(0)
    %other = var ssbo Data @DescriptorSet(0) @Binding(1)
    %apart = var ssbo Data @DescriptorSet(0) @Binding(2) @Restrict
    %coherent = var ssbo Data @DescriptorSet(0) @Binding(3) @Coherent
    %shared = var shared f32
    %private = var private f32 = 0.0
    fn g() {
      store %private, 5.0
      return
    }
    fn f(%c: bool, %n: i32, %a: f32, %b: f32, %pair: f32x2) -> f32 {
      %i = iand %n, 3
      %p = access %data, 1, 0
      %q = access %data, 1, 1
      %any = access %data, 1, %i
      %v = access %data, 0
      %v0 = access %data, 0, 0
      %v1 = access %data, 0, 1
      ${code}
      return ${result}
    }`;
}

export const BARRIER = 'control_barrier 2, 2, 264';
export const once = (code: string): string => `loop {\n ${code}\n break } continuing { repeat }`;
