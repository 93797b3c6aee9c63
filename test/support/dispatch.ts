/** Runs a compute shader on buffers that the caller gives, as a driver would. */
import type { Bits } from '../../src/ir/bits.ts';
import { BurnishError } from '../../src/ir/error.ts';
import type { Module } from '../../src/ir/module.ts';
import { I32, type Type } from '../../src/ir/types.ts';
import { Inputs } from '../../src/verify/inputs/inputs.ts';
import { describeByte } from '../../src/verify/interpreter/buffer.ts';
import { cooperationOf, Program } from '../../src/verify/interpreter/program.ts';
import { Run } from '../../src/verify/interpreter/run.ts';
import { bindingName } from '../../src/verify/interpreter/storage.ts';

interface BufferContents {
  readonly set: number;
  readonly binding: number;
  readonly words: ArrayLike<number>;
}

interface DispatchOptions {
  /** The name of the entry point, if not the first. */
  readonly entry?: string;
  /** Bits by `SpecId`. */
  readonly specialization?: Readonly<Record<number, Bits>>;
}

const STEP_LIMIT = 100_000_000;

/** Runs one workgroup. Gives the words of each buffer afterwards, with `undefined` where the shader left no defined value. */
export function dispatch(
  module: Module,
  buffers: readonly BufferContents[],
  options: DispatchOptions = {},
): (number | undefined)[][] {
  const entry = module.entryPoints.find(({ name }) => name === (options.entry ?? name));
  if (entry === undefined) throw new BurnishError(`there is no entry point ${options.entry ?? 'to run'}`);
  const program = new Program(module);
  const cooperation = { ...cooperationOf([program]), workgroups: true };
  const run = new Run({ program, func: entry.func, entry, cooperation }, new GivenInputs(buffers, options), STEP_LIMIT);
  if (run.abandoned !== undefined) throw new BurnishError(`the shader ${run.abandoned}`);
  return buffers.map(({ set, binding, words }) => {
    const memory = run.storage.buffer(bindingName(set, binding));
    return Array.from(words, (_, index) => memory.read(4 * index, I32) as number | undefined);
  });
}

/** Whatever is not given is zero. */
class GivenInputs extends Inputs {
  private readonly given: DispatchOptions['specialization'];
  private readonly bufferSizes = new Map<number, number>();

  constructor(buffers: readonly BufferContents[], { specialization }: DispatchOptions) {
    super({
      seed: 0,
      profile: { ints: [() => 0], floats: [() => 0] },
      vocabulary: { ints: [], floats: [], castsIntsToFloats: false, bufferLengths: new Set() },
      pins: new Map(),
      specializes: false,
      aliases: false,
      isSmooth: false,
    });
    this.given = specialization;
    for (const { set, binding, words } of buffers) {
      const source = this.source(bindingName(set, binding), describeByte);
      for (let index = 0; index < words.length; index++) source.keep(4 * index, I32, words[index] >>> 0);
      this.bufferSizes.set(source.key, 4 * words.length);
    }
  }

  override hash(): number {
    return 0;
  }

  override specialization(id: number, _: Type, initial: Bits): Bits {
    return this.given?.[id] ?? initial;
  }

  override arrayLength(buffer: number, offset: number, stride: number): number {
    return Math.max(Math.floor(((this.bufferSizes.get(buffer) ?? 0) - offset) / stride), 0);
  }
}
