/** Checks, in one linear walk, every invariant that passes and writers rely on. */
import { wrap } from './bits.ts';
import { jumpTo } from './builder.ts';
import type { Decorated } from './decorations.ts';
import type { Instruction } from './instruction.ts';
import type { Join } from './join.ts';
import type { Func, Module } from './module.ts';
import * as Op from './ops/index.ts';
import type { OpInfo } from './ops/op.ts';
import type { Region } from './region.ts';
import { typesNamedBy, valuesNamedBy } from './type-references.ts';
import { isMergeable, type Type, VOID } from './types.ts';
import { faultIn, hasVariablePointers } from './validate-instruction.ts';
import type { Value } from './value.ts';
import { calleesFirst, calleesOf, joinsOf, walk } from './walk.ts';

/** A broken invariant: a bug in whatever made or last changed the module. */
export class InvalidIrError extends Error {
  override readonly name = 'InvalidIrError';
  /** What is wrong, without where. */
  readonly reason: string;
  readonly func: Func | undefined;
  readonly instruction: Instruction | undefined;

  constructor(reason: string, where: string, func: Func | undefined, instruction: Instruction | undefined) {
    super(`${where}: ${reason}`);
    this.reason = reason;
    this.func = func;
    this.instruction = instruction;
  }
}

/** Throws an `InvalidIrError` at the first fault. */
export function validate(module: Module): void {
  new Validator(module).run();
}

/** The constructs that a terminator in some region may name. */
interface Surroundings {
  /** The innermost loop, if the region is in its body. */
  readonly loop: Instruction | undefined;
  /** The innermost switch, if only ifs lie between. */
  readonly switch: Instruction | undefined;
  readonly inContinuing: boolean;
}

const OUTERMOST: Surroundings = { loop: undefined, switch: undefined, inContinuing: false };

class Validator {
  private readonly module: Module;
  private readonly functions: ReadonlySet<Func>;
  /** The visible values, each with the number of entries in its use list that the walk has yet to meet. */
  private readonly visible = new Map<Value, number>();
  private readonly definitions: Value[] = [];
  private readonly jumpsMet = new Map<Join, number>();
  private readonly checkedTypes = new Set<Type>();
  /** A value with a user outside its scope. Reported last, since meeting that user gives a better message. */
  private strayUse: Value | undefined = undefined;
  private func: Func | undefined = undefined;
  private inst: Instruction | undefined = undefined;

  constructor(module: Module) {
    this.module = module;
    this.functions = new Set(module.functions);
  }

  run(): void {
    const { globals, functions, entryPoints } = this.module;
    this.instructions(globals, OUTERMOST);
    for (const func of functions) this.function(func);
    this.func = this.inst = undefined;
    this.leaveScope(0);
    if (this.strayUse !== undefined) {
      this.fail(`the use list of ${describe(this.strayUse)} names an instruction that is not in the module`);
    }
    if (this.functions.size !== functions.length) this.fail('a function is listed twice');
    for (const entry of entryPoints) {
      if (!this.functions.has(entry.func))
        this.fail(`the function of entry point "${entry.name}" is not in the module`);
      if (entry.func.params.length > 0 || entry.func.returnType !== VOID) {
        this.func = entry.func;
        this.fail('an entry point takes and returns nothing');
      }
      this.decorations(entry);
      for (const global of entry.interface) if (!global.isRemoved) this.reference(global);
    }
    this.callGraph();
  }

  private callGraph(): void {
    const finished = new Set<Func>();
    for (const func of calleesFirst(this.module.functions)) {
      this.func = func;
      for (const callee of calleesOf(func)) {
        if (!this.functions.has(callee)) this.fail('it calls a function that is not in the module');
        if (!finished.has(callee)) this.fail('recursion is not allowed');
      }
      finished.add(func);
    }
  }

  private function(func: Func): void {
    this.func = func;
    this.inst = undefined;
    if (func.body.owner !== undefined || func.body.join !== func.entry) this.fail('its body is not its own');
    const scope = this.definitions.length;
    this.type(func.returnType);
    this.decorations(func);
    this.defineParams(func.entry);
    this.region(func.body, OUTERMOST);
    this.leaveScope(scope);
  }

  private region(region: Region, around: Surroundings): void {
    const scope = this.definitions.length;
    this.instructions(region, around);
    this.inst = region.last ?? region.owner;
    if (!region.last?.op.isTerminator) this.fail('a region must end in a terminator');
    this.leaveScope(scope);
  }

  private instructions(region: Region, around: Surroundings): void {
    let previous: Instruction | undefined;
    this.landmarks(region);
    for (let inst = region.first; inst !== undefined; previous = inst, inst = inst.next) {
      this.inst = inst;
      if (inst.region !== region || inst.previous !== previous) this.fail('its links to its region are broken');
      if (previous?.op.isTerminator) this.fail(`nothing may follow ${previous.op.name}`);
      this.instruction(inst, around);
      if (!inst.op.isConstruct) continue;
      // From here, since every frame between two regions is on the stack once for each level.
      if (inst.op === Op.If) this.if(inst, around);
      else if (inst.op === Op.Switch) this.switch(inst, around);
      else this.loop(inst, around);
      this.endOfConstruct(inst);
    }
    if (region.last !== previous) this.fail('its region does not know its last instruction');
  }

  private landmarks(region: Region): void {
    let previous: Instruction | undefined;
    let expected = region.firstLandmark;
    for (let inst = region.first; inst !== undefined; inst = inst.next) {
      if (!inst.op.isLandmark) continue;
      this.inst = inst;
      if (inst !== expected || inst.previousLandmark !== previous) this.fail('its links to other landmarks are broken');
      previous = inst;
      expected = inst.nextLandmark;
    }
    if (expected !== undefined || region.lastLandmark !== previous)
      this.fail('a region does not know its last landmark');
  }

  private instruction(inst: Instruction, around: Surroundings): void {
    const { op } = inst;
    this.operands(inst);
    this.type(inst.type);
    this.decorations(inst);
    const fault = faultIn(inst, this.func, this.module);
    if (fault !== undefined) this.fail(fault);
    if (around.inContinuing && endsFunction(op)) this.fail(`a continuing region may hold no ${op.name}`);
    if (op.isConstruct) this.construct(inst);
    else if (op === Op.RepeatIf) this.repeatIf(inst);
    else if (op.isJump) this.exit(inst, around);
    else this.define(inst);
  }

  private construct(construct: Instruction): void {
    const { op, regions } = construct;
    if (construct.join?.owner !== construct || construct.join.region !== undefined) this.fail('its end is not its own');
    for (const region of regions) {
      const { owner, join } = region;
      if (owner !== construct) this.fail('one of its regions has another owner');
      if (join !== undefined && (join.owner !== construct || join.region !== region)) this.fail('a join is misplaced');
    }
    if (op !== Op.Switch && regions.length !== 2) this.fail(`${op.name} needs two regions`);
  }

  private endOfConstruct(construct: Instruction): void {
    this.inst = construct;
    for (const join of joinsOf(construct)) this.join(join);
    if (construct.hasUses()) this.fail('a construct is not a value: its results are');
    this.defineParams(construct.target);
  }

  private if(construct: Instruction, around: Surroundings): void {
    if (construct.edges.length > 0 || construct.regions.some((arm) => arm.join)) this.fail('nothing jumps into an if');
    this.region(construct.regions[0], around);
    this.region(construct.regions[1], around);
  }

  private switch(construct: Instruction, around: Surroundings): void {
    const { regions, edges } = construct;
    const { width } = construct.operands[0].type;
    const labels = regions.flatMap((region) => region.labels);
    if (regions.filter((region) => region.isDefault).length !== 1) this.fail('a switch needs exactly one default');
    if (regions.some((region) => !region.isDefault && region.labels.length === 0)) this.fail('a case needs a label');
    if (labels.some((label) => label !== wrap(label, width))) this.fail('a label does not fit the selector');
    if (new Set(labels).size !== labels.length) this.fail('a label appears twice');

    const unentered = new Set(regions.flatMap((region) => region.join ?? []));
    for (const edge of edges) {
      if (!unentered.delete(edge.target)) this.fail('an edge leads to no case, or to one that has an edge');
      this.edge(construct, edge, Op.Enter, edge.target);
    }
    if (unentered.size > 0) this.fail('a case that is fallen into has no enter edge');

    const inside = { ...around, switch: construct };
    for (const [index, region] of regions.entries()) {
      const scope = this.definitions.length;
      if (region.join !== undefined) this.defineParams(region.join);
      this.region(region, inside);
      const { op, target } = region.terminator;
      if (op === Op.Fallthrough && target !== regions[index + 1]?.join)
        this.fail('fallthrough must go to the next case');
      this.leaveScope(scope);
    }
  }

  private loop(loop: Instruction, { inContinuing }: Surroundings): void {
    const [body, continuing] = loop.regions;
    if (body.join === undefined || continuing.join === undefined) this.fail('both regions of a loop need a join');
    if (loop.edges.length !== 1) this.fail('a loop needs one edge');
    this.edge(loop, loop.edges[0], Op.Enter, body.join);
    const scope = this.definitions.length;
    this.defineParams(body.join);
    this.region(body, { loop, switch: undefined, inContinuing });
    this.defineParams(continuing.join);
    this.region(continuing, { loop: undefined, switch: undefined, inContinuing: true });
    const { op } = continuing.terminator;
    if (op !== Op.Repeat && op !== Op.RepeatIf) this.fail('a continuing region must end in repeat or repeat_if');
    this.leaveScope(scope);
  }

  private repeatIf(test: Instruction): void {
    const loop = test.region?.owner;
    if (loop?.op !== Op.Loop || loop.regions[1] !== test.region)
      this.fail('repeat_if may only end a continuing region');
    if (test.edges.length !== 2) this.fail('repeat_if needs two edges');
    this.edge(test, test.edges[0], Op.Repeat, loop.regions[0].join);
    this.edge(test, test.edges[1], Op.Break, loop.target);
  }

  private edge(host: Instruction, edge: Instruction, op: OpInfo, target: Join | undefined): void {
    if (edge.op !== op || edge.join !== target) this.fail(`its ${op.name} edge is missing or goes astray`);
    if (edge.host !== host || edge.region !== undefined) this.fail(`its ${op.name} edge has another host`);
    this.operands(edge);
    this.jump(edge);
  }

  private exit(jump: Instruction, around: Surroundings): void {
    const { op, join: target, region } = jump;
    if (target?.owner === undefined || jumpTo(target) !== op) this.fail(`${op.name} has no target of its kind`);
    if (jump.host !== jump) this.fail('an edge stands in a region');
    const construct = target.owner;
    if (op === Op.Break || op === Op.Continue) {
      if (construct !== around.loop) this.fail(`${op.name} must stand in the body of the innermost loop`);
    } else if (op === Op.Leave) {
      if (construct !== around.switch) this.fail('leave may cross only ifs');
    } else if (op === Op.Repeat) {
      if (region !== construct.regions[1]) this.fail('repeat may only end a continuing region');
    } else if (construct !== region?.owner) {
      this.fail(`${op.name} must stand directly in a region of its ${construct.op.name}`);
    }
    if (target !== (target.region ?? construct).join) this.fail('its target has been replaced');
    this.jump(jump);
  }

  private jump({ op, operands, target }: Instruction): void {
    const { params } = target;
    if (operands.length !== params.length) {
      this.fail(`${op.name} carries ${operands.length} values where ${params.length} are expected`);
    }
    for (let i = 0; i < params.length; i++) {
      if (operands[i].type !== params[i].type) this.fail(`value ${i + 1} of ${op.name} has the wrong type`);
    }
    this.jumpsMet.set(target, (this.jumpsMet.get(target) ?? 0) + 1);
  }

  private join(join: Join): void {
    const isListed = join.jumps.every((jump) => jump.join === join && !jump.isRemoved);
    if (!isListed || join.jumps.length !== (this.jumpsMet.get(join) ?? 0)) this.fail('its list of jumps is stale');
    if (!join.params.every((param) => isMergeable(param.type)) && !hasVariablePointers(this.module)) {
      this.fail('control flow may not choose between logical pointers or handles');
    }
  }

  private operands({ op, operands }: Instruction): void {
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.op.isConstant) continue;
      const unmet = this.visible.get(operand);
      if (unmet === undefined) {
        const cause = (operand as Instruction).isRemoved ? 'has been removed' : 'is not visible here';
        this.fail(`operand ${i + 1} of ${op.name} (${describe(operand)}) ${cause}`);
      }
      if (unmet === 0) this.fail(`operand ${i + 1} of ${op.name} is missing from its value's use list`);
      this.visible.set(operand, unmet - 1);
    }
  }

  private defineParams(join: Join): void {
    for (const [index, param] of join.params.entries()) {
      if (param.join !== join || param.index !== index) this.fail('a param does not know its place');
      if (param.type === VOID || param.type.signed) this.fail('a param needs a signless type');
      this.type(param.type);
      this.define(param);
    }
  }

  private define(value: Value): void {
    let count = 0;
    let previous: Value['firstUse'];
    for (let use = value.firstUse; use !== undefined; previous = use, use = use.next, count++) {
      if (use.previous !== previous || use.user.operands[use.index] !== value) {
        this.fail(`the use list of ${describe(value)} is broken`);
      }
    }
    this.visible.set(value, count);
    this.definitions.push(value);
  }

  private leaveScope(scope: number): void {
    while (this.definitions.length > scope) {
      const value = this.definitions.pop() as Value;
      if (this.visible.get(value) !== 0) this.strayUse ??= value;
      this.visible.delete(value);
    }
  }

  /** Types and decorations name globals without being among their uses. */
  private reference(value: Value): void {
    if (value.op.isConstant || (value as Instruction).region === this.module.globals) return;
    this.fail(`a type, decoration or interface names ${describe(value)}, which is not among the globals`);
  }

  private decorations({ decorations }: Decorated): void {
    for (const { args } of decorations) for (const arg of args) if (typeof arg === 'object') this.reference(arg);
  }

  private type(type: Type): void {
    if (type.width > 0 || this.checkedTypes.has(type)) return;
    this.checkedTypes.add(type);
    for (const value of valuesNamedBy(type)) this.reference(value);
    for (const inner of typesNamedBy(type)) this.type(inner);
  }

  private fail(reason: string): never {
    const { func, inst, module } = this;
    let where = func === undefined ? 'the module' : `function ${func.name ?? module.functions.indexOf(func)}`;
    if (inst !== undefined) {
      const order: Instruction[] = [];
      walk(func?.body ?? module.globals, (other) => order.push(other));
      where += `, instruction ${order.indexOf(inst) + 1} (${describe(inst)})`;
    }
    throw new InvalidIrError(reason, where, func, inst);
  }
}

function endsFunction(op: OpInfo): boolean {
  return op === Op.DiscardIf || op === Op.TerminateIf || (op.isTerminator && !op.isJump && op !== Op.RepeatIf);
}

function describe(value: Value): string {
  return value.name === undefined ? value.op.name : `%${value.name} = ${value.op.name}`;
}
