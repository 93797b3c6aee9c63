/**
 * Random functions that shuffle, take apart and compute on vectors and matrices. The floats are
 * small whole numbers, so no order of summing rounds differently.
 */

const typeOf = (lanes) => (lanes === 1 ? 'f32' : `f32x${lanes}`);
const range = (count) => Array.from({ length: count }, (_, index) => index);

/** `below(n)` gives the next random number under `n`. */
export function randomProgram(below: (n: number) => number): string {
  const lines: string[] = [];
  let names = 0;
  /** The values in scope, by their number of lanes. */
  let visible: string[][] = [[], [], [], [], []];
  const pick = (items) => items[below(items.length)];
  const width = () => 2 + below(3);
  const name = () => `%x${names++}`;
  const emit = (code, type = '') => {
    const result = name();
    lines.push(`${result}${type && `: ${type}`} = ${code}`);
    return result;
  };
  const lane = (vector, index) => emit(`extract<${index}> ${vector}`);
  const constant = (lanes) => `${typeOf(lanes)}(${range(lanes).map(() => below(4))})`;
  const condition = () => emit(`flt ${pick(visible[1])}, ${pick(visible[1])}`);
  const scoped = (write) => {
    const outer = visible;
    visible = outer.map((values) => [...values]);
    write();
    visible = outer;
  };
  const bounded = (value, lanes) => emit(`fclamp ${value}, ${typeOf(lanes)}(-7), ${typeOf(lanes)}(7)`);
  const binary = () => pick(['fadd', 'fsub', 'fmin', 'fmax']);
  const sum = (terms) => terms.reduce((total, term) => emit(`fadd ${total}, ${term}`));

  function shuffled(lanes, depth) {
    const [a, b] = [width(), width()];
    const first = value(a, depth);
    if (below(2) === 0) return emit(`shuffle<${range(lanes).map(() => below(a + b))}> ${first}, ${value(b, depth)}`);
    const start = below(a);
    return emit(`shuffle<${range(lanes).map((i) => (start + i) % a)}> ${first}, ${first}`);
  }

  function laneByLane(lanes, depth) {
    const [op, a, b] = [pick([binary(), 'fmul']), value(lanes, depth), value(4, depth)];
    const shared = below(3) === 0 && value(1, depth);
    const parts = range(lanes).map((i) =>
      emit(`${below(8) ? op : binary()} ${lane(a, i)}, ${shared || lane(b, below(4) ? i : 0)}`),
    );
    if (below(3) === 0) visible[1].push(bounded(pick(parts), 1));
    return bounded(emit(`construct ${parts}`), lanes);
  }

  function weighted(lanes, depth) {
    const count = width();
    const weights = value(count, depth);
    const terms = range(count).map((i) => {
      const factor = value(lanes, depth);
      return below(6) === 0 ? factor : emit(`${lanes === 1 ? 'fmul' : 'fscale'} ${factor}, ${lane(weights, i)}`);
    });
    return bounded(sum(terms), lanes);
  }

  function product(lanes, depth) {
    const [count, isTurned, isLeft] = [width(), below(2), below(2)];
    const [columns, rows] = isLeft ? [count, lanes] : [lanes, count];
    const parts = range(columns).map((column) => {
      const whole = isTurned || emit(`extract<${column}> %m`);
      if (!isTurned) return emit(`shuffle<${range(rows)}> ${whole}, ${whole}`);
      return emit(`construct ${range(rows).map((row) => emit(`extract<${row}, ${column}> %m`))}`);
    });
    const matrix = emit(`construct ${parts}`, `mat<${typeOf(rows)}, ${columns}>`);
    const vector = value(count, depth);
    return bounded(emit(isLeft ? `mat_vec ${matrix}, ${vector}` : `vec_mat ${vector}, ${matrix}`), lanes);
  }

  function merged(lanes, depth) {
    const isApart = below(2) === 0 && lanes > 1;
    const results = range(isApart ? lanes : 1).map(name);
    lines.push(`${results} = if ${condition()} {`);
    for (const end of ['} else {', '}']) {
      scoped(() => lines.push(`yield ${results.map(() => value(isApart ? 1 : lanes, depth))}`, end));
    }
    return isApart ? emit(`construct ${results}`) : results[0];
  }

  function looped(lanes, depth) {
    const [result, carried, next, counter] = range(4).map(name);
    lines.push(`${result} = loop (${carried} = ${value(lanes, depth)}, ${counter} = 0) {`);
    scoped(() => {
      lines.push(`if ${emit(`ule 2, ${counter}`)} { break ${carried} }`);
      visible[lanes] = [carried, pick(visible[lanes])];
      lines.push(`continue ${emit(`fmin ${carried}, ${value(lanes, depth)}`)}`, `} continuing (${next}) {`);
    });
    scoped(() => {
      visible[lanes] = [carried, next];
      lines.push(`repeat ${emit(`fmax ${next}, ${value(lanes, depth)}`)}, ${emit(`iadd ${counter}, 1`)}`, '}');
    });
    return result;
  }

  const ANY = [
    (lanes, depth) => bounded(emit(`${binary()} ${value(lanes, depth)}, ${value(lanes, depth)}`), lanes),
    (lanes, depth) => emit(`fneg ${value(lanes, depth)}`),
    (lanes, depth) => emit(`select ${condition()}, ${value(lanes, depth)}, ${value(lanes, depth)}`),
    weighted,
    merged,
    looped,
  ];
  const extracted = (_, depth) => {
    const lanes = width();
    return lane(value(lanes, depth), below(lanes));
  };
  const SCALAR = [
    ...ANY,
    extracted,
    extracted,
    extracted,
    (_, depth) => bounded(emit(`dot ${visible[3][0]}, ${value(3, depth)}`), 1),
  ];
  const VECTOR = [
    ...ANY,
    ...[shuffled, shuffled, shuffled, laneByLane, product],
    (lanes, depth) => emit(`insert<${below(lanes)}> ${value(lanes, depth)}, ${value(1, depth)}`),
    (lanes, depth) => emit(`construct ${value(lanes - 1, depth)}, ${value(1, depth)}`),
    (lanes, depth) => emit(`construct ${new Array(lanes).fill(value(1, depth))}`),
  ];

  function value(lanes, depth) {
    if (depth === 0 || below(5) === 0) return below(5) === 0 ? constant(lanes) : pick(visible[lanes]);
    const result = pick(lanes === 1 ? SCALAR : VECTOR)(lanes, depth - 1);
    if (below(6) === 0) visible[lanes].push(result);
    return result;
  }

  const input = (source, lanes, shift) => {
    const type = lanes === 1 ? 'i32' : `i32x${lanes}`;
    return emit(`u2f ${emit(`iand ${emit(`ushr ${source}, ${type}(${shift})`)}, ${type}(7)`)}`, typeOf(lanes));
  };
  for (const lanes of [1, 2, 3, 4]) visible[lanes] = [0, 1].map((shift) => input(`%in${lanes}`, lanes, shift));
  lines.push(`%m: mat<f32x4, 4> = construct ${range(4).map((shift) => input('%in4', 4, shift + 1))}`);
  const lanes = 1 + below(4);
  const result = sum(range(2).map(() => value(lanes, 3)));
  return `version 1.${3 + below(2)}
    fn f(%in1: i32, %in2: i32x2, %in3: i32x3, %in4: i32x4) -> ${typeOf(lanes)} {\n${lines.join('\n')}\nreturn ${result} }`;
}
