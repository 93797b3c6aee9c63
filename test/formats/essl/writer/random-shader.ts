/** Random fragment shaders, as text. They end, keep to WebGL's limits, and do nothing undefined. */
import { Dice } from '../../../property/dice.ts';

type Kind = 'float' | 'vec3' | 'int' | 'bool';

interface Variable {
  readonly name: string;
  readonly kind: Kind;
  /** For a counter that may index four elements. */
  readonly isIndex?: boolean;
  readonly isFixed?: boolean;
}

const KINDS: readonly Kind[] = ['float', 'float', 'vec3', 'int', 'bool'];

const HEADERS = [
  ['int', '= 0; # < 4; #++'],
  ['int', '= 3; # >= 0; #--'],
  ['int', '= 0; # != 4; # += 2'],
  ['int', '= 1; # <= 3; ++#'],
  ['float', '= 0.0; # < 1.0; # += 0.3'],
  ['float', '= 40.0; # > 0.5; # -= 1.0'],
] as const;

/** With `allHigh`, every operation is `highp`, though some inputs and variables are not. */
export function randomShader(seed: number, version: 100 | 300, allHigh: boolean): string {
  return new Author(new Dice(seed), version, allHigh).shader();
}

class Author {
  private readonly dice: Dice;
  private readonly is300: boolean;
  private readonly allHigh: boolean;
  private readonly functions: { name: string; result: Kind; params: Kind[] }[] = [];
  private scope: Variable[] = [];
  private result: Kind | undefined;
  private count = 0;

  constructor(dice: Dice, version: number, allHigh: boolean) {
    this.dice = dice;
    this.is300 = version === 300;
    this.allHigh = allHigh;
  }

  shader(): string {
    const helpers = this.dice.several(0, 3, () => this.helper());
    this.result = undefined;
    const inputs = `${this.open()} ${this.output()}`;
    const body = this.statements(3, false, 4);
    return `${this.is300 ? '#version 300 es' : ''}
precision highp float;
precision highp int;
${this.is300 ? 'out vec4 colour; in' : 'varying'} vec2 uv;
uniform sampler2D image;
uniform float weights[4];
uniform mediump vec3 tint;
uniform mediump int steps;
uniform lowp float fade;
uniform mat3 turn;
struct Pair { float first; vec3 second; };
float total = 0.0;
${helpers.join('\n')}
void main() {
${inputs}
${body}
${this.output()}
}`;
  }

  private output(): string {
    return `${this.is300 ? 'colour' : 'gl_FragColor'} = vec4(${this.value('vec3', 2)}, total + ${this.value('float', 2)});`;
  }

  private texel(): string {
    return `${this.is300 ? 'texture' : 'texture2D'}(image, uv * ${this.count + 1}.0)`;
  }

  /** Starts the scope of a function. */
  private open(): string {
    this.scope = [];
    const inputs = [
      this.declare('float', 'fade'),
      this.declare('vec3', 'tint'),
      this.declare('vec3', `${this.texel()}.rgb`),
      this.declare('int', 'steps'),
      this.declare('bool', 'uv.x < uv.y'),
    ];
    return `${inputs.join(' ')} float list[4]; Pair pair = Pair(uv.x, vec3(uv, 1.0));`;
  }

  private helper(): string {
    const name = this.name();
    const result = this.dice.pick(KINDS);
    const params = this.dice.several(1, 2, () => this.dice.pick(KINDS));
    this.result = result;
    const inputs = this.open();
    const list = params.map((kind, index) => {
      this.scope.push({ name: `p${index}`, kind });
      return `${index === 1 ? 'inout ' : ''}${this.type(kind)} p${index}`;
    });
    const body = `${this.statements(2, false, 3)} return ${this.value(result, 2)};`;
    this.functions.push({ name, result, params });
    return `${this.type(result)} ${name}(${list.join(', ')}) {\n${inputs}\n${body}\n}`;
  }

  private name(): string {
    return `n${this.count++}`;
  }

  private type(kind: Kind): string {
    return kind !== 'bool' && !this.allHigh && this.dice.chance(0.4) ? `mediump ${kind}` : kind;
  }

  private declare(kind: Kind, value: string): string {
    const name = this.name();
    this.scope.push({ name, kind });
    if (this.allHigh && kind !== 'bool' && this.dice.chance(0.4))
      return `mediump ${kind} low_${name} = ${value}; ${kind} ${name} = low_${name}${kind === 'vec3' ? this.dice.pick(['', '.zzy', '.xxx']) : ''};`;
    return `${this.type(kind)} ${name} = ${value};`;
  }

  private statements(depth: number, isInLoop: boolean, most: number): string {
    return this.dice.several(1, most, () => this.statement(depth, isInLoop)).join('\n');
  }

  private block(depth: number, isInLoop: boolean, ...own: Variable[]): string {
    const outer = this.scope;
    this.scope = [...outer, ...own];
    const text = this.statements(depth - 1, isInLoop, 3);
    this.scope = outer;
    return `{ ${text} }`;
  }

  private statement(depth: number, isInLoop: boolean): string {
    const { dice } = this;
    const kind = dice.pick(KINDS);
    const test = (): string => `if (${this.value('bool', 2)})`;
    const nests = depth > 0;
    return dice.oneOf(
      [2, () => this.declare(kind, this.value(kind, 3))],
      [4, () => `${this.place(kind)} ${kind === 'bool' ? '' : dice.pick(['', '+', '-'])}= ${this.value(kind, 2)};`],
      [1, () => `${this.place('vec3')}.zx = ${this.value('vec3', 2)}.xy;`],
      [
        3,
        () => `${dice.pick(['total', 'total', 'pair.first', `list[${this.index()}]`])} += ${this.value('float', 2)};`,
      ],
      [isInLoop && 1, () => `total += ${this.texel()}.a;`],
      [this.functions.length > 0 && 3, () => this.call()],
      [
        nests && 3,
        () =>
          `${test()} ${this.block(depth, isInLoop)}${dice.chance(0.4) ? ` else ${this.block(depth, isInLoop)}` : ''}`,
      ],
      [nests && 3, () => this.loop(depth)],
      [nests && this.is300 && 1, () => this.switch(depth, isInLoop)],
      [
        isInLoop && 4,
        () => `${test()} { ${this.place(kind)} = ${this.value(kind, 1)}; ${dice.pick(['break', 'continue'])}; }`,
      ],
      [isInLoop && 1, () => `${test()} break;`],
      [
        2,
        () =>
          `${test()} ${this.result !== undefined ? `return ${this.value(this.result, 1)}` : dice.pick(['return', 'discard'])};`,
      ],
    );
  }

  private call(): string {
    const { name, result, params } = this.dice.pick(this.functions);
    const args = params.map((kind, index) => (index === 1 ? this.place(kind) : this.value(kind, 1)));
    return this.declare(result, `${name}(${args.join(', ')})`);
  }

  private loop(depth: number): string {
    const name = this.name();
    if (this.is300 && this.dice.chance(0.4)) {
      const test = `++${name} < 5 && ${this.value('bool', 1)}`;
      const body = this.block(depth, true, { name, kind: 'int', isFixed: true });
      const loop = this.dice.chance(0.5) ? `do ${body} while (${test});` : `while (${test}) ${body}`;
      this.scope.push({ name, kind: 'int' });
      return `int ${name} = 0; ${loop}`;
    }
    const [kind, header] = this.dice.pick(HEADERS);
    const body = this.block(depth, true, { name, kind, isIndex: kind === 'int', isFixed: true });
    return `for (${this.type(kind)} ${name} ${header.replaceAll('#', name)}) ${body}`;
  }

  private switch(depth: number, isInLoop: boolean): string {
    const labels = this.dice.pick([
      ['case 0', 'case 2', 'default'],
      ['case 1: case 3', 'default', 'case -1'],
      ['case 1'],
    ]);
    const cases = labels.map(
      (label) => `${label}: ${this.block(depth, isInLoop)} ${this.dice.chance(0.7) ? 'break;' : ''}`,
    );
    return `switch (${this.value('int', 1)}) { ${cases.join('\n')} }`;
  }

  private place(kind: Kind): string {
    return this.dice.recent(this.scope.filter((own) => own.kind === kind && !own.isFixed)).name;
  }

  private index(): string {
    const counters = this.scope.filter(({ isIndex }) => isIndex);
    if (counters.length === 0) return String(this.dice.below(4));
    return this.dice.pick(['#', '#', '3 - #', '# / 2', '# < 2 ? 3 : 0']).replace('#', this.dice.pick(counters).name);
  }

  /** In a form, `F`, `V`, `I` and `B` stand for values, and `X` for an index. */
  private value(kind: Kind, depth: number): string {
    const { dice } = this;
    if (depth === 0 || dice.chance(0.15)) return dice.recent(this.scope.filter((own) => own.kind === kind)).name;
    const forms = {
      float: [
        'F + F',
        'F - F',
        'F * F',
        'F * 0.1',
        '2.5 - F',
        '-F',
        'min(F, F)',
        'fract(F)',
        'dot(V, V)',
        'V.y',
        'vec4(V, 2.0)[X]',
        'float(I)',
        'float(B) * F',
        'B ? F : F',
        'B ? F : 0.3',
        'weights[X]',
        'list[X]',
        'pair.first',
      ],
      vec3: [
        'V + V',
        'V * F',
        'V - 1.0',
        'turn * V',
        'V.zxy',
        'vec3(F, F, 0.7)',
        'vec3(F)',
        'B ? V : V',
        'clamp(V, 0.0, 1.0)',
        'vec3(lessThan(V, V)) * V',
        '(turn + turn * F)[1]',
        'pair.second',
      ],
      int: [
        'I + I',
        'I - 2',
        'I * 3',
        'B ? I : 1',
        ...(this.is300 ? ['I & 3', 'min(I, I)', 'int(uint(I) >> 30)'] : []),
      ],
      bool: ['F < F', 'F >= 0.5', 'I == I', 'I > 1', 'V != V', '!B', 'B && B', 'B || B', 'B ^^ B'],
    };
    const kinds = { F: 'float', V: 'vec3', I: 'int', B: 'bool' } as const;
    return `(${dice.pick(forms[kind]).replace(/\b[FVIBX]\b/g, (letter) => (letter === 'X' ? this.index() : this.value(kinds[letter], depth - 1)))})`;
  }
}
