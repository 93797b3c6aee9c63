/** Every limit past which Burnish refuses a shader, or stops growing it. docs/cli.md lists them. */
import { BurnishError } from './error.ts';

const MIB = 2 ** 20;

/** SPIR-V's universal limits. */
export const MAX_ID_BOUND = 0x3fffff;
export const MAX_NESTING = 1023;
export const MAX_INSTRUCTION_WORDS = 0xffff;

/** Room for the id bound, at four words an instruction. */
export const MAX_SHADER_BYTES = 64 * MIB;
/** WGSL, and GLSL with its includes: a byte of source can stand for more than one of SPIR-V. */
export const MAX_SOURCE_BYTES = 16 * MIB;
export const MAX_RUN_BYTES = 256 * MIB;
export const MAX_RUN_METRICS = 1024;
/** A comparison has a place for every metric of every shader, whether the run gives it or not. */
export const MAX_RUN_CELLS = 2 ** 25;

/** SPIR-V allows 255 levels of structs, and each may add an array and a pointer. */
export const MAX_TYPE_NESTING = 3 * 255;
/** With those of the structs that it holds, which can double at every level. SPIR-V allows one struct 16,383. */
export const MAX_NESTED_MEMBERS = 2 ** 16;
/** In a constant, or in what is loaded, stored or copied at once. A variable may be larger. */
export const MAX_VALUE_SCALARS = 2 ** 20;
/** In one input or output. A mesh shader's have the most. */
export const MAX_INTERFACE_SCALARS = 2 ** 17;

/** In IR text, definitions that each name one further down. */
export const MAX_FORWARD_REFERENCES = 400;

/** The specification asks for 127 levels of braces. An `else if` counts as one more. */
export const MAX_WGSL_STATEMENT_NESTING = 512;
/** Each operator of a chain such as `a + b + c` counts as a level. */
export const MAX_WGSL_EXPRESSION_NESTING = 512;
export const MAX_WGSL_TYPE_NESTING = 255;
export const MAX_WGSL_MEMBERS = 16383;
export const MAX_WGSL_PARAMS = 255;
export const MAX_WGSL_TYPE_BYTES = 2 ** 32 - 1;
/** Constants that repeat each other can double at every step. */
export const MAX_WGSL_CONSTANT_BYTES = 4 * MAX_VALUE_SCALARS;
/** That overrides index outside functions, in all. */
export const MAX_WGSL_SELECTED_BYTES = 2 ** 18;

/** Parentheses, and macros in the arguments of macros. */
export const MAX_ESSL_NESTING = 400;
/** Browsers' own limit on nested statements and expressions together, and on nested calls. */
export const MAX_ESSL_DEPTH = 256;
/** Browsers' own, too: for one variable, and for the parameters of one function. */
export const MAX_ESSL_PRIVATE_BYTES = 2 ** 16;
export const MAX_ESSL_UNIFORM_BYTES = 2 ** 31;
export const MAX_ESSL_PARAMS = 255;

export const MAX_INCLUDE_NESTING = 200;
/** Files without guards that each include the next one twice grow exponentially. */
export const MAX_INCLUDES = 10_000;
/** Those under an `#if` that holds. Each takes a run of glslang. */
export const MAX_CONDITIONAL_INCLUDES = 256;
/** Of all the small shaders that are cut out of one open text, each with the helpers that it calls. The rest is not optimized. */
export const MAX_EXCERPT_BYTES = 4 * MIB;
/** The tokens that macros add to a GLSL shader. */
export const MAX_MACRO_GROWTH = 2 ** 22;

/** The instructions that inlining every call may add, counting the calls that it passes through. */
export const MAX_INLINE_GROWTH = 1_000_000;
/** No loop is unrolled to make a function larger than this many instructions, or than its share of the module's. */
export const MAX_UNROLLED_FUNCTION = 250_000;
export const MAX_UNROLLED_MODULE = 2_000_000;
/** Passes keep constructs within this depth, a little under `MAX_NESTING`. */
export const MAX_GROWN_NESTING = 1000;
/** The scalars of the aggregates that one lowering takes apart. */
export const MAX_SPLIT_SCALARS = 2 ** 18;
/** Text spells out a constant at each use. These are the scalars of all the arrays and structs so written. */
export const MAX_SPELLED_SCALARS = 2 ** 22;

export function checkSize(what: string, bytes: number, limit: number, file?: string): void {
  if (bytes > limit) throw new BurnishError(`${what} is larger than the limit of ${limit / MIB} MiB`, undefined, file);
}

/** Work that is counted before it is done. */
export class Budget {
  private readonly limit: number;
  private readonly excess: string;
  private spent = 0;

  /** `excess` goes before "than the limit of". */
  constructor(limit: number, excess: string) {
    this.limit = limit;
    this.excess = excess;
  }

  spend(amount: number): void {
    this.spent += amount;
    if (this.spent > this.limit) throw new BurnishError(`${this.excess} than the limit of ${this.limit}`);
  }
}
