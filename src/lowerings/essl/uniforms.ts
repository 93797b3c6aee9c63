/** Loose uniforms become the members of one block. Each sampler, and each element of an array of blocks, becomes a variable. */
import { addCase, Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import { decoration, decorationNumber, hasDecoration } from '../../ir/decorations.ts';
import { SplitBudget } from '../../ir/extent.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { accessesOf, stepsOf } from '../../ir/pointers.ts';
import { BOOL, isMergeable, type Member, type Mode, member, structOf, type Type } from '../../ir/types.ts';
import { Flag, type Value } from '../../ir/value.ts';
import { removeWithPaths } from '../../passes/variables/variables.ts';
import { expandCopy } from '../../simplify/memory-rewrites.ts';
import type { Placement } from './placement.ts';
import { holdsData, Std140 } from './std140.ts';

/** A sampler or a block, with the way to it from the variable that held it. */
interface Resource {
  readonly path: readonly number[];
  readonly variable: Instruction;
}

export function lowerUniforms(module: Module, placement: Placement): void {
  new UniformLowering(module, placement).run();
}

class UniformLowering {
  private readonly builder: Builder;
  private readonly placement: Placement;
  private readonly stage: string;
  private readonly layouts = new Std140();
  private readonly budget = new SplitBudget();

  constructor(module: Module, placement: Placement) {
    this.builder = new Builder(module);
    this.placement = placement;
    this.stage = module.entryPoints[0].stage;
  }

  run(): void {
    const { builder } = this;
    const uniforms = builder.module.variables().filter(({ type }) => type.mode === 'handle' || type.mode === 'ubo');
    const loose = this.gather(uniforms.filter(({ type }) => type.mode === 'handle' && holdsData(type.element)));
    const resources = uniforms.map((uniform) => this.split(uniform, uniform.type.element, uniform.name, []));
    for (const [index, uniform] of uniforms.entries()) {
      for (const copy of accessesOf(uniform) ?? []) if (copy.op === Op.Copy) expandCopy(builder, copy);
      const { mode, element } = uniform.type;
      for (const load of accessesOf(uniform)?.filter(({ op }) => op === Op.Load) ?? []) {
        const steps = stepsOf(load.operands[0]);
        if (load.type.isHandle) this.pickSampler(load, steps, resources[index]);
        else if (mode === 'handle') this.redirect(load, loose(uniform), element, steps);
        else if (element.kind !== 'array') this.redirect(load, [resources[index][0].variable], element, steps);
        else
          this.redirect(
            load,
            [resources[index][constantIndex(steps[0]) as number].variable],
            element.element,
            steps.slice(1),
          );
      }
      removeWithPaths(uniform);
    }
  }

  /** Gives the way to each uniform in the new block. */
  private gather(uniforms: readonly Instruction[]): (uniform: Instruction) => Value[] {
    const { builder, placement, stage } = this;
    const members = uniforms.map(({ type, name }) =>
      this.layouts.member(member(type.element, name), false, ({ size, alignment }) =>
        placement.place(`bytes of ${stage}`, name, size, alignment),
      ),
    );
    const offsetOf = (field: Member): number => decorationNumber(field, 'Offset') as number;
    members.sort((a, b) => offsetOf(a) - offsetOf(b));
    const block = this.declare('ubo', structOf(members, 'Uniforms', [decoration('Block')]), 'uniforms', '');
    if (members.length === 0) block.remove();
    const indices = new Map(members.map(({ name }, index) => [name, index]));
    return ({ name }) => [block, builder.constants.i32(indices.get(name) as number)];
  }

  private declare(mode: Mode, type: Type, name: string | undefined, key: string): Instruction {
    const { builder, stage } = this;
    const variable = builder.atEnd(builder.module.globals).variable(mode, type, name);
    const binding = this.placement.place(`bindings of ${stage}`, key, 1);
    variable.decorations = [decoration('DescriptorSet', stage === 'Vertex' ? 0 : 1), decoration('Binding', binding)];
    builder.module.entryPoints[0].interface.push(variable);
    return variable;
  }

  private split(uniform: Instruction, type: Type, name: string | undefined, path: readonly number[]): Resource[] {
    if (hasDecoration(type, 'Block'))
      return [{ path, variable: this.declare('ubo', this.layouts.of(type).type, name, `${type.name} ${path}`) }];
    if (type.isHandle) {
      const variable = this.declare('handle', type, name, `${uniform.name} ${path}`);
      variable.flags = uniform.flags & Flag.Relaxed;
      return [{ path, variable }];
    }
    if (uniform.type.mode === 'handle' && isMergeable(type)) return [];
    this.budget.spend(type.count);
    return Array.from({ length: type.count }, (_, index) =>
      this.split(uniform, type.part(index), name && `${name}_${type.members[index]?.name ?? index}`, [...path, index]),
    ).flat();
  }

  /** `steps` go into a `type` whose data now lie at `start`. */
  private redirect(load: Instruction, [root, ...start]: readonly Value[], type: Type, steps: readonly Value[]): void {
    const { builder } = this;
    let part = type;
    for (const step of steps) {
      const index = constantIndex(step) ?? 0;
      const before = part.members.slice(0, index).filter((field) => holdsData(field.type));
      start.push(part.kind === 'struct' ? builder.constants.i32(before.length) : step);
      part = part.part(index);
    }
    this.budget.split(part);
    load.replaceWith(this.read(builder.replacing(load).access(root, start), part));
  }

  private read(pointer: Value, type: Type): Value {
    const { builder } = this;
    const { constants } = builder;
    if (!type.isAggregate) {
      const stored = builder.load(pointer);
      return type.scalar === BOOL ? builder.emit(Op.INe, [stored, constants.zero(stored.type)]) : stored;
    }
    const part = (index: number): Value => this.read(builder.access(pointer, [constants.i32(index)]), type.part(index));
    return builder.construct(
      type,
      Array.from({ length: type.count }, (_, index) => part(index)),
    );
  }

  /** Version 100 may choose a sampler by a loop's index. Each lookup then stands in a case for each candidate. */
  private pickSampler(load: Instruction, steps: readonly Value[], samplers: readonly Resource[]): void {
    const { builder } = this;
    const { constants } = builder;
    const alike = samplers.filter(
      ({ path, variable }) => path.length === steps.length && variable.type.element === load.type,
    );
    const candidates = alike.filter(({ path }) => path.every((part, i) => (constantIndex(steps[i]) ?? part) === part));
    if (candidates.length <= 1) {
      // An index out of range may reach any.
      load.setOperand(0, (candidates[0] ?? alike[0]).variable);
      return;
    }
    for (const user of load.users().flatMap((direct) => (direct.op === Op.ImageOf ? direct.users() : direct))) {
      builder.replacing(user);
      const { path: last } = candidates[candidates.length - 1];
      const number = (path: readonly number[]): number => path.reduce((sum, part, i) => sum * (last[i] + 1) + part, 0);
      const selector = steps.reduce((sum, step, i) =>
        builder.emit(Op.IAdd, [builder.emit(Op.IMul, [sum, constants.i32(last[i] + 1)]), step]),
      );
      const choice = builder.switch(selector);
      for (const [index, { path, variable }] of candidates.entries()) {
        builder.atEnd(addCase(choice, index === 0 ? [] : [number(path)], index === 0));
        const sampler = builder.load(variable);
        const handle = user.operands[0] === load ? sampler : builder.emit(Op.ImageOf, [sampler]);
        builder.jump(choice.target, [builder.emitAs(user.type, user.op, user.operands.with(0, handle), user.literals)]);
      }
      user.replaceWith(choice.target.addParam(user.type));
    }
  }
}
