/** Random functions that do little but move integers between overlapping places, under every kind of control flow. */

const PRELUDE = `
  struct Pair { v: i32x2, items: array<i32, 2> }
  struct Data @Block { v: i32x2 @Offset(0), items: array<i32, 2, stride 4> @Offset(8) }
  %data = var ssbo Data @DescriptorSet(0) @Binding(0)
  %g = var private array<i32, 2> = array<i32, 2>(1, 2)
  fn touch(%p: ptr<function, i32>) {
    %q = access %g, 1
    %x = load %q
    %y = load %p
    %sum = iadd %x, %y
    store %p, %sum
    store %q, %y
    return
  }`;

/** Places by type. `?` stands for an index that may be known or not. */
const PLACES = {
  i32: ['%a', '%b', '%e', '%v, ?', '%t, ?', '%u, ?', '%s, 0, ?', '%s, 1, ?', '%g, ?', '%data, 0, ?', '%data, 1, ?'],
  i32x2: ['%v', '%s, 0', '%data, 0'],
  'array<i32, 2>': ['%t', '%u', '%s, 1', '%g'],
};
const LOCALS = { a: 'i32', b: 'i32', e: 'i32', v: 'i32x2', t: 'array<i32, 2>', u: 'array<i32, 2>', s: 'Pair' };

/** `below(n)` gives the next random number under `n`. */
export function randomProgram(below: (n: number) => number): string {
  const lines: string[] = [];
  let names = 0;
  const pick = (items) => items[below(items.length)];
  const emit = (code) => {
    lines.push(`%x${names}${code.startsWith(':') ? '' : ' = '}${code}`);
    return `%x${names++}`;
  };
  // A few places at a time, so that accesses meet.
  const favourites = Array.from({ length: 2 + below(4) }, () => pick(PLACES.i32));
  const dynamicShare = pick([0, 0, 1, 2]);

  const bits = (mask) => emit(`iand ${emit(`ushr ${emit('load %hash')}, ${below(12)}`)}, ${mask}`);
  const condition = () => emit(`ieq ${bits(1)}, 0`);
  const pointer = (place) => {
    const path = place.replace('?', () => (below(4) < dynamicShare ? pick(['%bit', '%otherBit']) : below(2)));
    return path.includes(',') ? emit(`access ${path}`) : path;
  };
  const place = (type) => pointer(pick(type === 'i32' ? favourites : PLACES[type]));
  const fresh = (type) => {
    const scalar = () => (below(4) === 0 ? below(3) : emit(`iadd ${emit('load %hash')}, ${below(100)}`));
    return type === 'i32' ? scalar() : emit(`: ${type} = construct ${scalar()}, ${scalar()}`);
  };
  const observe = (type, from = place(type)) => {
    const value = emit(`load ${from}`);
    for (const part of type === 'i32' ? [value] : [0, 1].map((i) => emit(`extract<${i}> ${value}`))) {
      lines.push(`store %hash, ${emit(`iadd ${emit(`imul ${emit('load %hash')}, 31`)}, ${part}`)}`);
    }
  };

  function access() {
    const type = pick(['i32', 'i32', 'i32', 'i32x2', 'array<i32, 2>']);
    const kind = below(12);
    if (kind < 4) observe(type);
    else if (kind < 8)
      lines.push(`store${type === 'i32x2' ? pick(['', '<1>', '<2>']) : ''} ${place(type)}, ${fresh(type)}`);
    else if (kind === 8) lines.push(`copy ${place(type)}, ${place(type)}`);
    else if (kind === 9) lines.push(`store ${place(type)}, ${emit(`load ${place(type)}`)}`);
    else if (kind === 10) lines.push('call touch(%e)');
    else {
      const [to, from] = [0, 1].map(() => pick(PLACES.i32.slice(3)));
      for (const i of [0, 1]) lines.push(`copy ${pointer(to.replace('?', i))}, ${pointer(from.replace('?', i))}`);
    }
  }

  function region(opening, depth, exits, closing) {
    lines.push(`${opening} {`);
    block(depth + 1, exits);
    lines.push(`${closing()} }`);
  }

  function block(depth, exits) {
    for (let count = 1 + below(depth === 0 ? 12 : 4); count > 0; count--) {
      const kind = depth < 3 ? below(12) : 11;
      if (kind < 2) {
        const ending = () => (below(4) > 0 ? 'yield' : pick([...exits, `return ${emit('load %hash')}`]));
        region(`if ${condition()}`, depth, exits, ending);
        region('else', depth, exits, () => 'yield');
      } else if (kind === 2) {
        const i = `%i${names++}`;
        region(`loop (${i} = 0)`, depth, ['break', 'continue'], () => 'continue');
        lines.push('continuing {');
        access();
        const next = emit(`iadd ${i}, 1`);
        lines.push(`repeat_if ${emit(`ult ${next}, 3`)} (${next}) }`);
      } else if (kind === 3) {
        lines.push(`switch ${bits(3)} {`);
        for (const label of ['case 0', 'case 1'])
          region(label, depth, [...exits, 'leave'], () => pick(['leave', 'fallthrough']));
        region('default', depth, [...exits, 'leave'], () => 'leave');
        lines.push('}');
      } else if (kind === 4) {
        const type = pick(['i32x2', 'array<i32, 2>']);
        const snapshot = emit(`var function ${type}`);
        lines.push(`store ${snapshot}, ${emit(`load ${place(type)}`)}`);
        favourites.push(`${snapshot}, ?`);
        block(depth + 1, exits);
        observe('i32', pointer(favourites.pop()));
      } else access();
    }
  }

  lines.push('%hash = var function i32', 'store %hash, %n', '%bit = iand %n, 1', '%otherBit = iand %m, 1');
  for (const [name, type] of Object.entries(LOCALS)) {
    lines.push(
      `%${name} = var function ${type}`,
      `store %${name}, ${type === 'i32' ? 0 : type === 'i32x2' ? 'i32x2(0)' : `null(${type})`}`,
    );
  }
  block(0, []);
  for (const type of Object.keys(PLACES)) observe(type);
  const result = emit('load %hash');
  return `${PRELUDE}\n fn f(%n: i32, %m: i32) -> i32 {\n${lines.join('\n')}\n return ${result} }`;
}
