import { addEdge, joinAt } from './builder.ts';
import { DebugCopier } from './debug/copier.ts';
import { Remains } from './debug/info.ts';
import { NONE } from './decorations.ts';
import { Instruction, type SourceLocation } from './instruction.ts';
import { Join } from './join.ts';
import { Func, Module } from './module.ts';
import * as Op from './ops/index.ts';
import { Region } from './region.ts';
import { Relinker } from './relink.ts';
import type { Value } from './value.ts';

/**
 * Copies code. An operand or a jump's target that has been copied, or mapped beforehand, is
 * replaced; any other is shared with the original.
 */
export class Cloner {
  readonly values = new Map<Value, Value>();
  readonly joins = new Map<Join, Join>();
  /** Made when the first location that has a past is copied, unless it is given before. */
  debug: DebugCopier | undefined = undefined;

  valueFor(original: Value): Value {
    return original.op.isConstant ? original : (this.values.get(original) ?? original);
  }

  operandsFor(original: Instruction): readonly Value[] {
    return original.operands.length === 0 ? NONE : original.operands.map(this.valueFor, this);
  }

  /**
   * Copies `from` and what follows it, up to but without `until`, to before `next` or to the end of
   * `destination`. That place must lie outside the range, or the copies would be copied in turn.
   */
  range(from: Instruction | undefined, until: Instruction | undefined, destination: Region, next?: Instruction): void {
    for (let inst = from; inst !== undefined && inst !== until; inst = inst.next) {
      this.place(inst, destination, next);
    }
  }

  place(original: Instruction, destination: Region, next?: Instruction): void {
    destination.insert(this.instruction(original), next);
  }

  /** A copy, with all that it holds, that is in no region yet. */
  instruction(original: Instruction): Instruction {
    const copy = new Instruction(original.op, original.type, this.operandsFor(original), original.literals);
    copy.flags = original.flags;
    copy.name = original.name;
    copy.payload = original.payload;
    copy.decorations = original.decorations;
    copy.location = this.locationFor(original);
    if (original.hasUses() || this.debug !== undefined) this.values.set(original, copy);
    if (original.op.isJump) copy.setTarget(this.joinFor(original.target));
    if (original.op.isConstruct) this.fillConstruct(original, copy);
    else if (original.op === Op.RepeatIf) this.copyEdges(original, copy);
    return copy;
  }

  /** Gives the empty join `copy` the params of `original`, and maps one to the other. */
  copyJoin(original: Join, copy: Join): void {
    this.joins.set(original, copy);
    for (const param of original.params) {
      const twin = copy.addParam(param.type);
      twin.flags = param.flags;
      twin.name = param.name;
      this.values.set(param, twin);
    }
  }

  private locationFor({ location }: Instruction): SourceLocation | undefined {
    if (location?.past === undefined) return location;
    this.debug ??= new DebugCopier(this);
    return this.debug.location(location);
  }

  private joinFor(original: Join): Join {
    return this.joins.get(original) ?? original;
  }

  private fillConstruct(original: Instruction, copy: Instruction): void {
    copy.join = new Join(copy, undefined);
    this.copyJoin(original.target, copy.join);
    copy.regions = original.regions.map((region) => {
      const twin = new Region(copy);
      twin.labels = region.labels;
      twin.isDefault = region.isDefault;
      if (region.join !== undefined) this.copyJoin(region.join, joinAt(twin));
      return twin;
    });
    this.copyEdges(original, copy);
    for (const [index, region] of original.regions.entries()) this.range(region.first, undefined, copy.regions[index]);
  }

  private copyEdges(original: Instruction, copy: Instruction): void {
    for (const edge of original.edges) addEdge(copy, edge.op, this.joinFor(edge.target), this.operandsFor(edge));
  }
}

/** A copy that can be changed freely. It shares only what never changes: constants, and types that name no global. */
export function cloneModule(module: Module): Module {
  const copy = new Module(module.constants);
  copy.version = module.version;
  copy.features = module.features;
  copy.dialect = module.dialect;
  copy.addressingModel = module.addressingModel;
  copy.memoryModel = module.memoryModel;
  copy.capabilities.clear();
  for (const capability of module.capabilities) copy.capabilities.add(capability);
  for (const extension of module.extensions) copy.extensions.add(extension);
  copy.sources = [...module.sources];
  copy.sourceExtensions = [...module.sourceExtensions];
  copy.processes = [...module.processes];

  const cloner = new Cloner();
  if (module.debug !== undefined) {
    const copier = new DebugCopier(cloner, { isWholeModule: true });
    const named = [...module.debug.globals].map(([original, weak]) => [original, copier.weak(weak)] as const);
    copy.debug = { ...module.debug, globals: new Map(named), remains: new Remains() };
    cloner.debug = copier;
  }
  const globals = new Map<Value, Instruction>();
  for (const global of module.globals.instructions()) {
    const twin = cloner.instruction(global);
    copy.globals.insert(twin);
    globals.set(global, twin);
  }
  const functions = new Map(module.functions.map((func) => [func, cloneFunction(func, cloner)]));
  copy.functions = [...functions.values()];
  copy.entryPoints = module.entryPoints.map((entry) => ({ ...entry }));
  new Relinker(copy, globals, functions).run();
  return copy;
}

function cloneFunction(func: Func, cloner: Cloner): Func {
  const copy = new Func(func.name, func.returnType);
  copy.hint = func.hint;
  copy.flags = func.flags;
  copy.decorations = func.decorations;
  copy.debug = func.debug && cloner.debug?.function(func.debug);
  cloner.copyJoin(func.entry, copy.entry);
  cloner.range(func.body.first, undefined, copy.body);
  return copy;
}
