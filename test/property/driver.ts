/** The property that a real driver judges. It shows a fault that Burnish's readers and its interpreter share. */
import { readSpirv, writeSpirv } from '../../src/formats/spirv/index.ts';
import { readWgsl } from '../../src/formats/wgsl/index.ts';
import { optimize } from '../../src/index.ts';
import { floatFormat } from '../../src/ir/bits.ts';
import { decorationNumber } from '../../src/ir/decorations.ts';
import type { Module } from '../../src/ir/module.ts';
import { partLayout, partOffset } from '../../src/verify/interpreter/layout.ts';
import { Program } from '../../src/verify/interpreter/program.ts';
import { dawnDispatch } from '../support/dawn.ts';
import { dispatch } from '../support/dispatch.ts';
import { Dice } from './dice.ts';
import { randomProgram } from './program.ts';

const WORDS = 64;
const NEGATIVE_ZERO = 2 ** 31;

/** Says how the driver and the interpreter disagree on the program of that seed, if they do. */
export async function disagreementWithDriver(seed: number): Promise<string | undefined> {
  const dice = new Dice(~seed);
  const program = randomProgram(seed, 'driver');
  const buffers = randomBuffers(program, dice);
  const bytes = writeSpirv(program);
  const { output: text } = optimize(bytes, { to: 'wgsl', passes: dice.pick(['-O', '-Os', 'dce']) });
  const computed = await dawnDispatch(
    text,
    buffers.map(({ words }) => words),
  );
  const readings = { 'the program': program, 'its SPIR-V': readSpirv(bytes), 'its WGSL': readWgsl(text) };
  for (const [name, module] of Object.entries(readings)) {
    for (const [binding, words] of dispatch(module, buffers).entries()) {
      const at = words.findIndex((word, index) => !agree(word, computed[binding][index]));
      if (at < 0) continue;
      const values = `${words[at]} by ${name}, and ${computed[binding][at]} on the driver`;
      return `Seed ${seed}: word ${at} of binding ${binding} is ${values}\n${text}\n${JSON.stringify(buffers)}`;
    }
  }
  return undefined;
}

/** A driver may give a zero either sign. */
function agree(a: number | undefined, b: number): boolean {
  return a === b || (a % NEGATIVE_ZERO === 0 && b % NEGATIVE_ZERO === 0);
}

/** In the order of their bindings. */
function randomBuffers(program: Module, dice: Dice): { set: number; binding: number; words: number[] }[] {
  const { layouts } = new Program(program);
  const bound = program.variables().filter((variable) => decorationNumber(variable, 'Binding') !== undefined);
  const buffers = bound.map((variable) => {
    const words = new Array(WORDS).fill(0);
    const fill = (layout, offset: number): void => {
      if (layout.type.kind === 'float') words[offset / 4] = floatFormat(32).encode(dice.below(17) - 8);
      if (layout.type.kind === 'int') words[offset / 4] = dice.chance(0.6) ? dice.below(9) : dice.word();
      for (let i = 0; i < layout.count; i++) fill(partLayout(layout, i), offset + partOffset(layout, i));
    };
    fill(layouts.buffer(variable.type.element), 0);
    return { set: 0, binding: decorationNumber(variable, 'Binding'), words };
  });
  return buffers.sort((a, b) => a.binding - b.binding);
}
