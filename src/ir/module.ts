import { ConstantPool } from './constants.ts';
import type { DebugFunction, DebugInfo } from './debug/info.ts';
import { type Decoration, NONE } from './decorations.ts';
import { type Dialect, PLAIN_DIALECT } from './dialect.ts';
import { Editor } from './edit.ts';
import { type Features, featuresOfVersion } from './features.ts';
import type { Instruction } from './instruction.ts';
import { Join, type Param } from './join.ts';
import * as Op from './ops/index.ts';
import { Region } from './region.ts';
import type { ShaderStage } from './stages.ts';
import type { Type } from './types.ts';

export class Func {
  name: string | undefined;
  /** Signless, as the types of its params are. */
  returnType: Type;
  readonly body = new Region();
  /** Holds the params. */
  readonly entry: Join = new Join(undefined, this.body);
  hint: 'inline' | 'dont_inline' | undefined = undefined;
  /** `Flag.Relaxed`, if its result is. */
  flags = 0;
  decorations: readonly Decoration[] = NONE;
  debug: DebugFunction | undefined = undefined;

  constructor(name: string | undefined, returnType: Type) {
    this.name = name;
    this.returnType = returnType.signless;
    this.body.join = this.entry;
  }

  get params(): readonly Param[] {
    return this.entry.params;
  }
}

export interface EntryPoint {
  readonly stage: ShaderStage;
  readonly name: string;
  func: Func;
  /** Execution modes: `LocalSize`, `OriginUpperLeft`, … */
  decorations: readonly Decoration[];
  /**
   * The globals that it declares, used or not. A writer adds those that its code uses, and skips
   * those that have been removed. Being listed here is not a use.
   */
  interface: Instruction[];
}

/** What `OpSource` says of the text that a module was compiled from. */
export interface SourceText {
  readonly language: number;
  readonly version: number;
  readonly file: string | undefined;
  readonly text: string | undefined;
}

export class Module {
  /** The version that SPIR-V written from it declares, as `0x10300` for 1.3. Passes ask `mayUse` instead. */
  version = 0x10000;
  /** What rewrites may bring in. A reader sets all that its format has, and a run narrows that. No format stores it. */
  features: Features = featuresOfVersion(this.version);
  dialect: Dialect = PLAIN_DIALECT;
  addressingModel = 'Logical';
  memoryModel = 'GLSL450';
  readonly capabilities = new Set<string>(['Shader']);
  readonly extensions = new Set<string>();
  sources: SourceText[] = [];
  /** The extensions of the source language, and the tools that have processed the module. Debug information. */
  sourceExtensions: string[] = [];
  processes: string[] = [];
  debug: DebugInfo | undefined = undefined;
  /**
   * The scope around every function: variables, specialization constants, and ordinary
   * instructions that compute on those. One with a decoration is observable even if unused.
   */
  readonly globals = new Region();
  functions: Func[] = [];
  entryPoints: EntryPoint[] = [];
  readonly constants: ConstantPool;
  readonly editor: Editor = new Editor(this);

  /** Modules that share a pool can exchange constants. */
  constructor(constants = new ConstantPool()) {
    this.constants = constants;
  }

  mayUse(wanted: Features): boolean {
    return (wanted & ~this.features) === 0;
  }

  /** A snapshot of the global variables. */
  variables(): Instruction[] {
    return this.globals.instructions().filter((inst) => inst.op === Op.Variable);
  }
}

/** Whether it is of a non-semantic set, which some tool or runtime reads. */
export function isMetadata(inst: Instruction): boolean {
  return inst.op === Op.Opaque && inst.payload !== undefined && inst.opaque.name.startsWith('NonSemantic.');
}

export function versionName(version: number): string {
  return `${version >> 16}.${(version >> 8) & 0xff}`;
}
