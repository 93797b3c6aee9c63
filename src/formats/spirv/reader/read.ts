/**
 * Reads SPIR-V by following the branches from each function's entry, so unreachable blocks are never read.
 *
 * While a construct is open, its merge block, continue target and cases stand for joins, and a branch to one is a jump.
 * A value that is used after its construct is carried out as a result. Each instruction is checked against its op's
 * signature, which is less than a full validation. The framing of the whole file is checked first, so that a damaged
 * module is an error and never `Unmodelled`.
 */
import { Builder } from '../../../ir/builder.ts';
import type { Decoration, DecorationKind } from '../../../ir/decorations.ts';
import { Unmodelled } from '../../../ir/error.ts';
import { checkExtents } from '../../../ir/extent.ts';
import { featuresOfVersion } from '../../../ir/features.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { isImported, standInFor } from '../../../ir/linkage.ts';
import { type Func, isMetadata, type Module, versionName } from '../../../ir/module.ts';
import * as Op from '../../../ir/ops/index.ts';
import type { ShaderStage } from '../../../ir/stages.ts';
import { Type, VOID } from '../../../ir/types.ts';
import { calleesFirst, someInstruction } from '../../../ir/walk.ts';
import { isBufferBlock } from '../binary.ts';
import { modeOf } from '../grammar.ts';
import * as Spv from '../opcodes.generated.ts';
import { ANYWHERE, type FunctionBody, scanFunction } from './blocks.ts';
import { ConstantReader } from './constants.ts';
import { ControlFlowReader } from './control-flow.ts';
import { Cursor } from './cursor.ts';
import { DebugInfoReader } from './debug/index.ts';
import { checkFraming } from './framing.ts';
import { readOpaque } from './opaque.ts';
import { checkTypes } from './operations.ts';
import { defineResult } from './results.ts';
import { type ReadOptions, Source } from './source.ts';
import { excused } from './stretching.ts';
import { TypeReader } from './types.ts';

const NEWEST_VERSION = 0x10600;
const FLOAT_CONTROLS = new Set<DecorationKind>([
  'DenormPreserve',
  'DenormFlushToZero',
  'SignedZeroInfNanPreserve',
  'RoundingModeRTE',
  'RoundingModeRTZ',
  'RoundingModeRTPINTEL',
  'RoundingModeRTNINTEL',
  'FPFastMathDefault',
  'ContractionOff',
]);
const REFLECTION_ONLY = new Set<DecorationKind>(['UserSemantic', 'UserTypeGOOGLE', 'CounterBuffer']);
/** The globals with a result type that the grammar does not call constants. */
const OTHER_GLOBALS = new Set([Spv.OpUndef, Spv.OpUntypedVariableKHR, Spv.OpPoisonKHR]);

export function readSpirv(bytes: Uint8Array, options: ReadOptions = {}): Module {
  const source = new Source(new Cursor(bytes), options);
  try {
    return new ModuleReader(source).read();
  } catch (thrown) {
    const error = excused(thrown, source.module);
    if (error instanceof Unmodelled) checkFraming(source.cursor);
    throw error;
  }
}

class ModuleReader {
  private readonly source: Source;
  private readonly debugInfo: DebugInfoReader;
  private readonly types: TypeReader;
  private readonly constants: ConstantReader;
  private readonly entryPointOffsets: number[] = [];
  private readonly executionModes = new Map<number, Decoration[]>();
  private readonly bodies: FunctionBody[] = [];
  private readonly calls = new Map<Func, readonly Func[]>();
  private readonly symbols = new Set<string>();
  private hasMemoryModel = false;

  constructor(source: Source) {
    this.source = source;
    this.debugInfo = new DebugInfoReader(source);
    this.types = new TypeReader(source);
    this.constants = new ConstantReader(source);
  }

  read(): Module {
    const { source } = this;
    const { cursor, module, annotations } = source;
    this.readVersion();
    module.capabilities.clear();
    const isWanted = this.isWanted.bind(this);
    while (cursor.advance()) {
      if (cursor.opcode === Spv.OpFunction) this.bodies.push(scanFunction(source));
      else if (this.bodies.length > 0 && !ANYWHERE.has(cursor.opcode))
        cursor.fail(`${cursor.row.name} stands after the first function`);
      else if (!annotations.read(isWanted) && !this.debugInfo.read()) this.readGlobal();
    }
    if (!this.hasMemoryModel) cursor.failAt(cursor.end, 'truncated or ill-formed: there is no OpMemoryModel');
    if (!module.capabilities.has('Linkage')) {
      if (this.entryPointOffsets.length === 0) cursor.failAt(cursor.end, 'the module has no entry point');
      if (this.bodies.length === 0) cursor.failAt(cursor.end, 'truncated: the file ends before its first function');
    }
    this.types.finish();
    // `FPFastMathDefault` names a float type, which the IR gives as its width.
    annotations.resolveIds((id) => (source.entity(id) instanceof Type ? source.type(id).width : source.value(id)));
    for (const at of this.entryPointOffsets) this.readEntryPoint(at);
    for (const body of this.bodies) {
      source.callees = [];
      this.debugInfo.debugSet.startFunction(body.func);
      if (isImported(body.func)) standInFor(body.func, new Builder(module));
      else new ControlFlowReader(source, body, this.debugInfo).read();
      this.calls.set(body.func, source.callees);
      module.functions.push(body.func);
    }
    this.debugInfo.finish(this.orderedByCalls());
    checkExtents(module, this.types.mostScalars);
    return module;
  }

  private readVersion(): void {
    const { cursor, module } = this.source;
    module.version = cursor.words[1];
    module.features = featuresOfVersion(module.version);
    if (module.version < 0x10000 || module.version & 0xff0000ff)
      cursor.failAt(1, `0x${module.version.toString(16)} is no version of SPIR-V`);
    if (module.version > NEWEST_VERSION)
      cursor.giveUp(`SPIR-V ${versionName(module.version)} is not supported, only 1.0 to 1.6`, 1);
  }

  private isWanted({ kind, args }: Decoration): boolean {
    if (kind === 'LinkageAttributes') this.noteSymbol(args[0] as string, args[1] as string);
    return !(this.source.options.stripNonSemantic && REFLECTION_ONLY.has(kind));
  }

  private noteSymbol(name: string, linkage: string): void {
    const { cursor, module } = this.source;
    if (!module.capabilities.has('Linkage')) cursor.fail('LinkageAttributes needs the capability Linkage');
    // The linker may put another definition in its place, or make one thing of two.
    if (linkage === 'WeakAMD') cursor.giveUp(`the symbol ${JSON.stringify(name)} is weak`);
    if (this.symbols.has(name)) cursor.giveUp(`two symbols are called ${JSON.stringify(name)}`);
    this.symbols.add(name);
  }

  private readGlobal(): void {
    const { source } = this;
    const { cursor, module } = source;
    switch (cursor.opcode) {
      case Spv.OpCapability: {
        const { name } = cursor.enumerant('Capability');
        if (name === 'Kernel' || name === 'Addresses')
          cursor.giveUp('this is an OpenCL kernel; Burnish optimizes only Vulkan shaders');
        if (name === 'GraphARM') cursor.giveUp('data graphs (GraphARM) are not supported');
        module.capabilities.add(name);
        return;
      }
      case Spv.OpExtension:
        module.extensions.add(cursor.string());
        return;
      case Spv.OpExtInstImport:
        source.instructionSets.set(cursor.word(), cursor.string());
        return;
      case Spv.OpMemoryModel:
        module.addressingModel = cursor.enumerant('AddressingModel').name;
        module.memoryModel = cursor.enumerant('MemoryModel').name;
        this.hasMemoryModel = true;
        return;
      case Spv.OpEntryPoint:
        this.entryPointOffsets.push(cursor.at);
        return;
      case Spv.OpExecutionMode:
      case Spv.OpExecutionModeId:
        this.readExecutionMode();
        return;
      case Spv.OpVariable:
        this.readVariable();
        return;
      case Spv.OpExtInst:
      case Spv.OpExtInstWithForwardRefsKHR:
        this.readMetadata();
        return;
    }
    const { name, operands } = cursor.row;
    if (name.startsWith('OpType')) this.types.read();
    else if (operands[0] === 'type' && (name.includes('Constant') || OTHER_GLOBALS.has(cursor.opcode)))
      this.constants.read();
    else cursor.misplaced('outside a function');
  }

  private readExecutionMode(): void {
    const { source } = this;
    const id = source.cursor.word();
    const mode = source.annotations.decoration(source.cursor.enumerant('ExecutionMode'));
    if (FLOAT_CONTROLS.has(mode.kind)) source.hasFloatControls = true;
    this.executionModes.set(id, [...(this.executionModes.get(id) ?? []), mode]);
  }

  private readVariable(): void {
    const { source } = this;
    const { cursor } = source;
    const type = source.type(cursor.word());
    const id = cursor.word();
    const stated = modeOf(cursor.enumerant('StorageClass').name);
    const mode = stated === 'ubo' && isBufferBlock(type.element) ? 'ssbo' : stated;
    if (type.mode !== mode || mode === 'function')
      cursor.fail("a global variable's storage class is Function, or differs from its type's");
    const variable = source.builder.emitAs(type, Op.Variable, cursor.hasMore ? [source.value(cursor.word())] : []);
    checkTypes(cursor, Op.Variable, variable);
    defineResult(source, id, variable, type);
  }

  /** An instruction of a non-semantic set is an effect, which keeps all that it names. */
  private readMetadata(): void {
    const { source } = this;
    const { cursor } = source;
    const [type, id] = [source.type(cursor.word()), cursor.word()];
    const name = source.instructionSets.get(cursor.word()) ?? '';
    if (!name.startsWith('NonSemantic.')) cursor.misplaced('outside a function');
    if (cursor.opcode !== Spv.OpExtInst) cursor.giveUp(`the ${name} instructions name later ones`);
    const metadata = readOpaque(source, Op.Opaque, { name, type, kinds: ['word', 'id*'] }, source.value.bind(source));
    defineResult(source, id, metadata, type);
  }

  private readEntryPoint(at: number): void {
    const { source } = this;
    const { cursor } = source;
    cursor.seek(at);
    const stage = cursor.enumerant('ExecutionModel').name as ShaderStage;
    const id = cursor.word();
    const func = source.func(id);
    if (func.returnType !== VOID || func.params.length > 0)
      cursor.fail('an entry point takes parameters or returns a value');
    const name = cursor.string();
    const variables = new Set<Instruction>();
    while (cursor.hasMore) {
      const variable = source.value(cursor.word());
      if (variable.op !== Op.Variable && variable.op !== Op.OpaquePure)
        cursor.fail("an entry point's interface lists something that is not a variable");
      variables.add(variable as Instruction);
    }
    source.module.entryPoints.push({
      stage,
      name,
      func,
      decorations: this.executionModes.get(id) ?? [],
      interface: [...variables],
    });
  }

  /** Each function after its callees. Refuses recursion. */
  private orderedByCalls(): Func[] {
    const { cursor, module } = this.source;
    const calleesOf = (func: Func): readonly Func[] => this.calls.get(func) as Func[];
    const done = new Set<Func>();
    for (const func of calleesFirst(module.functions, calleesOf)) {
      if (calleesOf(func).some((callee) => !done.has(callee))) {
        const { at } = this.bodies.find((body) => body.func === func) as FunctionBody;
        const subject = func.name === undefined ? 'a function' : `the function ${func.name}`;
        if (someInstruction(func.body, isMetadata))
          cursor.giveUp(`non-semantic instructions may name ${subject} within itself`, at);
        if (
          calleesFirst(
            module.entryPoints.map((entry) => entry.func),
            calleesOf,
          ).includes(func)
        )
          cursor.failAt(at, `${subject} is recursive, which Vulkan forbids`);
        cursor.giveUp(`${subject} is recursive, though no entry point calls it`, at);
      }
      done.add(func);
    }
    return [...done];
  }
}
