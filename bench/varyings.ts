/** The varyings between a vertex and a fragment shader, read straight from their words so that the linker cannot flatter them. */

export interface Scan {
  /** The scalars that the vertex shader declares as outputs with a location, and how many are neither read nor captured. */
  readonly components: number;
  readonly unread: number;
  readonly faults: readonly string[];
}

interface Port {
  readonly shape: string;
  readonly components: number;
  readonly read: number;
  readonly isCaptured: boolean;
}

const Op = {
  TypeVector: 23,
  TypeMatrix: 24,
  TypeArray: 28,
  TypeStruct: 30,
  Constant: 43,
  Function: 54,
  Variable: 59,
  Load: 61,
  AccessChain: 65,
  Decorate: 71,
  VectorShuffle: 79,
  CompositeExtract: 81,
};
const Decoration = { Location: 30, Component: 31, Offset: 35 };
const [INPUT, OUTPUT] = [1, 3];
/** OpLine, OpExtInst, the image instructions, OpLoopMerge, OpSelectionMerge: where they hold literals, not ids. */
const LITERAL_AT: Record<number, readonly number[]> = { 8: [2, 3], 12: [4], 87: [5], 88: [5], 246: [3], 247: [2] };

export function scanVaryings(vertex: Buffer, fragment: Buffer): Scan {
  const [outputs, inputs] = [portsOf(vertex, OUTPUT), portsOf(fragment, INPUT)];
  const faults = [...inputs]
    .filter(([place, { shape }]) => outputs.get(place)?.shape !== shape)
    .map(([place]) => `no output of the same type at ${place}`);
  let [components, unread] = [0, 0];
  for (const [place, output] of outputs) {
    const idle = output.isCaptured ? 0 : output.components - (inputs.get(place)?.read ?? 0);
    components += output.components;
    unread += idle;
    if (idle > 0) faults.push(`${idle} unread at ${place}`);
  }
  return { components, unread, faults };
}

/** A vector is followed lane by lane through one access chain, extract or shuffle. Anything else is read whole or not at all. */
function portsOf(binary: Buffer, storage: number): Map<string, Port> {
  const all = instructionsOf(binary);
  const start = all.findIndex(([op]) => op === Op.Function);
  const [head, body] = [all.slice(0, start), all.slice(start)];
  const typeOf = (id: number): number[] => head.find(([op, own]) => op >= 19 && op <= 39 && own === id) as number[];
  const constant = (id: number): number | undefined =>
    head.find(([op, , own]) => op === Op.Constant && own === id)?.[3];
  const decoration = (id: number, kind: number): number | undefined =>
    head.find(([op, target, own]) => op === Op.Decorate && target === id && own === kind)?.[3];
  const scalarsOf = (id: number): string[] => {
    const [op, , ...args] = typeOf(id);
    if (op === Op.TypeStruct) return args.flatMap(scalarsOf);
    if (op !== Op.TypeVector && op !== Op.TypeMatrix && op !== Op.TypeArray) return [`${op} ${args}`];
    return Array.from({ length: op === Op.TypeArray ? (constant(args[1]) ?? 1) : args[1] }, () =>
      scalarsOf(args[0]),
    ).flat();
  };
  const usersOf = (id: number): number[][] => body.filter((inst) => idsIn(inst).includes(id));
  const lanesRead = (id: number, lanes: number[]): number[] =>
    usersOf(id).flatMap(([op, , result, first, second, ...rest]) => {
      if (op === Op.Load) return result === id ? [] : lanesRead(result, lanes);
      if (op === Op.AccessChain) return constant(second) ?? lanes;
      if (op === Op.CompositeExtract) return second;
      if (op !== Op.VectorShuffle || first !== id) return lanes;
      return rest.flatMap((lane) => (lane < lanes.length ? lane : second === id ? lane - lanes.length : []));
    });

  const ports = new Map<string, Port>();
  for (const [op, pointer, id, own] of head) {
    const location = op === Op.Variable && own === storage ? decoration(id, Decoration.Location) : undefined;
    if (location === undefined) continue;
    const type = typeOf(pointer)[3];
    const scalars = scalarsOf(type);
    const lanes = [...scalars.keys()];
    const read = typeOf(type)[0] === Op.TypeVector ? lanesRead(id, lanes) : usersOf(id).length > 0 ? lanes : [];
    ports.set(`location ${location} component ${decoration(id, Decoration.Component) ?? 0}`, {
      shape: scalars.join(),
      components: scalars.length,
      read: lanes.filter((lane) => read.includes(lane)).length,
      isCaptured: decoration(id, Decoration.Offset) !== undefined,
    });
  }
  return ports;
}

function idsIn(inst: readonly number[]): number[] {
  const [op] = inst;
  const end = op === Op.CompositeExtract ? 4 : op === Op.VectorShuffle ? 5 : inst.length;
  return inst.slice(0, end).filter((_, index) => index > 0 && !LITERAL_AT[op]?.includes(index));
}

/** Each as its opcode, then its operands. */
function instructionsOf(binary: Buffer): number[][] {
  const found: number[][] = [];
  for (let at = 20; at < binary.length; at += 4 * found[found.length - 1].length) {
    const words = Array.from({ length: binary.readUInt16LE(at + 2) }, (_, index) =>
      binary.readUInt32LE(at + 4 * index),
    );
    found.push([words[0] & 0xffff, ...words.slice(1)]);
  }
  return found;
}
