/** Random IR text with every kind of construct and jump. It always ends, and records its path in a buffer. */

interface Scope {
  ints: string[];
  bools: string[];
  /** The jumps that may end a nested arm, each with the types that it carries. */
  exits: [string, string[]][];
  depth: number;
}

export function randomProgram(seed: number): string {
  let state = seed * 2654435761 + 1;
  let names = 0;
  const lines: string[] = [];
  const callees: string[] = [];

  const below = (count: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 12) % count;
  };
  const pick = <T>(items: T[]) => items[below(items.length)];
  const recent = (items: string[]) => items[items.length - 1 - below(Math.min(items.length, 1 + below(5)))];
  const fresh = () => `%v${names++}`;
  const value = (scope: Scope, type: string) => {
    if (type === 'bool') return below(3) === 0 ? pick(['true', 'false']) : recent(scope.bools);
    return below(4) === 0 ? String(below(4)) : recent(scope.ints);
  };
  const values = (scope: Scope, types: string[]) => types.map((type) => value(scope, type)).join(', ');
  const someTypes = () => Array.from({ length: below(3) }, () => pick(['i32', 'bool']));
  const declare = (scope: Scope, types: string[], named: string[]) => {
    for (const [index, name] of named.entries()) (types[index] === 'bool' ? scope.bools : scope.ints).push(name);
  };
  const typed = (named: string[], types: string[]) => named.map((name, i) => `${name}: ${types[i]}`).join(', ');
  const nested = (scope: Scope, exits = scope.exits): Scope => ({
    ints: [...scope.ints],
    bools: [...scope.bools],
    exits,
    depth: scope.depth + 1,
  });

  function define(scope: Scope, type: string, code: string) {
    const name = fresh();
    lines.push(`${name} = ${code}`);
    declare(scope, [type], [name]);
    return name;
  }

  function statements(scope: Scope) {
    for (let count = below(scope.depth === 0 ? 7 : 4); count > 0; count--) statement(scope);
  }

  /** Statements, and then the usual terminator or, at times, another. */
  function region(scope: Scope, usual: [string, string[]]) {
    statements(scope);
    const [jump, types] = scope.exits.length > 0 && below(4) === 0 ? pick(scope.exits) : usual;
    lines.push(`${jump} ${values(scope, types)}`);
  }

  function statement(scope: Scope) {
    const kind = below(scope.depth < 3 ? 14 : 7);
    const operands = `${value(scope, 'i32')}, ${value(scope, 'i32')}`;
    if (kind < 2) define(scope, 'i32', `${pick(['iadd', 'ixor', 'iadd'])} ${operands}`);
    else if (kind < 3) define(scope, 'bool', `${pick(['ult', 'ieq'])} ${operands}`);
    else if (kind < 4 && below(2)) define(scope, 'bool', `not ${recent(scope.bools)}`);
    else if (kind < 4) define(scope, 'i32', `select ${recent(scope.bools)}, ${operands}`);
    else if (kind < 5) lines.push(`store %last, ${value(scope, 'i32')}`);
    else if (kind < 6 || (kind < 7 && callees.length === 0)) record(value(scope, 'i32'));
    else if (kind < 7) define(scope, 'i32', `call ${pick(callees)}(${values(scope, ['i32', 'bool'])})`);
    else construct(scope, kind < 11 ? branch : kind < 12 ? multiway : kind < 13 ? block : loop);
  }

  function record(int: string) {
    const [old, scaled, sum] = [fresh(), fresh(), fresh()];
    lines.push(`${old} = load %path`, `${scaled} = imul ${old}, 31`, `${sum} = iadd ${scaled}, ${int}`);
    lines.push(`store %path, ${sum}`);
  }

  function construct(scope: Scope, write: (scope: Scope, head: string, types: string[]) => void) {
    const types = someTypes();
    const results = types.map(fresh);
    write(scope, types.length === 0 ? '' : `${typed(results, types)} = `, types);
    lines.push('}');
    declare(scope, types, results);
  }

  function branch(scope: Scope, head: string, types: string[]) {
    lines.push(`${head}if ${below(12) === 0 ? 'true' : recent(scope.bools)} {`);
    region(nested(scope), ['yield', types]);
    lines.push('} else {');
    if (below(2)) region(nested(scope), ['yield', types]);
    else lines.push(`yield ${values(scope, types)}`);
  }

  function multiway(scope: Scope, head: string, types: string[], cases = 2 + below(3)) {
    const exits: Scope['exits'] = [...scope.exits.filter(([jump]) => jump !== 'leave'), ['leave', types]];
    const defaultCase = below(cases);
    lines.push(`${head}switch ${value(scope, 'i32')} {`);
    let fallenInto: string[] = [];
    for (let index = 0; index < cases; index++) {
      const inner = nested(scope, exits);
      const params = fallenInto.map(fresh);
      const entry = params.map((name, i) => `${name} = ${value(scope, fallenInto[i])}`).join(', ');
      lines.push(`${index === defaultCase ? 'default' : `case ${index}`} ${entry && `(${entry})`} {`);
      declare(inner, fallenInto, params);
      const fallsThrough = index + 1 < cases && below(3) === 0;
      fallenInto = fallsThrough ? someTypes() : [];
      region(inner, fallsThrough ? ['fallthrough', fallenInto] : ['leave', types]);
      lines.push('}');
    }
  }

  function block(scope: Scope, head: string, types: string[]) {
    multiway(scope, head, types, 1);
  }

  function loop(scope: Scope, head: string, types: string[]) {
    const [carriedTypes, passedTypes] = [someTypes(), someTypes()];
    const [counter, carried, passed] = [fresh(), carriedTypes.map(fresh), passedTypes.map(fresh)];
    const bound = below(2) ? String(below(4)) : define(scope, 'i32', `iand ${recent(scope.ints)}, 3`);
    const firsts = carried.map((name, i) => `, ${name} = ${value(scope, carriedTypes[i])}`).join('');
    lines.push(`${head}loop (${counter} = 0${firsts}) {`);
    const returns = scope.exits.filter(([jump]) => jump === 'return');
    const body = nested(scope, [...returns, ['break', types], ['continue', passedTypes]]);
    const continuing = nested(scope, []);
    for (const inner of [body, continuing]) declare(inner, ['i32', ...carriedTypes], [counter, ...carried]);
    const testsFirst = below(3) > 0;
    if (testsFirst)
      lines.push(`if ${define(body, 'bool', `ule ${bound}, ${counter}`)} { break ${values(body, types)} }`);
    region(body, ['continue', passedTypes]);
    lines.push(`} continuing ${passed.length === 0 ? '' : `(${typed(passed, passedTypes)})`} {`);
    declare(continuing, passedTypes, passed);
    if (below(2)) statements(continuing);
    const next = define(continuing, 'i32', `iadd ${counter}, 1`);
    const nextValues = [next, ...carriedTypes.map((type) => value(continuing, type))].join(', ');
    if (testsFirst) lines.push(`repeat ${nextValues}`);
    else {
      const more = define(continuing, 'bool', `ult ${next}, ${bound}`);
      lines.push(`repeat_if ${more} (${nextValues}) else (${values(continuing, types)})`);
    }
  }

  lines.push('struct Trace @Block { path: i32 @Offset(0), last: i32 @Offset(4) }');
  lines.push('%trace = var ssbo Trace @DescriptorSet(0) @Binding(0)');
  for (const name of ['leaf', 'middle', 'top']) {
    const [int, bool] = [fresh(), fresh()];
    const scope: Scope = { ints: [int], bools: [bool], exits: [['return', ['i32']]], depth: name === 'top' ? 0 : 1 };
    lines.push(
      `fn ${name}(${int}: i32, ${bool}: bool) -> i32 {`,
      '%path = access %trace, 0',
      '%last = access %trace, 1',
    );
    define(scope, 'bool', `ult ${define(scope, 'i32', `iand ${int}, 3`)}, 2`);
    statements(scope);
    region(scope, ['return', ['i32']]);
    lines.push('}');
    callees.push(name);
  }
  lines.push('fn main(%x: i32, %c: bool) -> i32 {', '%r = call top(%x, %c)', 'return %r', '}');
  return lines.join('\n');
}
