/**
 * The default precisions of an open text. Where it states none, or one under a condition, the engine or the device chooses,
 * and the optimizer is told a stand-in.
 *
 * For floats that is `highp`. What the writer leaves unqualified then gets the choice, as the source's variables did.
 * That is right unless a value is `highp` for another reason, so code that has one is left alone.
 *
 * Samplers, integers and `gl_FragColor` are told at their lowest, so the writer keeps each variable that raises them. They
 * may be higher, so a variable that the writer makes gets the default. Where even that may be too low, the run stays.
 *
 * `gl_FragColor` is `highp` where an engine makes it a variable, as three.js does, and so is `gl_PointSize` in 3.00. No
 * stand-in is right for arithmetic on such an output, so a statement that reads one back is left alone.
 */
import type { EsslVersion, Precision } from '../../../ir/essl.ts';
import { covers, type Guard } from './guards.ts';
import type { Declaration } from './names.ts';
import type { Outline } from './outline.ts';
import { isName, type Range, type Tokens } from './tokens.ts';
import { type Stage, samplersOf } from './vocabulary.ts';

const ALWAYS_HIGH =
  /^(highp|gl_FragCoord|gl_DepthRange|gl_(Vertex|Instance)ID|textureSize|u?intBitsToFloat|floatBitsTo\w+|(un)?pack\w+2x16)$/;
const LOW = /^(lowp|mediump)$/;
const QUALIFIER = /^(low|medium|high)p$/;
const LOOKUP = /^(texture|texelFetch)/;

export interface Sureness {
  readonly isFinal: boolean;
  /** Not every raw material of three.js's can be told from one that gets the prelude. */
  readonly mayLackPrelude?: boolean;
}

type Optimized = Readonly<Record<'hoisted' | 'body', Tokens>>;

/** A `precision` statement. */
interface Choice {
  readonly at: number;
  readonly type: string;
  /** It may be a macro. */
  readonly word: string;
  readonly guard: Guard;
  readonly isCertain: boolean;
}

export class Precisions {
  /** Every function has the same, and a new variable needs no qualifier. */
  readonly areSteady: boolean;
  private readonly outline: Outline;
  private readonly stage: Stage | undefined;
  private readonly version: EsslVersion | undefined;
  private readonly isFinal: boolean;
  private readonly choices: readonly Choice[];
  /** Then a variable without a qualifier may be lower than one with. */
  private readonly hasLowDefault: boolean;
  /** Undefined if it is open. */
  private readonly float: Precision | undefined;
  /** The text has values that a new variable with the default precision would not hold. */
  private readonly outgrowsDefault: boolean;

  constructor(outline: Outline, stage: Stage | undefined, version: EsslVersion | undefined, sureness: Sureness) {
    const { tokens, globals, unknown } = outline;
    this.outline = outline;
    this.stage = stage;
    this.version = version;
    this.isFinal = sureness.isFinal && !sureness.mayLackPrelude;
    this.choices = globals
      .filter(({ kind }) => kind === 'precision')
      .map(({ start: at, guard }) => {
        const isCertain = guard.size === 0 && !unknown[at + 1] && (at >= outline.start || !sureness.mayLackPrelude);
        return { at, type: tokens[at + 2], word: tokens[at + 1], guard, isCertain };
      });
    this.hasLowDefault = this.choices.some(({ type, word }) => word === 'lowp' && !type.includes('sampler'));
    this.float = this.certain('float');
    this.outgrowsDefault =
      this.float !== undefined && this.float !== 'highp' && tokens.some((token) => ALWAYS_HIGH.test(token));
    const firstBody = globals.find(({ lists }) => lists.length > 0)?.start ?? 0;
    const isSame = tokens.lastIndexOf('precision') <= firstBody && !this.choices.some(({ at }) => unknown[at + 2]);
    this.areSteady = isSame && (stage === 'vert' || this.choicesFor('float').length > 0 || reliesOnDefault(outline));
  }

  /** As the optimizer is told them, each with its place. Those of the language come before all else. */
  statements(version: EsslVersion): { at: number; tokens: Tokens }[] {
    const types = typesWithDefaults(version);
    const first = types.map((type, index) => ({ type, at: index - types.length }));
    return [...first, ...this.choices.filter(({ type }) => types.includes(type))].map(({ type, at }) => ({
      at,
      tokens: ['precision', this.told(type, at), type, ';'],
    }));
  }

  /** In the functions, by type. */
  defaults(version: EsslVersion): Map<string, Precision> {
    return new Map(typesWithDefaults(version).map((type) => [type, this.told(type)]));
  }

  /** As the optimizer is told a built-in output. */
  ofOutput(name: string): Precision {
    if (this.isOpenOutput(name)) return this.outgrowsDefault ? 'highp' : 'mediump';
    return name === 'gl_FragColor' || (name === 'gl_PointSize' && this.version !== 300) ? 'mediump' : 'highp';
  }

  /** Whether the token here brings in a precision that may be higher than the optimizer can be told. */
  mayExceed(at: number): boolean {
    const token = this.outline.tokens[at];
    if (this.isOpenOutput(token)) return !isAssigned(this.outline.tokens, at) && !isArgument(this.outline, at);
    // It is `mediump` in the older version only.
    if (token === 'gl_FragCoord' && this.version === undefined && this.float !== 'highp') return true;
    if (ALWAYS_HIGH.test(token)) return this.float === undefined;
    // What is declared before the text's own statement has the engine's default.
    const family = this.openFamilyAt(at);
    return family !== undefined && this.float !== 'highp' && this.choicesFor(family).some((choice) => choice.at > at);
  }

  /** Whether what was made of the `source` may compute at a lower precision, or name one that a device lacks. */
  mayBreak(optimized: Optimized, source: readonly Range[], exported: ReadonlySet<string>): boolean {
    const { places, words } = this.contentsOf(source);
    const statesHighp = this.choices.some(({ word, isCertain }) => isCertain && word === 'highp');
    const hasHighp = this.stage === 'vert' || statesHighp || words.has('highp');
    const tokens = [...optimized.hoisted, ...optimized.body];
    return (
      (!hasHighp && tokens.includes('highp')) ||
      (this.outgrowsDefault && tokens.some((token, at) => this.isOpenOutput(token) && !isAssigned(tokens, at))) ||
      (this.hasLowDefault && places.some((at) => this.openFamilyAt(at) !== undefined)) ||
      this.integersMayCount(places, words) ||
      (mayHoldTexel(optimized, exported) && this.samplersMayCount(places, words))
    );
  }

  /** Without the qualifiers that a stand-in may have called for. Those of the `exported` variables are the source's. */
  adjusted(optimized: Tokens, source: readonly Range[], exported: ReadonlySet<string>): Tokens {
    const { places, words } = this.contentsOf(source);
    const hasStandIn = places.some((at) => this.openFamilyAt(at) || this.isOpenOutput(this.outline.tokens[at]));
    const asksForLow = words.has('lowp') || words.has('mediump');
    if (this.hasLowDefault || (asksForLow && !hasStandIn)) return optimized;
    return optimized.filter((token, at) => !LOW.test(token) || exported.has(optimized[at + 2]));
  }

  /** Whether it names a built-in output that may be `mediump` or `highp`. */
  private isOpenOutput(token: string): boolean {
    if (this.isFinal || this.version === 100) return false;
    return token === 'gl_FragColor' || (token === 'gl_PointSize' && this.version === undefined);
  }

  private contentsOf(source: readonly Range[]): { places: number[]; words: Set<string> } {
    const places = source.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, index) => start + index));
    return { places, words: new Set(places.map((at) => this.outline.tokens[at])) };
  }

  /** Whether an integer variable may raise an operation, by more than the optimizer knows. It may fold that variable away. */
  private integersMayCount(places: readonly number[], words: ReadonlySet<string>): boolean {
    const { tokens, bindings } = this.outline;
    // A new integer may not hold what such a sampler gives.
    if (places.some((at) => /^[iu]sampler/.test(this.openFamilyAt(at) ?? ''))) return true;
    const declared = places.filter((at) => familyOf(tokens[at]) === 'int' && tokens[at + 1] !== '(');
    const hasLow = ['lowp', 'mediump', 'gl_PointCoord'].some((word) => words.has(word));
    if (hasLow && declared.some((at) => this.openFamilyAt(at) !== undefined)) return true;
    if (declared.length === 0 || !this.mayOutdoFloats('int')) return false;
    // A struct may hold one.
    const mayBeInteger = ({ head }: Declaration): boolean =>
      !tokens.slice(head.start, head.end).some((token) => familyOf(token) === 'float');
    return places.some((at) => {
      const family = tokens[at + 1] === '(' ? familyOf(tokens[at]) : undefined;
      if (family !== 'float') return family === 'int';
      return bindings
        .slice(at, closerOf(tokens, at + 1))
        .some((binding) => binding?.declarations.some((own) => mayBeInteger(own) && !isSampler(own, tokens)));
    });
  }

  /** Whether a texel may be used at a higher precision than a new variable would have. */
  private samplersMayCount(places: readonly number[], words: ReadonlySet<string>): boolean {
    const { tokens, bindings } = this.outline;
    if (![...words].some((word) => familyOf(word)?.includes('sampler') && this.mayOutdoFloats(word))) return false;
    const isLookup = (at: number): boolean => LOOKUP.test(tokens[at]) && tokens[at + 1] === '(' && !bindings[at];
    return words.has('highp') || places.some((at) => isLookup(at) && !isStoredAtOnce(tokens, at));
  }

  /** Whether that default may be higher than the one for floats, and the optimizer is not told both. */
  private mayOutdoFloats(type: string): boolean {
    const own = this.certain(type);
    if (this.float === 'highp' || (own !== undefined && (this.float !== undefined || own !== 'highp'))) return false;
    const [choices, forFloats] = [this.choicesFor(type), this.choicesFor('float')];
    const spelled = (all: Choice[]): string => all.map(({ word, guard }) => [word, ...guard]).join(';');
    const guards = choices.map(({ guard }) => guard);
    return spelled(choices) !== spelled(forFloats) || !covers(guards, new Map());
  }

  /** Of a type that declares something with a default that is open there, unless that is the functions' own for floats. */
  private openFamilyAt(at: number): string | undefined {
    const { tokens } = this.outline;
    const family = familyOf(tokens[at]);
    if (family === undefined || tokens[at + 1] === '(' || QUALIFIER.test(tokens[at - 1])) return undefined;
    const isUsual = family === 'float' && !this.choicesFor(family).some((choice) => choice.at > at);
    return isUsual || this.certain(family, at) !== undefined ? undefined : family;
  }

  /** The default at that place, or else in the functions. Undefined if it is open. */
  private certain(type: string, at = Infinity): Precision | undefined {
    const last = this.choices.findLast((choice) => choice.type === type && choice.at <= at);
    if (last !== undefined) return last.isCertain ? (last.word as Precision) : undefined;
    if (!this.isFinal) return undefined;
    return type.includes('sampler') ? 'lowp' : type === 'int' && this.stage !== 'vert' ? 'mediump' : 'highp';
  }

  private told(type: string, at?: number): Precision {
    const forFloats = this.float === undefined ? 'highp' : 'mediump';
    return this.certain(type, at) ?? (type === 'float' ? forFloats : type === 'int' ? 'mediump' : 'lowp');
  }

  private choicesFor(type: string): Choice[] {
    return this.choices.filter((choice) => choice.type === type);
  }
}

function typesWithDefaults(version: EsslVersion): string[] {
  return ['float', 'int', ...samplersOf(version)];
}

/** The type whose default this word has, if it is a type that has a precision. */
function familyOf(word: string): string | undefined {
  if (/^(float|vec[234]|mat[234](x[234])?)$/.test(word)) return 'float';
  if (/^(u?int|[iu]vec[234])$/.test(word)) return 'int';
  return /^[iu]?sampler([23]D|Cube)(Array)?(Shadow)?$/.test(word) ? word : undefined;
}

function isSampler({ head }: Declaration, tokens: Tokens): boolean {
  return tokens[head.end - 1].startsWith('sampler');
}

/** False if it declares no new float, or has each lookup in a store to a built-in output and no function to hand it to. */
function mayHoldTexel({ hoisted, body }: Optimized, exported: ReadonlySet<string>): boolean {
  const declaresFloat = (tokens: Tokens): boolean =>
    tokens.some((name, at) => isName(name) && familyOf(tokens[at - 1]) === 'float' && !exported.has(name));
  const keepsTexel = (statement: string): boolean => /^(?! ?gl_).*\btex(ture|elFetch)/.test(statement);
  return declaresFloat(hoisted) || (declaresFloat(body) && body.join(' ').split(/[;{}]/).some(keepsTexel));
}

/** Whether the call here is all that a variable of the text is given, or that a function returns. */
function isStoredAtOnce(tokens: Tokens, call: number): boolean {
  const after = closerOf(tokens, call + 1) + 1;
  if (tokens[tokens[after] === '.' ? after + 2 : after] !== ';') return false;
  const target = tokens[tokens[call - 3] === '.' ? call - 4 : call - 2];
  return tokens[call - 1] === 'return' || (tokens[call - 1] === '=' && isName(target) && !target.startsWith('gl_'));
}

/** Whether a statement starts by assigning to the name here, or to some of its lanes. */
function isAssigned(tokens: Tokens, at: number): boolean {
  return /^([;{})]|else|#.*)$/s.test(tokens[at - 1] ?? ';') && afterLanes(tokens, at) === '=';
}

/** Whether it goes first to a function of the text, as to Shadertoy's `mainImage`. The parameter has a precision of its own. */
function isArgument({ tokens, bindings }: Outline, at: number): boolean {
  return tokens[at - 1] === '(' && bindings[at - 2] !== undefined && /^[,)]$/.test(afterLanes(tokens, at));
}

function afterLanes(tokens: Tokens, name: number): string {
  return tokens[tokens[name + 1] === '.' ? name + 3 : name + 1];
}

function closerOf(tokens: Tokens, open: number): number {
  let at = open;
  let depth = 1;
  while (depth > 0) depth += Number(tokens[++at] === '(') - Number(tokens[at] === ')');
  return at;
}

/** A fragment shader that declares no float without a qualifier may have no default at all. */
function reliesOnDefault({ tokens, bindings }: Outline): boolean {
  const relies = ({ head, guard }: Declaration): boolean => {
    const words = tokens.slice(head.start, head.end).join(' ');
    return guard.size === 0 && /\b(float|vec\d|mat\d)\b/.test(words) && !/\b(low|medium|high)p\b/.test(words);
  };
  return [...new Set(bindings)].some((binding) => binding?.declarations.some(relies));
}
