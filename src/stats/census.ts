/** Counts a SPIR-V binary straight from its words, so that what the reader tidies away cannot flatter it. */
import { HEADER_WORDS } from '../formats/spirv/binary.ts';
import { instructions } from '../formats/spirv/grammar.ts';
import * as Spv from '../formats/spirv/opcodes.generated.ts';
import { Cursor } from '../formats/spirv/reader/cursor.ts';

const COUNTS = ['instructions', 'alu', 'texture', 'memory', 'control-flow', 'other', 'loops'] as const;

type Count = (typeof COUNTS)[number];
type Counts = Record<Count, number>;

const DEBUG = new Set([
  Spv.OpSourceContinued,
  Spv.OpSource,
  Spv.OpSourceExtension,
  Spv.OpName,
  Spv.OpMemberName,
  Spv.OpString,
  Spv.OpLine,
  Spv.OpNoLine,
  Spv.OpModuleProcessed,
]);
const EXTENDED = new Set([Spv.OpExtInst, Spv.OpExtInstWithForwardRefsKHR]);
/** They give code its shape, and do nothing. */
const STRUCTURE = new Set([Spv.OpFunctionParameter, Spv.OpLoopMerge, Spv.OpSelectionMerge, Spv.OpLabel]);

/** By the opcode's name, so that a newer grammar's instructions find their kind. The first match counts. */
const KINDS: readonly (readonly [Count, RegExp])[] = [
  ['memory', /^Op(Untyped)?(Variable|Load|Store|CopyMemory|Atomic|ArrayLength|ImageTexelPointer)|AccessChain/],
  ['texture', /^Op(Image.|Fragment(Mask)?Fetch)/],
  ['control-flow', /^Op(Phi|Branch|Switch|Return|FunctionCall|Unreachable|Kill|TerminateInvocation|Demote)/],
  ['alu', /^Op(ExtInst|CopyLogical|(S|U|SU)Dot|Fma)/],
];

interface Body {
  readonly counts: Counts;
  readonly callees: number[];
}

export class Census {
  /** The file's size without debug and non-semantic instructions. */
  readonly codeBytes: number = 4 * HEADER_WORDS;
  /** The function of each entry point. */
  readonly entries: number[] = [];
  private readonly bodies = new Map<number, Body>();
  private readonly totals = new Map<number, Counts>();

  constructor(binary: Uint8Array) {
    const cursor = new Cursor(binary);
    const nonSemanticSets = new Set<number>();
    let body: Body | undefined;
    while (cursor.advance()) {
      const { opcode, words, at } = cursor;
      if (DEBUG.has(opcode) || (EXTENDED.has(opcode) && nonSemanticSets.has(words[at + 3]))) continue;
      this.codeBytes += 4 * (cursor.end - at);
      if (opcode === Spv.OpExtInstImport) {
        const id = cursor.word();
        if (cursor.string().startsWith('NonSemantic.')) nonSemanticSets.add(id);
      } else if (opcode === Spv.OpEntryPoint) {
        this.entries.push(words[at + 2]);
      } else if (opcode === Spv.OpFunction) {
        body = { counts: noCounts(), callees: [] };
        this.bodies.set(words[at + 2], body);
      } else if (opcode === Spv.OpFunctionEnd) {
        body = undefined;
      } else if (body !== undefined) {
        if (opcode === Spv.OpLoopMerge) body.counts.loops++;
        if (opcode === Spv.OpFunctionCall) body.callees.push(words[at + 3]);
        if (STRUCTURE.has(opcode)) continue;
        body.counts.instructions++;
        body.counts[kindOf(opcode)]++;
      }
    }
  }

  /** The functions that nothing calls. */
  get roots(): number[] {
    const called = new Set([...this.bodies.values()].flatMap(({ callees }) => callees));
    return [...this.bodies.keys()].filter((id) => !called.has(id));
  }

  /** A callee counts once for each call: drivers inline them all. */
  countsOf(func: number): Readonly<Counts> {
    let total = this.totals.get(func);
    if (total !== undefined) return total;
    const { counts, callees } = this.bodies.get(func) as Body;
    total = { ...counts };
    for (const callee of callees) {
      const inner = this.countsOf(callee);
      for (const count of COUNTS) total[count] += inner[count];
    }
    this.totals.set(func, total);
    return total;
  }
}

function noCounts(): Counts {
  return Object.fromEntries(COUNTS.map((count) => [count, 0])) as Counts;
}

const knownKinds: Count[] = [];

function kindOf(opcode: number): Count {
  if (opcode >= Spv.OpVectorExtractDynamic && opcode <= Spv.OpTranspose) return 'alu';
  if (opcode >= Spv.OpConvertFToU && opcode <= Spv.OpFwidthCoarse) return 'alu';
  knownKinds[opcode] ??= kindNamed(instructions().withValue(opcode)?.name ?? '');
  return knownKinds[opcode];
}

function kindNamed(name: string): Count {
  return KINDS.find(([, pattern]) => pattern.test(name))?.[0] ?? 'other';
}
