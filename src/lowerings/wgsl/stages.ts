/** What Vulkan asks of entry points and their variables, and WGSL takes for granted. */
import { Builder } from '../../ir/builder.ts';
import { constantIndex } from '../../ir/constants.ts';
import {
  builtInDecoration,
  builtInOf,
  type Decoration,
  type DecorationKind,
  decoration,
  findDecoration,
  hasDecoration,
} from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { type EntryPoint, Func, type Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { I32, VOID, vectorOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { walkModule } from '../../ir/walk.ts';
import { isWgslDecoration, Semantics } from '../../ir/wgsl.ts';

/** SPIR-V for Vulkan must have one. */
export function addIdleEntryPoint(module: Module): void {
  const func = new Func('main', VOID);
  new Builder(module).atEnd(func.body).emit(Op.Return, []);
  module.functions.push(func);
  const decorations = [decoration('LocalSize', 1, 1, 1)];
  module.entryPoints.push({ stage: 'GLCompute', name: 'main', func, decorations, interface: [] });
}

export function lowerEntryPoints(module: Module): void {
  const builder = new Builder(module);
  for (const holder of [...module.globals.instructions(), ...module.entryPoints])
    holder.decorations = holder.decorations.filter(({ kind }) => !isWgslDecoration(kind));
  for (const entry of module.entryPoints) if (entry.stage === 'Fragment') lowerFragmentInterface(builder, entry);
  const compute = module.entryPoints.filter(({ stage }) => stage === 'GLCompute');
  if (compute.length === 1) declareWorkgroupSize(builder, compute[0]);
  makeCoherent(module);
}

function lowerFragmentInterface(builder: Builder, entry: EntryPoint): void {
  const { constants } = builder;
  for (const variable of entry.interface) {
    const builtIn = builtInOf(variable);
    const { mode, element } = variable.type;
    if (builtIn !== undefined && mode === 'in' && element.element.kind === 'int') add(variable, 'Flat');
    if (builtIn !== 'FragDepth') continue;
    for (const store of variable.users().filter(({ op }) => op === Op.Store)) {
      const operands = [store.operands[1], constants.zero(element), constants.of(element, 1)];
      store.setOperand(1, builder.before(store).emit(Op.FClamp, operands));
    }
  }
}

/** `LocalSizeId` needs Vulkan 1.3. The built-in constant does not, but holds for every entry point. */
function declareWorkgroupSize(builder: Builder, entry: EntryPoint): void {
  const mode = findDecoration(entry, 'LocalSizeId');
  if (mode === undefined) return;
  const size = builder
    .atEnd(builder.module.globals)
    .emitAs(vectorOf(I32, 3), Op.Construct, [...(mode.args as Value[])]);
  size.decorations = [builtInDecoration('WorkgroupSize')];
  const literal: Decoration = decoration('LocalSize', ...mode.args.map((arg) => constantIndex(arg as Value) ?? 1));
  entry.decorations = entry.decorations.map((other) => (other === mode ? literal : other));
}

/** A barrier hands a write from one invocation to another only in memory that is declared coherent. */
function makeCoherent(module: Module): void {
  let semantics = 0;
  walkModule(module, ({ op, operands }) => {
    if (op === Op.ControlBarrier) semantics |= constantIndex(operands[2]) as number;
  });
  for (const variable of module.variables()) {
    const { mode, element } = variable.type;
    const memory = mode === 'ssbo' ? Semantics.Buffers : element.image?.sampled === 2 ? Semantics.Images : 0;
    if (semantics & memory && !hasDecoration(variable, 'NonWritable')) add(variable, 'Coherent');
  }
}

function add(variable: Instruction, kind: DecorationKind): void {
  variable.decorations = [...variable.decorations, decoration(kind)];
}
