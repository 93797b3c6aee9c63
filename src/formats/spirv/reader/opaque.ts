/** Reads, by the grammar alone, an instruction that has no op of its own. */
import { Description } from '../../../ir/debug/info.ts';
import type { Instruction, OpaqueArgument } from '../../../ir/instruction.ts';
import { Func } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { OpInfo } from '../../../ir/ops/op.ts';
import { Type, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { bareKind, enumerants, isEnum } from '../grammar.ts';
import type { Cursor } from './cursor.ts';
import type { Source } from './source.ts';

interface OperandSink {
  literal(word: number): void;
  id(id: number): void;
}

/** Tells ids from literals in what is left of the current instruction. */
export function readOperands(cursor: Cursor, kinds: readonly string[], sink: OperandSink): void {
  for (const operand of kinds) {
    const kind = bareKind(operand);
    if (kind !== operand && !cursor.hasMore) return;
    do readOperand(cursor, kind, sink);
    while (operand.endsWith('*') && cursor.hasMore);
  }
}

function readOperand(cursor: Cursor, kind: string, sink: OperandSink): void {
  let word = cursor.word();
  if (kind === 'id') {
    sink.id(word);
    return;
  }
  sink.literal(word);
  if (kind === 'string') {
    while (word >>> 24 !== 0) {
      word = cursor.word();
      sink.literal(word);
    }
  } else if (isEnum(kind)) {
    const table = enumerants(kind);
    const rows = table.isMask
      ? cursor.maskBits(kind, word)
      : [table.withValue(word) ?? cursor.giveUp(`unknown ${kind} ${word}`)];
    for (const row of rows) readOperands(cursor, row.operands, sink);
  } else if (kind !== 'word') cursor.giveUp(`${cursor.row.name} is not supported`);
}

const PURE =
  /^Op(ImageSparse(TexelsResident|Fetch|DrefGather|.*ExplicitLod)|S?U?Dot(AccSat)?$|FmaKHR|Untyped.*AccessChain|BufferPointer|ConvertUTo|Ptr(Equal|NotEqual|Diff)|CompositeConstructReplicate)|^SPV_AMD_shader_trinary_minmax$/;
/** `OpHitObjectGetAttributes` is not among them: it answers through a pointer. */
const READING =
  /^Op(ImageSparse(Sample|Gather)|(RayQuery|HitObject)(Get(?!Attributes)|Is)|GroupNonUniform|Subgroup.*KHR$)/;

/** The opaque op with the fewest effects that is known to cover an instruction or an extended set. */
export function opaqueOpFor(name: string): OpInfo {
  return PURE.test(name) ? Op.OpaquePure : READING.test(name) ? Op.OpaqueRead : Op.Opaque;
}

/** Emits the rest of the current instruction. `operand` gives the value of an id, as seen from here. */
export function readOpaque(
  source: Source,
  op: OpInfo,
  { name, type, kinds }: { name: string; type: Type | undefined; kinds: readonly string[] },
  operand: (id: number) => Value,
): Instruction {
  const args: OpaqueArgument[] = [];
  const operands: Value[] = [];
  readOperands(source.cursor, kinds, {
    literal: (word) => args.push({ kind: 'literal', word }),
    id(id) {
      const entity = source.entity(id);
      if (entity instanceof Type) args.push({ kind: 'type', type: entity });
      else if (entity instanceof Func) args.push({ kind: 'function', func: source.callee(id) });
      else if (typeof entity === 'string') args.push({ kind: 'string', text: entity });
      else if (entity instanceof Description) source.cursor.giveUp(`${name} names debug information`);
      else {
        const value = operand(id);
        operands.push(value);
        args.push({ kind: 'operand', type: value.type.isScalarOrVector ? source.declaredType(id) : value.type });
      }
    },
  });
  source.cursor.expectEnd();
  const inst = source.builder.emitAs(type ?? VOID, op, operands);
  inst.payload = { name, type, args };
  return inst;
}
