// A pass of one's own. After `npm install`, run it with `node examples/custom-pass.js`.
import { optimize } from 'burnish';
import { definePass } from 'burnish/ir';

// Schlick's Fresnel term has a fifth power. `-O` leaves it, since three products are more instructions.
const expandFifthPowers = definePass('expand-fifth-powers', (editor) => {
  for (const inst of editor.instructions()) {
    if (inst.op !== 'pow' || inst.isExact) continue;
    const [base, exponent] = inst.operands;
    if (!exponent.lanes?.every((lane) => lane === 5)) continue;
    const square = editor.insertBefore(inst, 'fmul', [base, base]);
    const fourth = editor.insertBefore(inst, 'fmul', [square, square]);
    editor.replace(inst, editor.insertBefore(inst, 'fmul', [fourth, base]));
  }
});

const shader = `
  @fragment fn main(@location(0) cosine: f32) -> @location(0) f32 {
    return 0.04 + 0.96 * pow(1 - saturate(cosine), 5);
  }`;

const { output, verdict } = optimize(shader, {
  passes: '-O,expand-fifth-powers',
  customPasses: [expandFifthPowers],
  verify: true,
});
console.log(`${output}// ${verdict?.kind}`);
