import { FREE, hasSign, signOfType, UNSIGNED } from '../../../../analysis/signs.ts';
import { isConstant } from '../../../../ir/constants.ts';
import { type DebugInfo, Description, type DescriptionOperand, type Frame } from '../../../../ir/debug/info.ts';
import { type Instruction, isInstruction } from '../../../../ir/instruction.ts';
import * as Op from '../../../../ir/ops/index.ts';
import { Type, VOID } from '../../../../ir/types.ts';
import { Flag, type Value } from '../../../../ir/value.ts';
import { Debug, GlobalOperand } from '../../debug-set.ts';
import * as Spv from '../../opcodes.generated.ts';
import type { Section } from '../section.ts';
import type { Writing } from '../values.ts';

/** Declares the descriptions of the source, and writes single instructions of their set. */
export class DescriptionWriter {
  private readonly writing: Writing;
  private readonly info: DebugInfo;
  private readonly setId: number;
  private readonly voidId: number;
  private readonly ids = new Map<Description | Uint32Array, number>();
  private readonly callIds = new Map<Frame, number>();
  private readonly numberIds = new Map<number, number>();
  /** Of the instructions that have no operands, by their number. */
  private readonly bareIds = new Map<number, number>();

  constructor(writing: Writing, info: DebugInfo) {
    this.writing = writing;
    this.info = info;
    this.setId = writing.output.importId(info.descriptions[0].set);
    this.voidId = writing.globals.types.id(VOID);
  }

  /** Whether a global's description names memory that still holds all that the source put there. */
  hasHome(global: Description): boolean {
    const operand = global.operands[GlobalOperand.Variable];
    const home = operand !== undefined && 'value' in operand ? this.surviving(operand.value) : undefined;
    return home !== undefined && !home.has(Flag.LostWrites);
  }

  /** `localized` are the globals whose values the code states, which only a local variable's can be. */
  declareAll(localized: ReadonlySet<Description>): void {
    const { output } = this.writing;
    const declared = new Set<Description>();
    for (const description of this.info.descriptions) {
      let { instruction, operands } = description;
      if (instruction === Debug.GlobalVariable && localized.has(description)) {
        instruction = Debug.LocalVariable;
        operands = operands.filter((_, index) => index < GlobalOperand.LinkageName || index === GlobalOperand.Flags);
      }
      const words = operands.map((operand) => this.operandId(operand, instruction));
      const looksAhead = operands.some((operand) => operand instanceof Description && !declared.has(operand));
      if (looksAhead) output.mentioned.add('OpExtInstWithForwardRefsKHR');
      const opcode = looksAhead ? Spv.OpExtInstWithForwardRefsKHR : Spv.OpExtInst;
      const head = [output.importId(description.set), instruction];
      output.declarations.define(opcode, this.voidId, this.id(description), head, words);
      declared.add(description);
    }
  }

  write(section: Section, instruction: number, operands: readonly number[]): number {
    const id = this.writing.output.newId();
    section.define(Spv.OpExtInst, this.voidId, id, [this.setId, instruction], operands);
    return id;
  }

  id(description: Description): number {
    let id = this.ids.get(description);
    if (id === undefined) {
      id = this.writing.output.newId();
      this.ids.set(description, id);
    }
    return id;
  }

  numberId(number: number): number {
    let id = this.numberIds.get(number);
    if (id === undefined) {
      id = this.writing.globals.id(this.writing.module.constants.i32(number), UNSIGNED);
      this.numberIds.set(number, id);
    }
    return id;
  }

  bareId(instruction: number): number {
    const id = this.bareIds.get(instruction) ?? this.write(this.writing.output.declarations, instruction, []);
    this.bareIds.set(instruction, id);
    return id;
  }

  /** That of a `DebugInlinedAt`, as a list, which is empty if the source did not call the frame. */
  callId(innermost: Frame): number[] {
    const { callIds } = this;
    const unseen: Frame[] = [];
    let frame = innermost;
    for (; frame.caller?.scope !== undefined && !callIds.has(frame); frame = frame.caller.frame) unseen.push(frame);
    let id = callIds.get(frame);
    for (const inner of unseen.reverse()) {
      const operands = [this.numberId(inner.line), this.id(inner.caller?.scope as Description)];
      id = this.write(this.writing.output.declarations, Debug.InlinedAt, id ? [...operands, id] : operands);
      callIds.set(inner, id);
    }
    return id === undefined ? [] : [id];
  }

  private operandId(operand: DescriptionOperand, instruction: number): number {
    const { globals } = this.writing;
    if (operand instanceof Description) return this.id(operand);
    if (operand instanceof Uint32Array) return this.textId(operand);
    if (operand instanceof Type) return globals.types.id(operand);
    const value = this.surviving(operand.value);
    const isVariable = instruction === Debug.GlobalVariable;
    if (value === undefined) return isVariable ? this.bareId(Debug.InfoNone) : this.numberId(0);
    if (isVariable && value.op === Op.Variable && value.has(Flag.LostWrites) && value.type.mode === 'private')
      return this.bareId(Debug.InfoNone);
    return globals.id(value, isConstant(value) && hasSign(value) ? signOfType(operand.type.scalar) : FREE);
  }

  private surviving(original: Value): Value | undefined {
    const value = isConstant(original) ? original : this.info.globals.get(original)?.get();
    if (value === undefined || isConstant(value)) return value;
    return isInstruction(value) && (value as Instruction).region === this.writing.module.globals ? value : undefined;
  }

  private textId(words: Uint32Array): number {
    const { output } = this.writing;
    let id = this.ids.get(words);
    if (id === undefined) {
      id = output.newId();
      this.ids.set(words, id);
      output.strings.begin(Spv.OpString).word(id).copy(words).end();
    }
    return id;
  }
}
