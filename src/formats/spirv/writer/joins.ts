import type { Instruction } from '../../../ir/instruction.ts';
import type { Join, Param } from '../../../ir/join.ts';
import * as Op from '../../../ir/ops/index.ts';
import * as Spv from '../opcodes.generated.ts';
import { type Arm, Destination } from './blocks.ts';
import type { InstructionWriter } from './instructions.ts';
import { NO_WORDS } from './section.ts';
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
    let destination = this.destinations.get(join);
    if (destination === undefined) {
      destination = new Destination();
      this.destinations.set(join, destination);
    }
    return destination;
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
    const { blocks } = this.writing;
    const destination = this.destination(join);
    blocks.start(blocks.labelOf(destination), true);
    blocks.subject = join.region?.first ?? join.owner?.next;
    for (let i = 0; i < join.params.length; i++) this.merge(join.params[i], destination);
    this.writeCasts(join);
    return destination.label;
  }

  private merge(param: Param, { incoming }: Destination): void {
    const { globals, module, signs, output } = this.writing;
    const { index, type } = param;
    const first = incoming[0]?.ids[index] ?? globals.id(module.constants.undef(type), signs.of(param));
    // An id that every predecessor has dominates the join. But SPIRV-Cross would declare it early and assign it
    // later, and HLSL can build a struct or an array only where it is declared.
    if (!incoming.some(({ ids }) => type.isAggregate || ids[index] !== first)) {
      this.values.alias(param, first);
      return;
    }
    const typeId = this.values.typeId(param);
    const code = output.code.begin(Spv.OpPhi).word(typeId).word(this.values.newId(param));
    for (let i = 0; i < incoming.length; i++) code.word(incoming[i].ids[index]).word(incoming[i].from);
    code.end();
  }

  /** Starts a loop's header after its entry. Gives the function that fills in the back edge's part of each phi. */
  landAtHeader(join: Join): () => void {
    const { blocks, output } = this.writing;
    const { code } = output;
    const { label, incoming } = this.destination(join);
    blocks.start(label, true);
    blocks.subject = join.region?.first;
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

  private idsOf({ operands, target }: Instruction): readonly number[] {
    if (operands.length === 0) return NO_WORDS;
    return operands.map((operand, index) =>
      this.instructions.operand(operand, this.writing.signs.of(target.params[index])),
    );
  }

  private writeCasts({ params }: Join): void {
    for (let i = 0; i < params.length; i++) this.values.writeCast(params[i]);
  }
}
