/** What the names of a file stand for, and where in it the reader is. */

import type { Instruction } from '../../../ir/instruction.ts';
import type { Func, Module } from '../../../ir/module.ts';
import type { Value } from '../../../ir/value.ts';
import { fail, Lack } from '../../source/fault.ts';
import { MemoryUses } from './aliases.ts';
import { Emitter } from './emitter.ts';
import type { Operand } from './operand.ts';
import { Phase } from './operand.ts';
import type { Assignment, Declaration, Expression, Name } from './syntax.ts';
import type { Type } from './types.ts';

/** A user's function. */
export class Callable {
  readonly func: Func;
  readonly params: readonly Type[];
  readonly result: Type;
  readonly memory = new MemoryUses();
  isEntryPoint = false;
  mustUse = false;
  /** For each stage that cannot run it, the first reason. */
  readonly unfitFor = new Map<string, { readonly at: number; readonly what: string }>();

  constructor(func: Func, params: readonly Type[], result: Type) {
    this.func = func;
    this.params = params;
    this.result = result;
  }
}

export interface OpenLoop {
  readonly construct: Instruction;
  /** Those met so far, reachable or not. */
  continues: number;
  inContinuing: boolean;
}

export interface Local {
  readonly operand: Operand;
  /** The loop in whose body it is declared after a `continue`. Its continuing block may not name it. */
  readonly skippedIn: OpenLoop | undefined;
}

type Evaluator = (cx: Context, node: Expression) => Operand;

export class Context {
  readonly module: Module;
  readonly emitter: Emitter;
  readonly extensions: ReadonlySet<string>;
  readonly globals = new Map<string, Operand | Type | Callable>();
  readonly locals = new Map<Declaration, Local>();
  /** The literals met so far, by their text. */
  readonly literals = new Map<string, Operand>();
  /** The function being read. */
  callable: Callable | undefined = undefined;
  /** The variables that hold its arrays and matrices so that they can be indexed. */
  readonly copies = new Map<Value, Instruction>();
  /** The assignments to a swizzle that names every lane of its vector. */
  readonly wholeSwizzles = new Set<Assignment>();
  expressionDepth = 0;
  /** The size of all the values that overrides have indexed outside functions. */
  selectedBytes = 0;
  private readonly evaluator: Evaluator;

  constructor(module: Module, extensions: ReadonlySet<string>, evaluator: Evaluator) {
    this.module = module;
    this.emitter = new Emitter(module);
    this.extensions = extensions;
    this.evaluator = evaluator;
  }

  /** For the arguments of calls, types and attributes, which are themselves parts of expressions. */
  evaluate(node: Expression): Operand {
    return this.evaluator(this, node);
  }

  /** An integer const-expression, as attributes take. */
  evaluateInteger(node: Expression): number {
    const operand = this.evaluate(node);
    if (!operand.type.isInteger || operand.phase !== Phase.Const) fail(node.at, 'expected an integer const-expression');
    return operand.knownLanes[0];
  }

  /** Undefined for what is predeclared, or not declared at all. */
  lookUp({ at, name, local, template }: Name): Operand | Type | Callable | undefined {
    const known = local && this.locals.get(local);
    if (known?.skippedIn?.inContinuing) fail(at, `a continue skips the declaration of '${name}'`);
    const meaning = known?.operand ?? this.globals.get(name);
    if (meaning !== undefined && template.length > 0) fail(at, `'${name}' takes no template arguments`);
    return meaning;
  }

  /** Returns to module scope, from wherever in a declaration. */
  leaveDeclaration(): void {
    this.callable = undefined;
    this.locals.clear();
    this.copies.clear();
    this.expressionDepth = 0;
    this.emitter.isEvaluated = true;
    this.emitter.enter(this.module.globals);
  }

  needExtension(extension: string, at: number, what: string): void {
    if (!this.extensions.has(extension)) throw new Lack(at, `${what} needs 'enable ${extension};'`);
  }

  needFunction(at: number, what: string): Callable {
    return this.callable ?? fail(at, `${what} cannot be used outside a function`);
  }

  /** Notes that only these stages can run the current function. */
  restrictTo(stages: readonly string[], at: number, what: string): void {
    const { unfitFor } = this.needFunction(at, what);
    for (const stage of ['vertex', 'fragment', 'compute'])
      if (!stages.includes(stage) && !unfitFor.has(stage)) unfitFor.set(stage, { at, what });
  }
}
