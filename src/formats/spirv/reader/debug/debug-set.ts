import { constantIndex } from '../../../../ir/constants.ts';
import { Description, Frame, type Place, type SourceVariable, WeakValue } from '../../../../ir/debug/info.ts';
import { NONE } from '../../../../ir/decorations.ts';
import { addToGroup } from '../../../../ir/groups.ts';
import type { Func } from '../../../../ir/module.ts';
import * as Op from '../../../../ir/ops/index.ts';
import type { ShaderStage } from '../../../../ir/stages.ts';
import { VOID } from '../../../../ir/types.ts';
import { Value } from '../../../../ir/value.ts';
import { DEREF, Debug, GlobalOperand } from '../../debug-set.ts';
import type { Source } from '../source.ts';
import { Descriptions, descriptionAt, functionAround, numberAt, parentOf, valueAt } from './descriptions.ts';
import { type Notes, tracePasts } from './pasts.ts';

/** In the others, an invocation's outputs can change without its doing. */
const OWN_OUTPUTS: readonly ShaderStage[] = ['Vertex', 'TessellationEvaluation', 'Fragment'];

/**
 * Reads `NonSemantic.Shader.DebugInfo`. Scopes and lines become the builder's location. What is said of a
 * variable leaves a placeholder in the code, until `finish` turns those into each location's past.
 */
export class DebugSetReader {
  /** Otherwise only lines are taken from it. */
  readonly keeps: boolean;
  private readonly source: Source;
  private readonly descriptions: Descriptions;
  /** The name of each source file, by its id. */
  private readonly files = new Map<number, string>();
  private readonly notes: Notes = { statements: new Map(), residents: new Map(), functions: new Map() };
  private readonly variables = new Map<Frame | undefined, Map<Description, SourceVariable>>();
  private readonly housed = new Set<SourceVariable>();
  /** The rest is about the function being read. */
  private func: Func | undefined = undefined;
  private nowhere: Place | undefined = undefined;
  private inlinedFrames = new Map<Description, Frame>();

  constructor(source: Source, keeps: boolean) {
    this.source = source;
    this.keeps = keeps;
    this.descriptions = new Descriptions(source);
  }

  private get isActive(): boolean {
    return this.keeps && this.files.size > 0;
  }

  noteString(): void {
    if (this.keeps) this.descriptions.noteString();
  }

  startFunction(func: Func): void {
    if (!this.isActive) return;
    this.descriptions.resolve();
    this.func = func;
    this.nowhere = { scope: undefined, frame: new Frame(), span: undefined };
    this.inlinedFrames = new Map();
    this.notes.functions.set(func, this.nowhere);
  }

  setLine(file: string, line: number, column: number): void {
    const { builder } = this.source;
    const place = builder.location?.place;
    builder.location = place === undefined ? { file, line, column } : { file, line, column, place };
  }

  clearLine(): void {
    const { builder } = this.source;
    const place = builder.location?.place;
    builder.location = place && { file: '', line: 0, column: 0, place: { ...place, span: undefined } };
  }

  /** Takes the instruction at the cursor. */
  read(set: string): void {
    const { cursor } = this.source;
    const [, id, , instruction] = [cursor.word(), cursor.word(), cursor.word(), cursor.word()];
    if (instruction === Debug.Source) this.files.set(id, this.source.string(cursor.words[cursor.at + 5]));
    if (instruction === Debug.Line) this.readLine();
    else if (instruction === Debug.NoLine) this.clearLine();
    // The id stays known, so that metadata which names it is not taken for damage.
    else if (!this.keeps) this.source.define(id, new Description(set, instruction));
    else if (instruction === Debug.Scope) this.readScope();
    else if (instruction === Debug.NoScope) this.moveTo(undefined, this.nowhere?.frame);
    else if (instruction === Debug.Declare || instruction === Debug.Value) this.readStatement(instruction);
    else if (instruction === Debug.FunctionDefinition) this.readDefinition();
    else this.descriptions.read(id, set, instruction);
  }

  finish(calleesFirst: readonly Func[]): void {
    if (!this.isActive) return;
    const { module } = this.source;
    this.descriptions.resolve();
    module.debug = this.descriptions.result();
    const ownsOutputs = module.entryPoints.every(({ stage }) => OWN_OUTPUTS.includes(stage));
    for (const description of this.descriptions.all) {
      const home = description.instruction === Debug.GlobalVariable && valueAt(description, GlobalOperand.Variable);
      if (
        home &&
        home.op === Op.Variable &&
        (home.type.mode === 'private' || (home.type.mode === 'out' && ownsOutputs))
      )
        this.house(this.variable(description, undefined), home);
    }
    tracePasts(calleesFirst, this.notes);
  }

  private readLine(): void {
    const { cursor, builder } = this.source;
    const file = this.files.get(cursor.words[cursor.at + 5]) ?? '';
    const source = this.keeps ? this.descriptions.next() : void cursor.word();
    const bounds = [this.number(), this.number(), this.number(), this.number()];
    const [line, , column] = bounds;
    const place = builder.location?.place ?? this.nowhere;
    builder.location =
      source === undefined || place === undefined
        ? { file, line, column }
        : { file, line, column, place: { scope: place.scope, frame: place.frame, span: { source, bounds } } };
  }

  private number(): number {
    return constantIndex(this.source.value(this.source.cursor.word())) ?? 0;
  }

  private readScope(): void {
    const { descriptions, source } = this;
    const scope = descriptions.next();
    this.moveTo(scope, this.frameAt(source.cursor.hasMore ? descriptions.next() : undefined));
  }

  private moveTo(scope: Description | undefined, frame: Frame | undefined): void {
    if (frame === undefined) return;
    const { builder } = this.source;
    const { file = '', line = 0, column = 0, place } = builder.location ?? {};
    builder.location = { file, line, column, place: { scope, frame, span: place?.span } };
  }

  /** The frame of a call that was inlined before Burnish saw it, or else the function's own. */
  private frameAt(inlinedAt: Description | undefined): Frame | undefined {
    const unseen = new Set<Description>();
    let call = inlinedAt;
    for (; call !== undefined && !this.inlinedFrames.has(call) && !unseen.has(call); call = descriptionAt(call, 2))
      unseen.add(call);
    let frame = (call && this.inlinedFrames.get(call)) ?? this.nowhere?.frame;
    for (const inner of [...unseen].reverse()) {
      if (frame === undefined) break;
      frame = new Frame({ scope: descriptionAt(inner, 1), frame, span: undefined }, numberAt(inner, 0));
      this.inlinedFrames.set(inner, frame);
    }
    return frame;
  }

  private readDefinition(): void {
    const { source, func, nowhere } = this;
    const description = this.descriptions.next();
    if (nowhere !== undefined && source.entity(source.cursor.word()) === func) nowhere.frame.definition = description;
  }

  /** A value is looked up without regard to scope: to carry it out of a construct would change the code. */
  private readStatement(instruction: number): void {
    const { source, descriptions } = this;
    const { cursor, builder } = source;
    if (this.nowhere === undefined) return;
    const variable = this.variable(descriptions.next(), builder.location?.place ?? this.nowhere);
    const id = cursor.word();
    const operand = source.entity(id);
    const expression = descriptions.next();
    const path: Value[] = [];
    while (cursor.hasMore) path.push(source.value(cursor.word()));

    const operation = descriptionAt(expression, 0);
    const dereferences = expression.operands.length === 1 && operation && numberAt(operation, 0) === DEREF;
    let value = operand instanceof Value && (operation === undefined || dereferences) ? operand : undefined;
    const isMemory = value?.type.kind === 'pointer' && value.type.mode !== 'global';
    // Writes are traced by their root, so a part of other memory cannot be a home.
    const isWhole = isMemory && path.length === 0 && value?.op !== Op.Access;
    const declares = isWhole && (instruction === Debug.Declare || dereferences === true);
    if (declares) this.house(variable, value as Value);
    else if (isMemory || dereferences) value = undefined;
    else if (path.length === 0 && value !== undefined) variable.type ??= source.declaredType(id);
    this.notes.statements.set(builder.emitAs(VOID, Op.Opaque, NONE), { variable, declares, path, value });
  }

  private house(variable: SourceVariable, home: Value): void {
    if (this.notes.residents.get(home)?.includes(variable)) return;
    addToGroup(this.notes.residents, home, variable);
    // Of one with several homes, as after unrolling, only the values can be told.
    variable.home = this.housed.has(variable) ? undefined : new WeakValue(home);
    variable.type = home.type.element;
    this.housed.add(variable);
  }

  /** There is one for each frame of its function. A statement may stand in code that was inlined there. */
  private variable(description: Description, place: Place | undefined): SourceVariable {
    const func = functionAround(parentOf(description));
    let at = place;
    while (at?.frame.caller !== undefined && functionAround(at.scope) !== func) at = at.frame.caller;
    const frame = func && at?.frame;
    const known = this.variables.get(frame) ?? new Map<Description, SourceVariable>();
    const scope = func && parentOf(description);
    const variable = known.get(description) ?? { description, scope, frame, type: undefined, home: undefined };
    this.variables.set(frame, known.set(description, variable));
    return variable;
  }
}
