/** The syntax tree. `at` is an offset into the text. */

export interface Name {
  readonly kind: 'name';
  readonly at: number;
  readonly name: string;
  /** What it names, if that is declared in the function. */
  readonly local: Declaration | undefined;
  readonly template: readonly Expression[];
}

export interface Call {
  readonly kind: 'call';
  readonly at: number;
  readonly callee: Name;
  readonly args: readonly Expression[];
  /** What the diagnostic filters around it give each rule. */
  readonly severities: ReadonlyMap<string, string>;
}

/** From the mildest. */
export const SEVERITIES: readonly string[] = ['off', 'info', 'warning', 'error'];

export interface Binary {
  readonly kind: 'binary';
  readonly at: number;
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
}

export type Expression =
  | Name
  | Call
  | Binary
  | { readonly kind: 'literal'; readonly at: number; readonly text: string }
  | { readonly kind: 'unary'; readonly at: number; readonly operator: string; readonly operand: Expression }
  | { readonly kind: 'member'; readonly at: number; readonly base: Expression; readonly name: string }
  | { readonly kind: 'index'; readonly at: number; readonly base: Expression; readonly index: Expression };

export interface Attribute {
  readonly at: number;
  readonly name: string;
  readonly args: readonly Expression[];
  /** In place of `args`, where those are words with a meaning of their own, as in `@builtin(position)`. */
  readonly words: readonly string[];
}

export interface Declaration {
  readonly kind: 'var' | 'let' | 'const' | 'override' | 'alias' | 'param' | 'member';
  readonly at: number;
  readonly name: string;
  readonly attributes: readonly Attribute[];
  /** The address space and access mode of a `var`. */
  readonly template: readonly Expression[];
  readonly type: Name | undefined;
  readonly initializer: Expression | undefined;
}

export interface Assertion {
  readonly kind: 'const_assert';
  readonly at: number;
  readonly condition: Expression;
}

export interface Block {
  readonly kind: 'block';
  readonly at: number;
  readonly statements: readonly Statement[];
}

export interface Assignment {
  readonly kind: 'assignment';
  readonly at: number;
  /** Undefined for `_`. */
  readonly target: Expression | undefined;
  /** Without the `=`. */
  readonly operator: string;
  /** Undefined for `++` and `--`. */
  readonly value: Expression | undefined;
}

export interface If {
  readonly kind: 'if';
  readonly at: number;
  readonly condition: Expression;
  readonly arms: readonly [Block, Statement | undefined];
}

export interface Switch {
  readonly kind: 'switch';
  readonly at: number;
  readonly selector: Expression;
  /** An undefined label is `default`. */
  readonly cases: readonly { readonly labels: readonly (Expression | undefined)[]; readonly body: Block }[];
}

/** `loop`, `while` and `for`, whose first part is a statement before it. */
export interface Loop {
  readonly kind: 'loop';
  readonly at: number;
  readonly condition: Expression | undefined;
  readonly body: readonly Statement[];
  readonly continuing: readonly Statement[];
  readonly breakIf: Expression | undefined;
}

export type Statement =
  | Declaration
  | Assertion
  | Block
  | Assignment
  | Call
  | If
  | Switch
  | Loop
  | { readonly kind: 'return'; readonly at: number; readonly value: Expression | undefined }
  | { readonly kind: 'break' | 'continue' | 'discard'; readonly at: number };

export interface Struct {
  readonly kind: 'struct';
  readonly at: number;
  readonly name: string;
  readonly members: readonly Declaration[];
}

export interface Fn {
  readonly kind: 'fn';
  readonly at: number;
  readonly name: string;
  readonly attributes: readonly Attribute[];
  readonly params: readonly Declaration[];
  /** As a param with no name. */
  readonly result: Declaration | undefined;
  readonly body: Block;
}

export interface Global {
  readonly node: Declaration | Struct | Fn | Assertion;
  /** The names in it that are not local. */
  readonly mentions: readonly Name[];
  /** Where its body declares or uses a name of its own. */
  readonly locals: readonly (Declaration | Name)[];
  readonly calls: readonly Call[];
}

export interface Program {
  readonly extensions: ReadonlySet<string>;
  /** For each rule, the mildest severity that any directive or attribute gives it. */
  readonly diagnostics: ReadonlyMap<string, string>;
  readonly globals: readonly Global[];
}
