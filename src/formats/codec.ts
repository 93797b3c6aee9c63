/** What a format is to the rest of Burnish. Each folder's `codec.ts` exports one. */
import type { Dialect } from '../ir/dialect.ts';
import type { Features } from '../ir/features.ts';
import type { Module } from '../ir/module.ts';
import type { Pipeline } from '../pipelines/pipeline.ts';
import type { Shader } from './detect.ts';
import type { OpenOptions, OpenResult, Optimizer } from './essl/open/index.ts';
import type { WholeOptions } from './essl/open/whole.ts';
import type { EsslWriteOptions } from './essl/writer/write.ts';
import type { ReadOptions as SpirvReadOptions, WriteOptions as SpirvWriteOptions } from './spirv/index.ts';
import type { WgslReadOptions, WgslWriteOptions } from './wgsl/index.ts';

export interface Codec<Output extends Shader = Shader> {
  /** Gives a module that has passed `checkExtents`. */
  read(input: Shader, options: ReadOptions): Module;
  /** Takes a module that has been through `legalize`. */
  write(module: Module, options: WriteOptions): Output;
  /** What every tool that takes this format has. Output uses others only if the input did. */
  readonly features: Features;
  /** Brings a module into the form that `write` takes. It runs after the optimizer. */
  readonly legalize: Pipeline;
  /** Those that it can be written from, besides the plain one. */
  readonly dialects: readonly Dialect[];
  /** For a module that cannot be read. Undefined if that cannot be done. */
  stripDebug?(input: Uint8Array): Uint8Array | undefined;
  /** For a language that people write. */
  readonly source?: Source;
  /** For a language whose text is not taken to be all there is. `optimizer` gets the parts that are known. */
  optimizeOpen?(text: string, options: OpenOptions, optimizer: Optimizer): OpenResult;
}

/** Text that goes through without becoming a module. */
export interface Source {
  /** Whether it is a piece of a shader, for other text to be joined to. */
  isPiece(text: string, file?: string): boolean;
  /** Minified, if the options say so. */
  copy(text: string, options: WriteOptions): string;
  /** Without comments and needless space. The reader need not know its syntax. */
  strip(text: string, file?: string): string;
}

/** Each format takes those that it knows. */
export interface ReadOptions extends SpirvReadOptions, WgslReadOptions, WholeOptions {}

export interface WriteOptions extends SpirvWriteOptions, WgslWriteOptions, EsslWriteOptions {
  readonly file?: string;
}
