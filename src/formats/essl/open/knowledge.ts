/** Which statements of an open text are known in full, along with all that they mention. */
import type { EsslVersion } from '../../../ir/essl.ts';
import type { Binding, Declaration } from './names.ts';
import { lacksBody, type Outline } from './outline.ts';
import { Precisions, type Sureness } from './precisions.ts';
import type { Range } from './tokens.ts';
import { isNewerFunction, isNewerSyntax, type Stage } from './vocabulary.ts';

/** How a name is told to the optimizer. An `external` has a value that is not known, and is read afterwards. */
export type Role = 'external' | 'uniform' | 'constant' | 'function' | 'struct' | 'block';

/** These are told as externals, since an engine may well define them as its own variables. */
export const BUILT_IN_OUTPUTS: ReadonlyMap<string, string> = new Map([
  ['gl_Position', 'vec4'],
  ['gl_PointSize', 'float'],
  ['gl_FragColor', 'vec4'],
  ['gl_FragDepth', 'float'],
  ['gl_FragDepthEXT', 'float'],
]);

const BUILT_IN_INPUT = /^gl_(FragCoord|FrontFacing|PointCoord|VertexID|InstanceID|DepthRange)$/;

export class Knowledge {
  readonly outline: Outline;
  readonly stage: Stage | undefined;
  /** Undefined if it may be either. */
  readonly version: EsslVersion | undefined;
  readonly precisions: Precisions;
  private readonly roles = new Map<Binding, Role | undefined>();

  constructor(outline: Outline, stage: Stage | undefined, version: EsslVersion | undefined, sureness: Sureness) {
    this.outline = outline;
    this.stage = stage;
    this.version = version ?? (showsNewerSyntax(outline) ? 300 : undefined);
    this.precisions = new Precisions(outline, stage, this.version, sureness);
  }

  knows(range: Range): boolean {
    for (let at = range.start; at < range.end; at++) if (!this.knowsToken(at)) return false;
    return this.mentionedIn(range).every((binding) => this.roleOf(binding) !== undefined);
  }

  /** What is declared elsewhere, once for each mention. */
  mentionedIn({ start, end }: Range): Binding[] {
    const isElsewhere = (binding: Binding | undefined): binding is Binding =>
      binding !== undefined && !binding.declarations.some(({ at }) => at >= start && at < end);
    return this.outline.bindings.slice(start, end).filter(isElsewhere);
  }

  /** Undefined if it cannot be told. */
  roleOf(binding: Binding): Role | undefined {
    if (!this.roles.has(binding)) {
      // A function that calls itself finds nothing here.
      this.roles.set(binding, undefined);
      const role = this.likelyRole(binding);
      if (role !== undefined && this.partsOf(binding, role).every((part) => this.knows(part)))
        this.roles.set(binding, role);
    }
    return this.roles.get(binding);
  }

  /** The tokens that tell it. */
  partsOf({ declarations }: Binding, role: Role): Range[] {
    if (role === 'function' || role === 'struct' || role === 'block')
      return declarations.map(({ statement }) => statement);
    const { head, at, sizesEnd, end } = declarations[0];
    return [head, { start: at, end: role === 'constant' ? end : sizesEnd }];
  }

  qualifies({ head }: Declaration, ...words: string[]): boolean {
    return this.outline.tokens.slice(head.start, head.end).some((token) => words.includes(token));
  }

  private likelyRole(binding: Binding): Role | undefined {
    const { tokens } = this.outline;
    const { declarations, scope } = binding;
    const [first] = declarations;
    const isLikeFirst = (other: Declaration): boolean =>
      other.kind === first.kind &&
      (first.kind === 'function'
        ? other.guard.size === 0 || other.guard === first.guard
        : this.typeOf(other) === this.typeOf(first));
    if (!declarations.every(isLikeFirst) || declarations.some(({ statement }) => statement.end <= statement.start))
      return undefined;
    if (first.kind === 'function') return lacksBody(binding, tokens) ? undefined : 'function';
    const isSole = declarations.length === 1;
    if (first.kind === 'member') return isSole ? 'block' : undefined;
    if (first.kind === 'struct')
      return isSole && !scope.isLocal && tokens[first.head.end] === ';' ? 'struct' : undefined;
    // WebGL 1 lets a loop's index stand where no other variable may.
    if (first.kind === 'other' || (first.kind === 'index' && this.version !== 300)) return undefined;
    if (first.kind === 'variable' && this.qualifies(first, 'const')) return isSole ? 'constant' : undefined;
    return /\b(uniform|[iu]?sampler[23C]\w+)\b/.test(this.typeOf(first)) ? 'uniform' : 'external';
  }

  private typeOf({ head, at, sizesEnd }: Declaration): string {
    const { tokens } = this.outline;
    return [...tokens.slice(head.start, head.end), ...tokens.slice(at + 1, sizesEnd)].join(' ');
  }

  private knowsToken(at: number): boolean {
    const { tokens, unknown, bindings } = this.outline;
    const token = tokens[at];
    if (unknown[at] || this.precisions.mayExceed(at)) return false;
    if (token.startsWith('gl_')) return BUILT_IN_OUTPUTS.has(token) || BUILT_IN_INPUT.test(token);
    const isCall = tokens[at + 1] === '(' && bindings[at] === undefined;
    return !isCall || this.version !== undefined || token === 'texture' || !isNewerFunction(token);
  }
}

/** Under no condition. */
function showsNewerSyntax({ tokens, bindings }: Outline): boolean {
  let depth = 0;
  return tokens.some((token, at) => {
    depth += Number(token.startsWith('#if')) - Number(token === '#endif');
    return depth === 0 && bindings[at] === undefined && tokens[at - 1] !== '.' && isNewerSyntax(token);
  });
}
