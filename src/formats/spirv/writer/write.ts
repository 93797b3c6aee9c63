/**
 * Writes SPIR-V, and undoes what the IR's regularity would cost: there is no phi for a result with one source, no block
 * for an empty arm, and no type, constant or known capability that nothing needs.
 *
 * It keeps the habits of glslang that other tools rely on. Each is explained where it is kept, and has a shader in
 * `test/translators/habits.test.ts` if a translator shows it. A forward pointer is never the first type, since tools
 * that add decorations would put them after it.
 */

import { FREE, Signs } from '../../../analysis/signs.ts';
import { BurnishError } from '../../../ir/error.ts';
import { SPIRV_1_4 } from '../../../ir/features.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { MAX_ID_BOUND, MAX_INSTRUCTION_WORDS } from '../../../ir/limits.ts';
import { isImported, isLibrary } from '../../../ir/linkage.ts';
import { type EntryPoint, type Func, isMetadata, type Module } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import { floatType } from '../../../ir/types.ts';
import { calleesFirst } from '../../../ir/walk.ts';
import { byteSwapped, HEADER_WORDS, MAGIC } from '../binary.ts';
import { withCanonicalIds } from '../canonical-ids.ts';
import * as Spv from '../opcodes.generated.ts';
import { BlockWriter } from './blocks.ts';
import { withDebugInfo } from './debug/index.ts';
import { writeFunction } from './functions.ts';
import { GlobalWriter } from './globals.ts';
import { encodeArguments, enumerant, Output } from './output.ts';
import { requirements } from './requirements.ts';
import { Section, stringWords, textPieces, textWords } from './section.ts';
import { signRulesFor } from './sign-rules.ts';
import { type GlobalUses, ValueIds, type Writing } from './values.ts';

export interface WriteOptions {
  /** Leaves out names, lines, source text and a debugger's descriptions. */
  readonly stripDebug?: boolean;
  /** Numbers the ids so that similar modules compress well together. */
  readonly canonicalizeIds?: boolean;
}

/** Always little-endian. */
export function writeSpirv(module: Module, options: WriteOptions = {}): Uint8Array {
  if (module.entryPoints.length === 0 && !isLibrary(module))
    throw new BurnishError('SPIR-V needs an entry point, and the module has none');
  const output = new Output(!options.stripDebug);
  const signs = new Signs(module, signRulesFor(module));
  const globals = new GlobalWriter(module, output, signs);
  const debug = output.keepsDebugInfo ? module.debug : undefined;
  const writing: Writing = { module, output, signs, globals, blocks: new BlockWriter(output, debug !== undefined) };

  // First, since the size of a workgroup must be declared before a cooperative matrix that spans one.
  const modes = executionModesOf(writing);
  for (let inst = module.globals.first; inst !== undefined; inst = inst.next)
    if (inst.op === Op.Variable || inst.decorations.length > 0) globals.id(inst, FREE);
  const values = new ValueIds(writing);
  const declarationsFirst = module.functions.toSorted((a, b) => Number(isImported(b)) - Number(isImported(a)));
  const uses = new Map(declarationsFirst.map((func) => [func, writeFunction(writing, values, func)]));
  const entryPoints = entryPointSection(writing, uses, modes);
  for (let inst = module.globals.first; inst !== undefined; inst = inst.next)
    if (isMetadata(inst)) globals.id(inst, FREE);
  const code = debug === undefined ? output.code : withDebugInfo(writing, values, uses, debug);
  const sources = sourceSection(writing);
  const processes = new Section();
  if (output.keepsDebugInfo)
    for (const text of module.processes) processes.add(Spv.OpModuleProcessed, stringWords(text));

  const { imports, strings, names, annotations, declarations, trailer } = output;
  const sections = [
    requirementSection(writing),
    imports,
    entryPoints,
    strings,
    sources,
    names,
    processes,
    annotations,
    declarations,
    code,
    trailer,
  ];
  const bytes = assemble(module.version, output.bound, sections);
  return options.canonicalizeIds ? withCanonicalIds(bytes) : bytes;
}

function requirementSection({ module, output, globals }: Writing): Section {
  const section = new Section();
  const { capabilities, extensions } = requirements(module, output, globals.types);
  for (const name of capabilities) section.add(Spv.OpCapability, [enumerant('Capability', name).value]);
  for (const name of extensions) section.add(Spv.OpExtension, stringWords(name));
  return section;
}

function entryPointSection(writing: Writing, uses: GlobalUses, modes: readonly ExecutionMode[]): Section {
  const { module, output, globals } = writing;
  const section = new Section();
  section.add(Spv.OpMemoryModel, [
    enumerant('AddressingModel', module.addressingModel).value,
    enumerant('MemoryModel', module.memoryModel).value,
  ]);
  for (const entry of module.entryPoints) {
    section
      .begin(Spv.OpEntryPoint)
      .word(enumerant('ExecutionModel', entry.stage).value)
      .word(output.functionId(entry.func));
    section
      .all(stringWords(entry.name))
      .all(interfaceOf(module, entry, uses).map((variable) => globals.id(variable, FREE)))
      .end();
  }
  for (const { func, opcode, words } of modes) section.add(opcode, [output.functionId(func), ...words]);
  return section;
}

function interfaceOf(module: Module, entry: EntryPoint, uses: GlobalUses): Instruction[] {
  const reached = uses.size === 1 ? [entry.func] : calleesFirst([entry.func]);
  const candidates = new Set(entry.interface);
  for (const func of reached) for (const global of uses.get(func) ?? []) candidates.add(global);
  return [...candidates].filter((global) => {
    if (global.isRemoved) return false;
    if (global.op.isOpaque)
      return (
        global.opaque.name === 'OpUntypedVariableKHR' &&
        (module.version >= SPIRV_1_4 || entry.interface.includes(global))
      );
    return (
      global.op === Op.Variable &&
      (module.version >= SPIRV_1_4 || global.type.mode === 'in' || global.type.mode === 'out')
    );
  });
}

interface ExecutionMode {
  readonly func: Func;
  readonly opcode: number;
  readonly words: readonly number[];
}

/** Declares what they name. Modes belong to the function, which entry points may share. */
function executionModesOf({ module, globals }: Writing): ExecutionMode[] {
  const entries = new Map(module.entryPoints.map((entry) => [entry.func, entry]));
  return [...entries.values()].flatMap(({ func, decorations }) =>
    decorations.map((mode) => {
      const { value, operands } = enumerant('ExecutionMode', mode.kind);
      const args = [...encodeArguments('ExecutionMode', mode, globals.unsignedId)];
      if (mode.kind === 'FPFastMathDefault') args[0] = globals.types.id(floatType(args[0]));
      return {
        func,
        opcode: operands[0] === 'id' ? Spv.OpExecutionModeId : Spv.OpExecutionMode,
        words: [value, ...args],
      };
    }),
  );
}

function sourceSection({ module, output }: Writing): Section {
  const section = new Section();
  if (!output.keepsDebugInfo) return section;
  for (const { language, version, file, text } of module.sources) {
    section.begin(Spv.OpSource).word(language).word(version);
    if (file !== undefined || text !== undefined) section.word(output.stringId(file ?? ''));
    const [first, ...rest] = text === undefined ? [] : textPieces(text, 4 * (MAX_INSTRUCTION_WORDS - 5));
    section.all(first === undefined ? [] : textWords(first)).end();
    for (const piece of rest) section.add(Spv.OpSourceContinued, textWords(piece));
  }
  for (const name of module.sourceExtensions) section.add(Spv.OpSourceExtension, stringWords(name));
  return section;
}

function assemble(version: number, bound: number, sections: readonly Section[]): Uint8Array {
  if (bound > MAX_ID_BOUND)
    throw new BurnishError(`the output needs ${bound} ids, past SPIR-V's limit of ${MAX_ID_BOUND}`);
  const words = new Int32Array(sections.reduce((sum, { length }) => sum + length, HEADER_WORDS));
  words.set([MAGIC, version, 0, bound, 0]);
  let offset = HEADER_WORDS;
  for (const { contents } of sections) {
    words.set(contents, offset);
    offset += contents.length;
  }
  const bytes = new Uint8Array(words.buffer);
  return bytes[0] === (MAGIC & 0xff) ? bytes : byteSwapped(bytes);
}
