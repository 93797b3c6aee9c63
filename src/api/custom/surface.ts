/** All that a custom pass can see and do. Ops and types are strings, spelled as in IR text. */

/** One lane of a constant. An integer reads as unsigned, and as a bigint at 64 bits. */
export type Lane = boolean | number | bigint;

/** An instruction, a variable, a param or a constant. Compare values with `===`. */
export interface Value {
  /** Such as `fmul`, `load`, `var`, `param` or `constant`. What must be left as it is reads as `opaque`. */
  readonly op: string;
  /** Such as `f32x4`, `ptr<in, f32>` or `void`. */
  readonly type: string;
  /** Its name in the source. */
  readonly name: string | undefined;
  readonly operands: readonly Value[];
  /** The numbers that IR text puts in angle brackets, such as the lanes of a `shuffle`. */
  readonly literals: readonly number[];
  /** Of a constant scalar or vector. */
  readonly lanes: readonly Lane[] | undefined;
  /** Its floats must keep every bit: the shader or the float mode says so, or the shader looks for NaN in them. */
  readonly isExact: boolean;
  /** Whether exactly one operand in the shader is this value. Never true of a constant. */
  readonly hasOneUse: boolean;
  /** The arguments of a decoration, by its name in SPIR-V, such as `Location` or `BuiltIn`. */
  decoration(name: string): readonly (number | string | Value)[] | undefined;
}

/** One shader, for one run of a pass. */
export interface Editor {
  /** Those of all functions, in order, and each `if`, `switch` or `loop` before those that it holds. */
  instructions(): Value[];
  /** A scalar or vector, rounded or wrapped to the type. One lane stands for all. */
  constant(type: string, ...lanes: Lane[]): Value;
  /** A new instruction, with the precision and the source line of `next`. `type` is needed only where IR text needs it. */
  insertBefore(
    next: Value,
    op: string,
    operands: readonly Value[],
    details?: { readonly type?: string; readonly literals?: readonly number[] },
  ): Value;
  /** Inserts a twin before the instruction. To change a result, compute on the twin's and `replace` the original. */
  duplicate(instruction: Value): Value;
  setOperand(instruction: Value, index: number, operand: Value): void;
  /** Removes the instruction, and gives its uses to the replacement. */
  replace(instruction: Value, replacement: Value): void;
  /** Removes an instruction that nothing uses. */
  remove(instruction: Value): void;
}
