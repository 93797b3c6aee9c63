import { addCase, addEdge, Builder, fallthroughJoin, joinAt } from '../../ir/builder.ts';
import { NONE } from '../../ir/decorations.ts';
import { Instruction, type OpaqueArgument } from '../../ir/instruction.ts';
import type { Join } from '../../ir/join.ts';
import { MAX_NESTING } from '../../ir/limits.ts';
import type { Func, Module } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import { type OpInfo, opNamed } from '../../ir/ops/op.ts';
import type { Region } from '../../ir/region.ts';
import { pointerTo, type Type, VOID } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { nameIn } from './labels.ts';
import type { TermParser } from './parse-terms.ts';
import { fail, type Token, type Tokens } from './tokens.ts';

/** A result or a param, as the text introduces it. */
export interface Declaration {
  readonly label: Token;
  readonly type: Type | undefined;
  readonly flags: number;
}

interface EnteredParam extends Declaration {
  readonly first: Value;
}

/** Parses instructions and regions. What it builds may be invalid: the validator has the last word. */
export class CodeParser {
  /** Where each instruction's op stands. */
  readonly places = new Map<Instruction, Token>();
  private readonly terms: TermParser;
  private readonly tokens: Tokens;
  private readonly builder: Builder;
  private readonly locals = new Map<string, Value>();
  private readonly scope: string[] = [];
  private depth = 0;

  constructor(terms: TermParser, module: Module) {
    this.terms = terms;
    this.tokens = terms.tokens;
    this.builder = new Builder(module);
  }

  local(label: Token): Value | undefined {
    return this.locals.get(label.text);
  }

  declaration(): Declaration {
    const label = this.tokens.take('a %name', 'value');
    return { label, type: this.tokens.accept(':') ? this.terms.type() : undefined, flags: this.terms.flags() };
  }

  /** A param that states no type has that of the first value sent to it. */
  addParams(join: Join, declarations: readonly Declaration[]): void {
    for (const [index, { label, type, flags }] of declarations.entries()) {
      const known = type ?? join.jumps[0]?.operands[index]?.type;
      const param = join.addParam(known ?? fail(`${label.text} needs a type, since nothing gives it a value`, label));
      param.name = nameIn(label.text);
      param.flags = flags;
    }
  }

  body(func: Func, params: readonly Declaration[]): void {
    this.bindParams(func.entry, params);
    this.region(func.body);
    this.leaveScope(0);
  }

  /** `defined` hears of it before its decorations are read, since these may lead back to it. */
  global(defined?: (global: Instruction) => void): void {
    const { globals } = this.builder.module;
    const results = this.results();
    const [op, place] = this.op();
    if (op.isConstruct || op.isTerminator) fail(`${op.name} may not stand among the globals`, place);
    const global = this.operation(op, place, results, globals);
    defined?.(global);
    this.attributes(global, place);
  }

  private region(region: Region): void {
    const scope = this.scope.length;
    if (this.depth++ > MAX_NESTING)
      fail(`control flow nests deeper than the limit of ${MAX_NESTING}`, this.tokens.peek());
    this.tokens.expect('{');
    while (!this.tokens.accept('}')) if (!this.tokens.accept(';')) this.instruction(region);
    if (region.owner?.op === Op.If && !region.last?.op.isTerminator) this.impliedYield(region);
    this.leaveScope(scope);
    this.depth--;
  }

  private impliedYield(arm: Region): void {
    this.places.set(this.builder.atEnd(arm).jump((arm.owner as Instruction).target), this.tokens.peek(-1));
  }

  private instruction(region: Region): void {
    const results = this.results();
    const [op, place] = this.op();
    if (op.isConstruct) {
      const construct = op === Op.Loop ? this.loop(region, place) : this.branch(op, region, place);
      this.addParams(construct.target, results);
      this.bindParams(construct.target, results);
    } else {
      const inst = this.operation(op, place, results, region);
      if (op.isJump) this.aim(inst, place);
      else if (op === Op.RepeatIf) this.repeatEdges(inst, place);
      this.attributes(inst, place);
      if (results.length > 0) this.bind(results[0].label, inst);
    }
  }

  private results(): readonly Declaration[] {
    if (this.tokens.peek().kind !== 'value') return NONE;
    const results = this.tokens.separated(() => this.declaration());
    this.tokens.expect('=');
    return results;
  }

  private op(): [OpInfo, Token] {
    const place = this.tokens.take('an instruction', 'word');
    const op = opNamed(place.text);
    if (op === undefined || op.isConstant || op === Op.Param || op === Op.Enter)
      fail(`unknown op ${place.text}`, place);
    return [op, place];
  }

  private attributes(inst: Instruction, place: Token): void {
    const { tokens, terms } = this;
    this.places.set(inst, place);
    inst.flags |= terms.flags();
    inst.decorations = terms.decorations();
    if (!tokens.accept('at')) return;
    const file = terms.name('a file name');
    tokens.expect(':');
    const line = terms.literal();
    tokens.expect(':');
    inst.location = { file, line, column: terms.literal() };
  }

  /** Any instruction but a construct. */
  private operation(op: OpInfo, place: Token, results: readonly Declaration[], region: Region): Instruction {
    if (results.length > 1) fail(`${op.name} has only one result`, results[1].label);
    const inst = this.operands(op, place, results[0]?.type);
    region.insert(inst);
    if (results.length === 0) return inst;
    const [{ label, flags }] = results;
    if (inst.type === VOID && !op.isOpaque && op !== Op.Call) fail(`${op.name} has no result`, label);
    inst.name = nameIn(label.text);
    inst.flags = flags;
    return inst;
  }

  private operands(op: OpInfo, place: Token, stated: Type | undefined): Instruction {
    const { tokens, terms } = this;
    if (op.isOpaque) return this.opaque(op, stated);
    if (op === Op.Variable) {
      const type = pointerTo(terms.mode(), terms.dataType(), stated?.stride);
      if (type !== (stated ?? type)) fail('the stated type is not that of the variable', place);
      return new Instruction(op, type, tokens.accept('=') ? [terms.value()] : NONE);
    }
    if (op === Op.Call) {
      const callee = terms.func();
      const call = new Instruction(
        op,
        stated ?? callee.returnType,
        tokens.enclosed('(', ')', () => terms.value()),
      );
      call.payload = callee;
      return call;
    }
    const literals = tokens.at('<') ? tokens.enclosed('<', '>', () => terms.literal()) : NONE;
    const operands = this.atOperand ? tokens.separated(() => terms.value()) : NONE;
    const type = stated ?? op.signature.infer(operands, literals);
    if (type === undefined) fail(`the result type of ${op.name} does not follow from these operands`, place);
    return new Instruction(op, type, operands, literals);
  }

  /** Operands start on the line of their op. */
  private get atOperand(): boolean {
    const { kind, text } = this.tokens.peek();
    return this.tokens.isOnSameLine && kind !== 'symbol' && kind !== 'flag' && kind !== 'decoration' && text !== 'at';
  }

  private opaque(op: OpInfo, type: Type | undefined): Instruction {
    const { tokens, terms } = this;
    const name = terms.name('the name of an instruction');
    const operands: Value[] = [];
    const args = tokens.optionalList((): OpaqueArgument => {
      const { kind } = tokens.peek();
      if (kind === 'number') return { kind: 'literal', word: terms.literal() };
      if (kind === 'string' && !terms.atTypedConstant) return { kind: 'string', text: terms.name('a string') };
      if (tokens.accept('type')) return { kind: 'type', type: terms.type() };
      if (tokens.accept('fn')) return { kind: 'function', func: terms.func() };
      const operand = terms.value();
      operands.push(operand);
      return { kind: 'operand', type: tokens.accept('as') ? terms.type() : operand.type };
    });
    const inst = new Instruction(op, type?.signless ?? VOID, operands);
    inst.payload = { name, type, args };
    return inst;
  }

  /** Sends a jump to the nearest construct of its kind. A fallthrough waits for the next case. */
  private aim(jump: Instruction, place: Token): void {
    const { op } = jump;
    const kind = op === Op.Yield ? Op.If : op === Op.Leave || op === Op.Fallthrough ? Op.Switch : Op.Loop;
    const construct = enclosing(kind, jump, place);
    if (op === Op.Repeat || op === Op.Continue) jump.setTarget(construct.regions[op === Op.Repeat ? 0 : 1].join);
    else if (op !== Op.Fallthrough) jump.setTarget(construct.target);
    else if (jump.region?.owner !== construct) fail('fallthrough must stand directly in a case', place);
  }

  private repeatEdges(test: Instruction, place: Token): void {
    const loop = enclosing(Op.Loop, test, place);
    const values = (): Value[] => this.tokens.optionalList(() => this.terms.value());
    addEdge(test, Op.Repeat, joinAt(loop.regions[0]), values());
    addEdge(test, Op.Break, loop.target, this.tokens.accept('else') ? values() : NONE);
  }

  /** An if or a switch. */
  private branch(op: OpInfo, region: Region, place: Token): Instruction {
    const operand = this.terms.value();
    const builder = this.builder.atEnd(region);
    const construct = op === Op.If ? builder.if(operand) : builder.switch(operand);
    this.attributes(construct, place);
    if (op === Op.If) {
      this.region(construct.regions[0]);
      if (this.tokens.accept('else')) this.region(construct.regions[1]);
      else this.impliedYield(construct.regions[1]);
      return construct;
    }
    if (operand.type.kind !== 'int') fail('the selector of a switch must be an integer', place);
    this.tokens.expect('{');
    while (!this.tokens.accept('}')) this.case(construct);
    const last = construct.regions.at(-1)?.last;
    if (last?.op === Op.Fallthrough) fail('the last case has none to fall into', this.places.get(last) ?? place);
    return construct;
  }

  private case(construct: Instruction): void {
    const { tokens, terms } = this;
    if (!tokens.accept('case') && !tokens.at('default')) tokens.expected("'case' or 'default'");
    const labels = tokens.separated(() =>
      tokens.accept('default') ? undefined : terms.scalar(construct.operands[0].type),
    );
    const before = construct.regions.at(-1)?.last;
    const region = addCase(
      construct,
      labels.filter((label) => label !== undefined),
      labels.includes(undefined),
    );
    const scope = this.scope.length;
    if (tokens.at('(')) this.enter(fallthroughJoin(region), this.enteredParams());
    if (before?.op === Op.Fallthrough) before.setTarget(fallthroughJoin(region));
    this.region(region);
    this.leaveScope(scope);
  }

  private loop(region: Region, place: Token): Instruction {
    const params = this.enteredParams();
    const loop = this.builder.atEnd(region).loop(NONE);
    const [body, continuing] = loop.regions;
    this.attributes(loop, place);
    const scope = this.scope.length;
    this.enter(joinAt(body), params);
    this.region(body);
    this.tokens.expect('continuing');
    const carried = this.tokens.optionalList(() => this.declaration());
    this.addParams(joinAt(continuing), carried);
    this.bindParams(joinAt(continuing), carried);
    this.region(continuing);
    this.leaveScope(scope);
    return loop;
  }

  private enteredParams(): EnteredParam[] {
    return this.tokens.optionalList(() => {
      const declaration = this.declaration();
      this.tokens.expect('=');
      return { ...declaration, first: this.terms.value() };
    });
  }

  /** For a join whose only jump so far is its `enter` edge. */
  private enter(join: Join, params: readonly EnteredParam[]): void {
    join.jumps[0].setOperands(params.map(({ first }) => first));
    this.addParams(join, params);
    this.bindParams(join, params);
  }

  private bindParams(join: Join, declarations: readonly Declaration[]): void {
    for (const [index, { label }] of declarations.entries()) this.bind(label, join.params[index]);
  }

  private bind(label: Token, value: Value): void {
    if (this.locals.has(label.text)) fail(`${label.text} is already defined`, label);
    this.locals.set(label.text, value);
    this.scope.push(label.text);
  }

  private leaveScope(scope: number): void {
    for (const label of this.scope.splice(scope)) this.locals.delete(label);
  }
}

function enclosing(kind: OpInfo, inst: Instruction, place: Token): Instruction {
  let region = inst.region;
  while (region !== undefined && region.owner?.op !== kind) region = region.parent;
  return region?.owner ?? fail(`${inst.op.name} stands in no ${kind.name}`, place);
}
