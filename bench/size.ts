/** The size of a SPIR-V binary, read straight from its words so that Burnish's reader cannot flatter it. */

export interface Size {
  /** In function bodies, a callee counting once for each call: drivers inline them all. */
  readonly instructions: number;
  /** Without debug information. */
  readonly bytes: number;
}

const MAGIC = 0x07230203;
const HEADER_BYTES = 20;

const OpExtInstImport = 11;
const OpFunction = 54;
const OpFunctionEnd = 56;
const OpFunctionCall = 57;
/** OpExtInst, OpExtInstWithForwardRefsKHR. */
const EXTENDED = new Set([12, 4433]);
/** OpSourceContinued, OpSource, OpSourceExtension, OpName, OpMemberName, OpString, OpLine, OpNoLine, OpModuleProcessed. */
const DEBUG = new Set([2, 3, 4, 5, 6, 7, 8, 317, 330]);
/** OpFunctionParameter, OpLoopMerge, OpSelectionMerge, OpLabel. */
const STRUCTURE = new Set([55, 246, 247, 248]);

interface Body {
  instructions: number;
  readonly callees: number[];
}

export function sizeOf(binary: Buffer): Size {
  const file = binary.readUInt32BE(0) === MAGIC ? Buffer.from(binary).swap32() : binary;
  const nonSemanticSets = new Set<number>();
  const bodies = new Map<number, Body>();
  let body: Body | undefined;
  let bytes = HEADER_BYTES;
  for (let at = HEADER_BYTES, length = 0; at < file.length; at += length) {
    const word = (index: number): number => file.readUInt32LE(at + 4 * index);
    const opcode = word(0) & 0xffff;
    length = 4 * (word(0) >>> 16);
    if (length === 0) throw new Error('not SPIR-V: an instruction has no words');
    if (DEBUG.has(opcode) || (EXTENDED.has(opcode) && nonSemanticSets.has(word(3)))) continue;
    bytes += length;
    if (opcode === OpExtInstImport && file.toString('utf8', at + 8, at + length).startsWith('NonSemantic.')) {
      nonSemanticSets.add(word(1));
    } else if (opcode === OpFunction) {
      body = { instructions: 0, callees: [] };
      bodies.set(word(2), body);
    } else if (opcode === OpFunctionEnd) {
      body = undefined;
    } else if (body !== undefined && !STRUCTURE.has(opcode)) {
      body.instructions++;
      if (opcode === OpFunctionCall) body.callees.push(word(3));
    }
  }
  const called = new Set([...bodies.values()].flatMap(({ callees }) => callees));
  const roots = [...bodies.keys()].filter((id) => !called.has(id));
  return { instructions: expanded(roots, bodies, new Map()), bytes };
}

function expanded(
  functions: readonly number[],
  bodies: ReadonlyMap<number, Body>,
  totals: Map<number, number>,
): number {
  let sum = 0;
  for (const id of functions) {
    const { instructions, callees } = bodies.get(id) as Body;
    const total = totals.get(id) ?? instructions + expanded(callees, bodies, totals);
    totals.set(id, total);
    sum += total;
  }
  return sum;
}
