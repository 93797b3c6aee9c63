/** Gives each variable its memory. A resource is known by its place in the interface, never by its variable. */

import { isPerVertexArray } from '../../analysis/locations.ts';
import type { Bits, Data } from '../../ir/bits.ts';
import { type Decorated, type DecorationKind, decorationNumber, hasDecoration } from '../../ir/decorations.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Param } from '../../ir/join.ts';
import { isDeclared } from '../../ir/pointers.ts';
import { isTaskStage } from '../../ir/stages.ts';
import type { Mode } from '../../ir/types.ts';
import { hashText, mixWide } from '../inputs/hash.ts';
import type { Choice, Describe, Scalar } from '../inputs/inputs.ts';
import { BufferMemory, describeByte } from './buffer.ts';
import { IsolatedMemory } from './isolated-memory.ts';
import { hasExplicitLayout, type Layout, partLayout, partOffset, repeated } from './layout.ts';
import {
  CellMemory,
  describeCell,
  generate,
  type Initial,
  LocalMemory,
  type Memory,
  type ObservedMemory,
  Pointer,
} from './memory.ts';
import { type StageSlots, VERTEX_STRIDE } from './slots.ts';
import { stageInput } from './stage-inputs.ts';
import type { Surroundings, Thread } from './thread.ts';

/** The names of memories that hold ray data which only a call made by this shader can see. */
export const OUTGOING_DATA = /^(RayPayload|CallableData)/;
const GIVEN_DATA: readonly Mode[] = ['IncomingRayPayloadKHR', 'IncomingCallableDataKHR', 'HitAttributeKHR'];
const RAY_DATA = new Set<Mode>(['RayPayloadKHR', 'CallableDataKHR', ...GIVEN_DATA]);
const ONE_PER_SHADER = new Set<Mode>([...GIVEN_DATA, 'ShaderRecordBufferKHR', 'TaskPayloadWorkgroupEXT']);

export const PUSH_CONSTANTS = 'push constants';

function resourceName(variable: Instruction): string {
  const binding = decorationNumber(variable, 'Binding');
  if (binding !== undefined) return bindingName(decorationNumber(variable, 'DescriptorSet') ?? 0, binding);
  const { mode, element } = variable.type;
  if (mode === 'push') return PUSH_CONSTANTS;
  // WebGL looks a block up by its own name, and never sees its instance's.
  const blockName = mode === 'ubo' ? (element.kind === 'array' ? element.element : element).name : undefined;
  if (blockName !== undefined) return `block ${blockName}`;
  return ONE_PER_SHADER.has(mode)
    ? mode
    : `${mode} ${decorationNumber(variable, 'Location') ?? variable.name ?? ''}`.trim();
}

export function bindingName(set: number, binding: number): string {
  return `set ${set} binding ${binding}`;
}

const FLAT: readonly DecorationKind[] = ['Flat', 'PerPrimitiveEXT'];

/** Adds the addresses of the scalars that have one of the qualifiers, or lie in something that has. */
function collect(
  addresses: Set<number>,
  qualifiers: readonly DecorationKind[],
  holder: Decorated,
  address: number,
  layout: Layout,
): void {
  const isQualified = qualifiers.some((qualifier) => hasDecoration(holder, qualifier));
  if (!isQualified && !layout.type.isAggregate) return;
  if (layout.count === 0) addresses.add(address);
  for (let i = 0; i < layout.count; i++) {
    const inner = isQualified ? holder : (layout.type.members[i] ?? holder);
    collect(addresses, qualifiers, inner, address + partOffset(layout, i), partLayout(layout, i));
  }
}

export class Storage {
  /** Their addresses within a vertex. */
  readonly invariantOutputs = new Set<number>();
  private readonly run: Surroundings;
  private readonly slots: StageSlots;
  /** The variables that all invocations share. */
  private readonly common = new Map<Instruction, Pointer>();
  private readonly handleNames = new Map<Data, string>();
  private readonly shared: LocalMemory[] = [];
  private readonly flatInputs = new Set<number>();

  constructor(run: Surroundings) {
    this.run = run;
    this.slots = run.program.stageSlots;
  }

  /** Where a global variable points. */
  variable(invocation: Thread, variable: Instruction): Pointer {
    const { mode, element } = variable.type;
    const { layouts } = this.run.program;
    if (mode === 'private') return new Pointer(new LocalMemory(), 0, layouts.packed(element));
    if (mode === 'in' || mode === 'out') return this.stageVariable(invocation, variable);
    if (RAY_DATA.has(mode)) {
      const name = resourceName(variable);
      const isGiven = GIVEN_DATA.includes(mode) && this.run.launch.stage !== 'IntersectionKHR';
      const initial = isGiven ? this.generated(invocation.label(name)) : undefined;
      return new Pointer(this.owned(invocation, name, describeCell, initial), 0, layouts.packed(element));
    }
    let pointer = this.common.get(variable);
    if (pointer === undefined) {
      pointer = this.commonVariable(variable);
      this.common.set(variable, pointer);
    }
    return pointer;
  }

  /** A value for a parameter of a function that is called from outside. */
  argument(invocation: Thread, { type, index }: Param): Data {
    const { layouts } = this.run.program;
    const name = `argument ${index}`;
    if (type.kind !== 'pointer' || type.mode === 'global') {
      const describe = type.isComposite ? describeCell : (): string => '';
      return generate(layouts.packed(type), this.generated(invocation.label(name), describe));
    }
    if (hasExplicitLayout(type.mode)) return new Pointer(this.buffer(name), 0, layouts.explicit(type.element)).asData;
    const memory = this.owned(invocation, name, describeCell, this.generated(invocation.label(name)));
    return new Pointer(memory, 0, layouts.packed(type.element)).asData;
  }

  /** What each scalar of an argument was made from. */
  choicesOfArgument(invocation: Thread, { index }: Param): (Choice | undefined)[] {
    const source = this.run.inputs.sources.get(invocation.label(`argument ${index}`));
    return [...(source?.values.values() ?? [])].map(({ choice }) => choice);
  }

  buffer(name: string, describe = describeByte): BufferMemory {
    const { inputs, observed } = this.run;
    if (!observed.has(name)) observed.set(name, new BufferMemory(inputs, inputs.source(name, describe)));
    return observed.get(name) as BufferMemory;
  }

  /** All that device addresses reach. */
  get device(): BufferMemory {
    return this.buffer('device memory', (address) => ` at 0x${address.toString(16)}`);
  }

  handleName(handle: Data): string {
    return this.handleNames.get(handle) ?? `handle ${handle}`;
  }

  /** Of an external memory. */
  placeName(memory: Memory, address: number): string {
    const [name, { describe }] = [...this.run.observed].find(([, other]) => other === memory) as [
      string,
      ObservedMemory,
    ];
    return name + describe(address);
  }

  passBarrier(): void {
    for (const memory of this.shared) if (memory instanceof IsolatedMemory) memory.passBarrier(this.run.observed);
  }

  /** A write that leaves its variable may land anywhere in it, and in shared memory anywhere at all. */
  spoil(memory: LocalMemory): void {
    for (const spoilt of this.shared.includes(memory) ? this.shared : [memory]) spoilt.forget();
  }

  inputsOf(invocation: Thread): CellMemory {
    const existing = invocation.memories.get('input');
    if (existing !== undefined) return existing;
    const { inputs, feed } = this.run;
    const known = new Map<number, Scalar>();
    return this.owned(invocation, 'input', this.slots.describe, (address, type) => {
      const generated = (): Bits => stageInput(invocation, address, type, this.flatInputs.has(address));
      if (feed !== undefined) return feed(invocation, address, type, generated);
      // A demote changes a built-in.
      if (invocation.isHelper || known.get(address)?.type !== type)
        known.set(address, { type, bits: generated(), choice: inputs.latest });
      return inputs.recall(known.get(address) as Scalar);
    });
  }

  outputsOf(invocation: Thread): CellMemory {
    return this.run.launch.sharesOutputs
      ? this.observe('output', this.slots.describe)
      : this.owned(invocation, 'output', this.slots.describe);
  }

  /** Makes what an invocation leaves behind part of the outcome. */
  publish(invocation: Thread): void {
    const { observed, launch } = this.run;
    for (const [name, memory] of invocation.memories) {
      const isLost = name === 'output' ? launch.stage === 'Geometry' : name === 'input' || OUTGOING_DATA.test(name);
      if (!isLost) observed.set(invocation.label(name), memory);
    }
  }

  /** A memory that all invocations share, and that is part of the outcome. */
  observe(name: string, describe: Describe, initial?: Initial, externalKey?: number): CellMemory {
    const { observed } = this.run;
    if (!observed.has(name)) observed.set(name, new CellMemory(describe, initial, externalKey));
    return observed.get(name) as CellMemory;
  }

  private commonVariable(variable: Instruction): Pointer {
    const { mode, element } = variable.type;
    const { program, inputs, launch } = this.run;
    const { layouts } = program;
    if (mode === 'shared') {
      const [key, role] = [this.shared.length + 1, launch.isolatedRole(variable)];
      const memory =
        role === undefined ? new LocalMemory(key) : new IsolatedMemory(key, role, this.generated(role.name));
      this.shared.push(memory);
      return new Pointer(memory, 0, layouts.packed(element));
    }
    const name = resourceName(variable);
    if (hasExplicitLayout(mode)) {
      const isAliased = inputs.recipe.aliases && mode === 'ssbo' && !isDeclared(variable, 'Restrict');
      return new Pointer(this.buffer(isAliased ? 'aliased storage buffers' : name), 0, layouts.buffer(element));
    }
    const layout = layouts.packed(element);
    if (mode === 'handle') return new Pointer(this.handles(name), 0, layout);
    const initial = isTaskStage(launch.stage) ? undefined : this.generated(name);
    return new Pointer(this.observe(name, describeCell, initial), 0, layout);
  }

  private handles(name: string): CellMemory {
    const key = hashText(name);
    return new CellMemory(describeCell, (address, type) => {
      if (!type.isHandle) return this.generated(name)(address, type);
      const handle = mixWide(key, address);
      if (!this.handleNames.has(handle)) this.handleNames.set(handle, address === 0 ? name : `${name}[${address}]`);
      return handle;
    });
  }

  private stageVariable(invocation: Thread, variable: Instruction): Pointer {
    let place = this.common.get(variable);
    if (place === undefined) {
      place = this.placeInStage(variable);
      this.common.set(variable, place);
    }
    const memory = variable.type.mode === 'out' ? this.outputsOf(invocation) : this.inputsOf(invocation);
    return new Pointer(memory, place.address, place.layout);
  }

  /** The address and layout of an input or output, in no memory yet. */
  private placeInStage(variable: Instruction): Pointer {
    const { layouts } = this.run.program;
    const whole = variable.type.element;
    const isArrayed = isPerVertexArray(variable, this.run.launch.stage);
    const type = isArrayed ? whole.element : whole;
    const address =
      this.slots.addressOf(variable) ??
      this.slots.namedAddress(type.kind === 'struct' ? 'block' : (variable.name ?? ''));
    const single = hasDecoration(variable, 'BuiltIn') ? layouts.packed(type) : layouts.inLocations(type, address);
    if (variable.type.mode === 'in') collect(this.flatInputs, FLAT, variable, address, single);
    else collect(this.invariantOutputs, ['Invariant'], variable, address, single);
    const layout = isArrayed ? repeated(whole, single, layouts.countOf(whole), VERTEX_STRIDE) : single;
    return new Pointer(new LocalMemory(), address, layout);
  }

  private owned(invocation: Thread, name: string, describe: Describe, initial?: Initial): CellMemory {
    let memory = invocation.memories.get(name);
    if (memory === undefined) {
      memory = new CellMemory(describe, initial);
      invocation.memories.set(name, memory);
    }
    return memory;
  }

  private generated(name: string, describe = describeCell): Initial {
    const { inputs } = this.run;
    const source = inputs.source(name, describe);
    return (address, type) => inputs.cell(source, address, type);
  }
}
