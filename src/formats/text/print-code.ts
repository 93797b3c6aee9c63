import type { Instruction } from '../../ir/instruction.ts';
import type { Join, Param } from '../../ir/join.ts';
import type { Func } from '../../ir/module.ts';
import * as Op from '../../ir/ops/index.ts';
import type { Region } from '../../ir/region.ts';
import { type Type, VOID } from '../../ir/types.ts';
import { spellName } from './labels.ts';
import { spellScalar, spellUnsigned } from './numbers.ts';
import type { TermPrinter } from './print-terms.ts';

/** Deeper regions are indented no further, or the text would grow with the square of the depth. */
const DEEPEST_INDENT = 40;

/** Turns functions and instructions into lines. */
export class CodePrinter {
  readonly lines: string[] = [];
  /** The source lines of the instructions that have one, by their places in `lines`. */
  readonly sourceLines = new Map<number, number>();
  private readonly terms: TermPrinter;
  private readonly keepsLocations: boolean;
  private depth = 0;

  constructor(terms: TermPrinter, keepsLocations: boolean) {
    this.terms = terms;
    this.keepsLocations = keepsLocations;
  }

  function(func: Func): void {
    const { terms } = this;
    terms.enterFunction();
    const result = func.returnType === VOID ? '' : ` -> ${terms.type(func.returnType)}`;
    const attributes = `${func.hint === undefined ? '' : ` !${func.hint}`}${terms.flags(func.flags)}${terms.decorations(func)}`;
    this.line(`fn ${terms.func(func)}(${this.params(func.entry)})${result}${attributes} {`);
    this.region(func.body);
    this.line('}');
  }

  instruction(inst: Instruction): void {
    if (inst.location !== undefined) this.sourceLines.set(this.lines.length, inst.location.line);
    if (inst.op === Op.If) this.if(inst);
    else if (inst.op === Op.Switch) this.switch(inst);
    else if (inst.op === Op.Loop) this.loop(inst);
    else this.line(this.simple(inst));
  }

  private line(text: string): void {
    this.lines.push('  '.repeat(Math.min(this.depth, DEEPEST_INDENT)) + text);
  }

  private region(region: Region): void {
    this.depth++;
    for (let inst = region.first; inst !== undefined; inst = inst.next)
      if (!this.isImplied(inst)) this.instruction(inst);
    this.depth--;
  }

  private isImplied(inst: Instruction): boolean {
    return inst.op === Op.Yield && inst.operands.length === 0 && this.attributes(inst) === '';
  }

  /** A region that holds only a terminator, as it stands on its construct's line. */
  private inline({ isEmpty, last }: Region): string | undefined {
    if (!isEmpty || !last?.op.isTerminator) return undefined;
    return this.isImplied(last) ? '{}' : `{ ${this.simple(last)} }`;
  }

  /** Prints a region after `head`, and gives back the text that its last line starts with. */
  private block(head: string, region: Region): string {
    const inline = this.inline(region);
    if (inline !== undefined) return `${head} ${inline}`;
    this.line(`${head} {`);
    this.region(region);
    return '}';
  }

  private if(construct: Instruction): void {
    const [then, otherwise] = construct.regions;
    const tail = this.block(this.head(construct, ` ${this.terms.list(construct.operands)}`), then);
    this.line(this.inline(otherwise) === '{}' ? tail : this.block(`${tail} else`, otherwise));
  }

  private switch(construct: Instruction): void {
    const [selector] = construct.operands;
    const entries = new Map(construct.edges.map((edge) => [edge.join, edge]));
    this.line(`${this.head(construct, ` ${this.terms.value(selector)}`)} {`);
    this.depth++;
    for (const region of construct.regions) {
      const { labels, isDefault, join } = region;
      const names = [...labels.map((label) => spellScalar(selector.type, label)), ...(isDefault ? ['default'] : [])];
      // A fallthrough implies the join.
      const isStated = join !== undefined && (join.params.length > 0 || join.jumps.length === 1);
      const params = isStated ? ` (${this.params(join, entries.get(join))})` : '';
      this.line(this.block(`${labels.length === 0 ? '' : 'case '}${names.join(', ')}${params}`, region));
    }
    this.depth--;
    this.line('}');
  }

  private loop(loop: Instruction): void {
    const [body, continuing] = loop.regions;
    const params = ({ join }: Region, entry?: Instruction): string =>
      join?.params.length ? ` (${this.params(join, entry)})` : '';
    const tail = this.block(this.head(loop, params(body, loop.edges[0])), body);
    this.line(this.block(`${tail} continuing${params(continuing)}`, continuing));
  }

  private head(construct: Instruction, operands: string): string {
    const results = construct.results.length === 0 ? '' : `${this.params(construct.target)} = `;
    return `${results}${construct.op.name}${operands}${this.attributes(construct)}`;
  }

  private params(join: Join, entry?: Instruction): string {
    const { terms } = this;
    const declare = (param: Param): string => {
      const type = join.jumps[0]?.operands[param.index]?.type === param.type ? '' : `: ${terms.type(param.type)}`;
      const first = entry?.operands[param.index];
      return `${terms.value(param)}${type}${terms.flags(param.flags)}${first === undefined ? '' : ` = ${terms.value(first)}`}`;
    };
    return join.params.map(declare).join(', ');
  }

  private simple(inst: Instruction): string {
    const literals = inst.literals.length === 0 ? '' : `<${inst.literals.map(spellUnsigned).join(', ')}>`;
    return `${this.result(inst)}${inst.op.name}${literals}${this.operands(inst)}${this.attributes(inst)}`;
  }

  private result(inst: Instruction): string {
    const stated = statedType(inst);
    if (stated !== undefined) return `${this.terms.value(inst)}: ${this.terms.type(stated)} = `;
    return inst.type === VOID && !inst.hasUses() ? '' : `${this.terms.value(inst)} = `;
  }

  private operands(inst: Instruction): string {
    const { terms } = this;
    const { op, type, operands } = inst;
    if (op.isOpaque) return ` ${spellName(inst.opaque.name)}(${this.opaqueArguments(inst)})`;
    if (op === Op.Call) return ` ${terms.func(inst.callee)}(${terms.list(operands)})`;
    if (op === Op.Variable) {
      return ` ${type.mode} ${terms.type(type.element)}${operands.length === 0 ? '' : ` = ${terms.list(operands)}`}`;
    }
    if (op === Op.RepeatIf) {
      const [again, done] = inst.edges.map((edge) => terms.list(edge.operands));
      return ` ${terms.list(operands)}${again && ` (${again})`}${done && ` else (${done})`}`;
    }
    return operands.length === 0 ? '' : ` ${terms.list(operands)}`;
  }

  private opaqueArguments({ opaque, operands }: Instruction): string {
    const { terms } = this;
    let next = 0;
    const texts = opaque.args.map((arg) => {
      if (arg.kind === 'literal') return spellUnsigned(arg.word);
      if (arg.kind === 'string') return JSON.stringify(arg.text);
      if (arg.kind === 'type') return `type ${terms.type(arg.type)}`;
      if (arg.kind === 'function') return `fn ${terms.func(arg.func)}`;
      const operand = operands[next++];
      return `${terms.typedValue(operand)}${operand.type === arg.type ? '' : ` as ${terms.type(arg.type)}`}`;
    });
    return texts.join(', ');
  }

  private attributes(inst: Instruction): string {
    const place = this.keepsLocations ? inst.location : undefined;
    const location = place === undefined ? '' : ` at ${JSON.stringify(place.file)}:${place.line}:${place.column}`;
    return `${this.terms.flags(inst.flags)}${this.terms.decorations(inst)}${location}`;
  }
}

/** The result type, unless the rest of the line implies it. */
function statedType(inst: Instruction): Type | undefined {
  const { op, type } = inst;
  if (op.isOpaque) return inst.opaque.type;
  if (op === Op.Call || type === VOID) return undefined;
  const isImplied = op === Op.Variable ? type.stride === 0 : op.signature.infer(inst.operands, inst.literals) === type;
  return isImplied ? undefined : type;
}
