/** Decides which types and constants get a declaration, and which are spelled out wherever they stand. */
import { NONE } from '../../ir/decorations.ts';
import { type Expression, type Name, type Phrase, type Shorthand, word } from './expression.ts';
import type { Names } from './names.ts';
import type { Declaration, Global } from './statement.ts';
import { Walker } from './walker.ts';

/** In readable text, a constant that is used twice gets a name from this length on. */
const LONG_CONSTANT = 60;
/** Taken for a name or a phrase within a phrase, whose own length is not yet known. */
const MENTION_LENGTH = 3;

/** Names the phrases that pay, and gives their declarations. */
export function declarePhrases(declarations: readonly Declaration[], names: Names): Global[] {
  if (!names.minify && !names.phrases.some(isLongConstant)) return [];
  const tally = new Tally(names.count);
  for (const declaration of declarations) tally.declaration(declaration);
  const added: Global[] = [];
  for (const phrase of names.phrases.toReversed()) {
    const { keyword, value, serial } = phrase;
    const uses = tally.uses[serial];
    if (names.minify ? isShorterNamed(phrase, tally) : uses > 1 && isLongConstant(phrase)) {
      const name: Name = { kind: 'name', isStatic: true, role: 'global', hint: 'table', serial, text: '' };
      phrase.name = name;
      added.push({ kind: 'global', attributes: NONE, keyword: word(keyword), name, type: undefined, value });
    }
    tally.times = phrase.name === undefined ? uses : 1;
    tally.expression(value);
  }
  return added;
}

type Spelled = Exclude<Expression, Phrase | Shorthand>;

/** What stands in the text for an expression, after `declarePhrases`. */
export function settled(node: Expression): Spelled {
  if (node.kind === 'phrase') return node.name ?? settled(node.value);
  if (node.kind !== 'shorthand') return node;
  return node.element?.name === undefined ? (node.type.name ?? node.word) : settled(node.type);
}

/** By the serial of each phrase. */
class Tally extends Walker {
  readonly uses: Int32Array;
  /** What a name of one letter would save where the phrase is a shorthand. */
  readonly shorthandSavings: Int32Array;
  /** How often the text that is being walked will stand. */
  times = 1;

  constructor(serials: number) {
    super();
    this.uses = new Int32Array(serials);
    this.shorthandSavings = new Int32Array(serials);
  }

  override expression(node: Expression): void {
    if (node.kind === 'phrase') this.uses[node.serial] += this.times;
    else if (node.kind === 'shorthand')
      this.shorthandSavings[node.type.serial] += this.times * (node.word.text.length - 1);
    else super.expression(node);
  }
}

function isShorterNamed({ value, serial }: Phrase, { uses, shorthandSavings }: Tally): boolean {
  const length = lengthOf(value, ',');
  return uses[serial] * (length - 1) + shorthandSavings[serial] > 'alias a=;'.length + length;
}

function isLongConstant({ keyword, value }: Phrase): boolean {
  return keyword === 'const' && lengthOf(value, ', ') >= LONG_CONSTANT;
}

function lengthOf(node: Expression, comma: string): number {
  const bracketed = (items: readonly Expression[]): number =>
    items.reduce((sum, item, index) => sum + lengthOf(item, comma) + (index > 0 ? comma.length : 0), 2);
  switch (node.kind) {
    case 'literal':
      return node.text.length;
    case 'word':
      return node.text.length + (node.template.length > 0 ? bracketed(node.template) : 0);
    case 'call':
      return lengthOf(node.callee, comma) + bracketed(node.args);
    case 'unary':
      return node.operator.length + lengthOf(node.operand, comma);
    default:
      return MENTION_LENGTH;
  }
}
