/**
 * Adds `NonSemantic.Shader.DebugInfo` to code that has been written without it. So it can change no instruction, no
 * block, and not even the sign that a constant is declared with.
 */
import { FREE, signOfType } from '../../../../analysis/signs.ts';
import { type DebugInfo, Description, type Frame, type SourceVariable, type Span } from '../../../../ir/debug/info.ts';
import type { Func } from '../../../../ir/module.ts';
import { I32, type Type } from '../../../../ir/types.ts';
import { Debug, GlobalOperand } from '../../debug-set.ts';
import { Section } from '../section.ts';
import type { GlobalUses, ValueIds, Writing } from '../values.ts';
import { DescriptionWriter } from './descriptions.ts';
import type { Fact } from './knowledge.ts';
import { type Insertion, Planner } from './plan.ts';

/** Gives the code to write in place of `output.code`. */
export function withDebugInfo(writing: Writing, values: ValueIds, uses: GlobalUses, info: DebugInfo): Section {
  const descriptions = new DescriptionWriter(writing, info);
  const planner = new Planner(writing, values, descriptions, info.remains);
  for (const [func, globals] of uses) planner.plan(func, globals);
  descriptions.declareAll(planner.valued);

  const splicer = new Splicer(writing, values, descriptions, planner.valued);
  const words = writing.output.code.contents;
  let copied = 0;
  for (const insertion of planner.insertions) {
    splicer.code.copy(words.subarray(copied, insertion.at));
    splicer.insert(insertion);
    copied = insertion.at;
  }
  return splicer.code.copy(words.subarray(copied));
}

class Splicer {
  readonly code = new Section();
  private readonly writing: Writing;
  private readonly values: ValueIds;
  private readonly descriptions: DescriptionWriter;
  /** The others need no word of their being optimized out. RenderDoc does not tell one inlined call's from another's. */
  private readonly valued: ReadonlySet<Description>;
  private readonly defined = new Set<Description>();
  /** That of the function being written. */
  private outermost: Frame | undefined = undefined;
  /** What holds here. All of it ends with the block. */
  private scope: Description | undefined = undefined;
  private frame: Frame | undefined = undefined;
  private span: Span | undefined = undefined;

  constructor(writing: Writing, values: ValueIds, descriptions: DescriptionWriter, valued: ReadonlySet<Description>) {
    this.writing = writing;
    this.values = values;
    this.descriptions = descriptions;
    this.valued = valued;
  }

  insert({ startsBlock, func, statements, place }: Insertion): void {
    if (startsBlock) this.scope = this.frame = this.span = undefined;
    if (func !== undefined) this.define(func);
    for (const { variable, facts } of statements) {
      if (!this.valued.has(variable.description)) continue;
      this.enter(variable.scope ?? this.scopeOfGlobal(variable), variable.frame ?? this.outermost);
      for (const fact of facts) this.state(variable, fact);
    }
    this.enter(place?.scope, place?.frame);
    this.moveTo(place?.span);
  }

  /** RenderDoc forgets a statement on leaving the scope that it stands in, and crashes on one that stands in none. */
  private scopeOfGlobal({ description }: SourceVariable): Description | undefined {
    const unit = description.operands[GlobalOperand.Parent];
    return this.outermost?.definition ?? (unit instanceof Description ? unit : undefined);
  }

  private define(func: Func): void {
    const frame = func.debug?.frame;
    this.outermost = frame;
    const description = frame?.definition;
    if (description === undefined || this.defined.has(description)) return;
    this.defined.add(description);
    this.enter(description, frame);
    this.write(Debug.FunctionDefinition, [this.descriptions.id(description), this.writing.output.functionId(func)]);
  }

  private enter(scope: Description | undefined, frame: Frame | undefined): void {
    const { descriptions } = this;
    if (scope === this.scope && (scope === undefined || frame === this.frame)) return;
    if (scope === undefined) this.write(Debug.NoScope, []);
    else this.write(Debug.Scope, [descriptions.id(scope), ...descriptions.callId(frame as Frame)]);
    this.scope = scope;
    this.frame = frame;
  }

  private moveTo(span: Span | undefined): void {
    const { descriptions, span: old } = this;
    this.span = span;
    if (span?.source === old?.source && span?.bounds.some((bound, i) => bound !== old?.bounds[i]) !== true) return;
    if (span === undefined) this.write(Debug.NoLine, []);
    else
      this.write(Debug.Line, [descriptions.id(span.source), ...span.bounds.map(descriptions.numberId, descriptions)]);
  }

  private state({ description, type }: SourceVariable, { path, value, isHome }: Fact): void {
    const { descriptions, values } = this;
    const part = type && path.reduce((outer, index) => outer.part(index), type);
    // Another type might be one that cannot be declared, or only with a constant that is gone.
    const named = value ?? this.writing.module.constants.undef(part && isPlainData(part) ? part : I32);
    const sign = named.op.isConstant && part !== undefined ? signOfType(part.scalar) : FREE;
    this.write(isHome ? Debug.Declare : Debug.Value, [
      descriptions.id(description),
      values.isGlobal(named) ? this.writing.globals.id(named, sign) : values.localId(named),
      descriptions.bareId(Debug.Expression),
      ...path.map(descriptions.numberId, descriptions),
    ]);
  }

  private write(instruction: number, operands: readonly number[]): void {
    this.descriptions.write(this.code, instruction, operands);
  }
}

function isPlainData(type: Type): boolean {
  if (type.kind === 'struct') return type.members.every((field) => isPlainData(field.type));
  if (type.kind === 'array') return type.specLength === undefined && type.count > 0 && isPlainData(type.element);
  return type.kind === 'matrix' || (type.isScalarOrVector && (type.width >= 32 || type.scalar.kind === 'bool'));
}
