import type { Instruction } from '../../../ir/instruction.ts';
import type { Join } from '../../../ir/join.ts';
import * as Op from '../../../ir/ops/index.ts';
import * as Spv from '../opcodes.generated.ts';
import { type Arm, Destination } from './blocks.ts';
import type { InstructionWriter } from './instructions.ts';
import type { ValueIds, Writing } from './values.ts';

/** Writes jumps as branches, and joins as blocks that start with phis. */
export class JoinWriter {
  private readonly writing: Writing;
  private readonly values: ValueIds;
  private readonly instructions: InstructionWriter;
  private readonly destinations = new Map<Join, Destination>();

  constructor(writing: Writing, values: ValueIds, instructions: InstructionWriter) {
    this.writing = writing;
    this.values = values;
    this.instructions = instructions;
  }

  destination(join: Join): Destination {
    if (!this.destinations.has(join)) this.destinations.set(join, new Destination());
    return this.destinations.get(join) as Destination;
  }

  jump(jump: Instruction): void {
    this.writing.blocks.branch(this.destination(jump.target), this.idsOf(jump));
  }

  /** Has a switch go straight to a case that is also fallen into. */
  enterCase(join: Join, { fork, sites }: Arm): void {
    const enter = join.jumps.find(({ op }) => op === Op.Enter) as Instruction;
    const destination = this.destination(join);
    for (const site of sites) this.writing.output.code.patch(site, this.writing.blocks.labelOf(destination));
    if (sites.length > 0) destination.incoming.push({ from: fork.from, ids: this.idsOf(enter) });
  }

  /** For the only jump to a join, when control simply flows on: the params are its operands. */
  bind(jump: Instruction): void {
    const ids = this.idsOf(jump);
    for (const param of jump.target.params) this.values.alias(param, ids[param.index]);
    this.writeCasts(jump.target);
  }

  /** Starts the join's block, once every jump to it is written, and gives its label. */
  land(join: Join): number {
    const { blocks, globals, module, signs, output } = this.writing;
    const destination = this.destination(join);
    const { incoming } = destination;
    blocks.start(blocks.labelOf(destination), true);
    for (const param of join.params) {
      const first = incoming[0]?.ids[param.index] ?? globals.id(module.constants.undef(param.type), signs.of(param));
      // An id that every predecessor has dominates the join. But SPIRV-Cross would declare it early and assign it
      // later, and HLSL can build a struct or an array only where it is declared.
      const needsPhi = incoming.some(({ ids }) => param.type.isAggregate || ids[param.index] !== first);
      if (!needsPhi) this.values.alias(param, first);
      else {
        const typeId = this.values.typeId(param);
        output.code.begin(Spv.OpPhi).word(typeId).word(this.values.newId(param));
        for (const { from, ids } of incoming) output.code.word(ids[param.index]).word(from);
        output.code.end();
      }
    }
    this.writeCasts(join);
    return destination.label;
  }

  /** Starts a loop's header after its entry. Gives the function that fills in the back edge's part of each phi. */
  landAtHeader(join: Join): () => void {
    const { blocks, output } = this.writing;
    const { code } = output;
    const { label, incoming } = this.destination(join);
    blocks.start(label, true);
    const sites = join.params.map((param) => {
      code.add(Spv.OpPhi, [
        this.values.typeId(param),
        this.values.newId(param),
        incoming[0].ids[param.index],
        incoming[0].from,
        0,
        0,
      ]);
      return code.length - 2;
    });
    this.writeCasts(join);
    return () => {
      for (const [index, site] of sites.entries()) {
        code.patch(site, incoming[1].ids[index]);
        code.patch(site + 1, incoming[1].from);
      }
    };
  }

  private idsOf({ operands, target }: Instruction): number[] {
    return operands.map((operand, index) =>
      this.instructions.operand(operand, this.writing.signs.of(target.params[index])),
    );
  }

  private writeCasts(join: Join): void {
    for (const param of join.params) this.values.writeCast(param);
  }
}
