import { type Bits, floatFormat, wrap } from '../../ir/bits.ts';
import type { BuiltIn } from '../../ir/decorations.ts';
import { I32, type Type } from '../../ir/types.ts';
import { fraction, hashText, mix } from '../inputs/hash.ts';
import { QUAD_SIZE } from './launch.ts';
import type { Thread } from './thread.ts';

type BuiltInValue = (invocation: Thread, component: number) => number;

const FRAG_COORD = hashText('FragCoord');
const SAMPLE = hashText('SampleId');
const INVOCATION = hashText('InvocationId');
/** The largest step in a smooth input from one fragment to the next. */
const SLOPE = 1 / 64;

const workgroupId: BuiltInValue = ({ run }, axis) => run.launch.workgroupId(axis);

/** Asking the launch again makes a lone invocation's index the latest choice. */
function localIndex({ index, run: { launch } }: Thread): number {
  return launch.isAlone && launch.invocationsPerWorkgroup > 1 ? launch.loneIndex : index;
}

const globalId: BuiltInValue = (invocation, axis) => {
  const { launch, inputs } = invocation.run;
  const id = localId(invocation, axis) + workgroupId(invocation, axis) * launch.size[axis];
  inputs.stretch(launch.size[axis]);
  return id;
};

const localId: BuiltInValue = (invocation, axis) => {
  const [x, y] = invocation.run.launch.size;
  const index = localIndex(invocation);
  invocation.run.inputs.stretch(1 / [1, x, x * y][axis]);
  return axis === 0 ? index % x : axis === 1 ? Math.floor(index / x) % y : Math.floor(index / (x * y));
};

function laneMask(holds: (lane: number, own: number) => boolean): BuiltInValue {
  return ({ index, run }, word) => {
    const { subgroupSize } = run.launch;
    let mask = 0;
    for (let lane = 0; lane < subgroupSize; lane++) if (holds(lane, index % subgroupSize)) mask |= 1 << lane;
    return word === 0 ? mask : 0;
  };
}

const sampleId: BuiltInValue = ({ run }) => run.inputs.hash(SAMPLE) % 8;

function indexInput(invocation: Thread, name: BuiltIn): number {
  return Number(stageInput(invocation, invocation.run.program.stageSlots.namedAddress(name), I32, true));
}

const BUILT_INS: Readonly<Record<string, BuiltInValue | undefined>> = {
  WorkgroupId: workgroupId,
  NumWorkgroups: ({ run }, axis) => run.launch.workgroupCount(axis),
  WorkgroupSize: ({ run }, axis) => run.launch.size[axis],
  LocalInvocationId: localId,
  LocalInvocationIndex: localIndex,
  GlobalInvocationId: globalId,
  SubgroupSize: ({ run }) => run.launch.subgroupSize,
  SubgroupLocalInvocationId: ({ index, run }) => index % run.launch.subgroupSize,
  SubgroupId: ({ index, run }) => Math.floor(index / run.launch.subgroupSize),
  NumSubgroups: ({ run }) => Math.ceil(run.launch.invocationsPerWorkgroup / run.launch.subgroupSize),
  SubgroupEqMask: laneMask((lane, own) => lane === own),
  SubgroupGeMask: laneMask((lane, own) => lane >= own),
  SubgroupGtMask: laneMask((lane, own) => lane > own),
  SubgroupLeMask: laneMask((lane, own) => lane <= own),
  SubgroupLtMask: laneMask((lane, own) => lane < own),
  InvocationId: ({ index, run: { launch, inputs } }) =>
    launch.sharesOutputs ? index : inputs.index(INVOCATION, launch.mode('Invocations') ?? 1),
  HelperInvocation: ({ isHelper }) => Number(isHelper),
  SampleId: sampleId,
  // A helper covers no sample, and any other fragment covers its own.
  SampleMask: (invocation, word) => {
    const { launch, inputs } = invocation.run;
    const others = inputs.hash(mix(SAMPLE, invocation.index + 1)) & 0xff;
    return word > 0 || launch.startsAsHelper(invocation.index) ? 0 : others | (1 << sampleId(invocation, 0));
  },
  VertexIndexZeroBased: (invocation) => indexInput(invocation, 'VertexIndex') - indexInput(invocation, 'BaseVertex'),
  FragCoord: (invocation, axis) => {
    const key = mix(FRAG_COORD, axis);
    if (axis < 2) {
      const quad = invocation.run.launch.coordinate(key);
      invocation.run.inputs.stretch(2);
      return 2 * quad + ((invocation.index >> axis) & 1) + 0.5;
    }
    return (1 - 2 * SLOPE) * fraction(invocation.run.inputs.hash(key)) + Math.abs(slope(invocation, key));
  },
} satisfies Partial<Record<BuiltIn, BuiltInValue>>;

/** `isFlat` says that all the fragments of a quad have the same value. */
export function stageInput(invocation: Thread, address: number, type: Type, isFlat: boolean): Bits {
  const { program, inputs, launch } = invocation.run;
  const { vertex, name, component } = program.stageSlots.at(address);
  const source = inputs.source(invocation.label('input'), program.stageSlots.describe);
  const keep = (value: number): Bits =>
    source.keep(
      address,
      type,
      type.kind === 'float' ? floatFormat(type.width).encode(value) : wrap(value, type.width),
      inputs.latest,
    );

  const builtIn = name === undefined ? undefined : BUILT_INS[name];
  if (builtIn !== undefined) return keep(builtIn(invocation, component));
  const known = source.values.get(address);
  if (known?.type.width === type.width) return inputs.recall(known);

  const isFragment = launch.stage === 'Fragment';
  const varies = isFragment ? type.kind === 'float' && !isFlat : !launch.sharesOutputs;
  const isSmooth = isFragment && varies && inputs.recipe.isSmooth;
  const owner = varies && !isSmooth ? invocation.index : isFragment ? Math.floor(invocation.index / QUAD_SIZE) : 0;
  const key = mix(mix(mix(hashText(name ?? ''), vertex), component), owner);
  const bits = inputs.draw(key, type);
  if (isSmooth) {
    const factor = 1 + slope(invocation, key);
    inputs.stretch(factor);
    return keep(floatFormat(type.width).decode(bits) * factor);
  }
  // The remaining integer built-ins are indices and counts.
  return name !== undefined && type.kind === 'int'
    ? keep(Number(wrap(bits, 8)))
    : source.keep(address, type, bits, inputs.latest);
}

function slope({ index, run: { inputs } }: Thread, key: number): number {
  const along = (axis: number): number => ((index >> axis) & 1) * (2 * fraction(inputs.hash(mix(key, axis))) - 1);
  return SLOPE * (along(0) + along(1));
}
