/** Compares what two modules promise the application, where running them would not show it. */

import { isConstant } from '../ir/constants.ts';
import {
  builtInOf,
  type Decorated,
  type DecorationArgument,
  type DecorationKind,
  DRIVER_FACTS,
  decorationNumber,
} from '../ir/decorations.ts';
import type { Instruction } from '../ir/instruction.ts';
import { exportedFunctions, isImported, isLinked, isSignedAt, linkNameOf } from '../ir/linkage.ts';
import type { EntryPoint, Func, Module } from '../ir/module.ts';
import * as Op from '../ir/ops/index.ts';
import { isStageIo, type Mode, type Type } from '../ir/types.ts';
import { Layouts } from './interpreter/layout.ts';
import { StageSlots } from './interpreter/slots.ts';
import { bindingName } from './interpreter/storage.ts';
import { type Difference, formatScalar } from './verdict.ts';

/** The decorations of an input or output that change what the next stage, or the application, gets. */
const QUALIFIERS = new Set<DecorationKind>([
  'Flat',
  'NoPerspective',
  'Centroid',
  'Sample',
  'Patch',
  'Invariant',
  'Stream',
  'XfbBuffer',
  'XfbStride',
  'Offset',
  'PerPrimitiveEXT',
  'PerVertexKHR',
]);
/** The execution modes that a run may rewrite, add or drop. */
const UNPROMISED_MODES = new Set<DecorationKind>([
  'LocalSize',
  'LocalSizeId',
  'LocalSizeHint',
  'LocalSizeHintId',
  'WgslDiagnostic',
  'EsslNoHighp',
  'EsslUnlimited',
  'EsslExtension',
  ...DRIVER_FACTS,
]);

/** All that is promised of a built-in. The second module may add it. */
const INVARIANCE = 'invariance';

export function entryName({ stage, name }: EntryPoint): string {
  return `${stage} "${name}"`;
}

/** `inner` has the modes, `in` or `out`, whose variables face another stage that is compared too. */
export function interfaceDifference(
  before: Module,
  after: Module,
  inner: readonly Mode[] = [],
): Difference | undefined {
  const [names, newNames] = [before, after].map(({ entryPoints }) => list(entryPoints.map(entryName)));
  if (names !== newNames) return { output: 'entry points', before: names, after: newNames };
  const [exports, newExports] = [before, after].map(exportsOf);
  if (exports !== newExports) return { output: 'exports', before: exports, after: newExports };
  const promised = promisesOf(before, inner);
  // What is unused may go. If it was used, running shows it.
  for (const [output, promise] of promisesOf(after, inner)) {
    const original = promised.get(output);
    const isGain = original === 'none' && output.startsWith(INVARIANCE);
    if (original !== undefined && original !== promise && !isGain) return { output, before: original, after: promise };
  }
  return undefined;
}

function exportsOf(module: Module): string {
  const variables = module.variables().filter((variable) => isLinked(variable) && !isImported(variable));
  return list([...exportedFunctions(module), ...variables].map(linkNameOf));
}

function signatureOf(func: Func): string {
  const [result, ...params] = [func.returnType, ...func.params.map(({ type }) => type)].map(
    (type, position) => `${isSignedAt(func, position) ? 'signed ' : ''}${spellType(type)}`,
  );
  return `(${params.join(', ')}) -> ${result}`;
}

/** Alike for the types that a linker takes for one, in whichever module. An address may lead back, and is not followed. */
export function spellType({ kind, width, signed, mode, count, element, members }: Type): string {
  if (kind === 'struct') return `{${members.map((field) => spellType(field.type)).join(', ')}}`;
  if (kind === 'pointer') return mode === 'global' ? 'address' : `${mode} pointer to ${spellType(element)}`;
  if (kind === 'vector' || kind === 'matrix' || kind === 'array') return `${kind}${count} of ${spellType(element)}`;
  return kind === 'int' || kind === 'float' ? `${signed ? 'signed ' : ''}${kind}${width}` : kind;
}

function promisesOf(module: Module, inner: readonly Mode[]): Map<string, string> {
  const promises = new Map<string, string>();
  const slots = new StageSlots();
  const layouts = new Layouts(slots);
  for (const entry of module.entryPoints) {
    const modes = describe(entry, (kind) => !UNPROMISED_MODES.has(kind));
    promises.set(`execution modes of ${entryName(entry)}`, modes);
    for (const variable of module.entryPoints.length === 1 ? module.variables() : entry.interface) {
      const { mode } = variable.type;
      if (variable.isRemoved || !isStageIo(mode) || inner.includes(mode)) continue;
      for (const { address, holders } of partsOf(variable, layouts, slots)) {
        const isBuiltIn = holders.some((holder) => builtInOf(holder) !== undefined);
        const name = `${isBuiltIn ? INVARIANCE : 'qualifiers'} of ${mode}${slots.describe(address)} of ${entryName(entry)}`;
        const decorations = holders.flatMap((holder) => holder.decorations);
        promises.set(
          name,
          describe({ decorations }, (kind) => (isBuiltIn ? kind === 'Invariant' : QUALIFIERS.has(kind))),
        );
      }
    }
  }
  for (const func of module.functions.filter(isLinked))
    promises.set(`signature of "${linkNameOf(func)}"`, signatureOf(func));
  for (const inst of module.globals.instructions()) {
    if (isLinked(inst))
      promises.set(`variable "${linkNameOf(inst)}"`, `${spellType(inst.type)} ${describeArgument(inst)}`.trim());
    const id = inst.op === Op.SpecConstant ? decorationNumber(inst, 'SpecId') : undefined;
    if (id !== undefined) promises.set(`default of specialization constant ${id}`, describeArgument(inst));
    const attachment = decorationNumber(inst, 'InputAttachmentIndex');
    const [set = 0, binding = 0] = [decorationNumber(inst, 'DescriptorSet'), decorationNumber(inst, 'Binding')];
    if (attachment !== undefined) promises.set(`input attachment of ${bindingName(set, binding)}`, `${attachment}`);
  }
  return promises;
}

/** An input or output, or each member if it is a block or an array of them, with all that may qualify it. */
function partsOf(
  variable: Instruction,
  layouts: Layouts,
  slots: StageSlots,
): { address: number; holders: Decorated[] }[] {
  const { element } = variable.type;
  const block = element.kind === 'array' ? element.element : element;
  const address = slots.addressOf(variable);
  if (block.kind !== 'struct') return address === undefined ? [] : [{ address, holders: [variable] }];
  if (address === undefined && !block.members.some((member) => slots.addressOf(member) !== undefined)) return [];
  const { offsets } = layouts.inLocations(block, address ?? 0);
  return block.members.map((member, index) => ({
    address: (address ?? 0) + offsets[index],
    holders: [variable, member],
  }));
}

function describe({ decorations }: Decorated, isChosen: (kind: DecorationKind) => boolean): string {
  const chosen = decorations.filter(({ kind }) => isChosen(kind));
  return list(chosen.map(({ kind, args }) => [kind, ...args.map(describeArgument)].join(' ')));
}

function describeArgument(arg: DecorationArgument): string {
  if (typeof arg !== 'object') return String(arg);
  if (isConstant(arg))
    return arg.type.isScalar ? formatScalar(arg.bits, arg.type) : `(${arg.parts.map(describeArgument).join(' ')})`;
  return (arg as Instruction).operands.map(describeArgument).join(' ');
}

function list(items: readonly string[]): string {
  return [...new Set(items)].sort().join(', ') || 'none';
}
