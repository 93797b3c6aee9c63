/** The JSON that the table's script reads. It can have a million numbers, so they are written as bytes. */
import type { Comparison } from '../../comparison.ts';
import { affectedBy, type Summary } from '../../summary.ts';
import type { Phrases } from '../phrases.ts';

const [COMMA, ZERO] = [0x2c, 0x30];
/** For a number and its comma. */
const MOST_BYTES = 26;

/** `{ names, shared, metrics: [{ higherIsBetter, before, changed, to }] }`, where `names` has a line for each key. */
export function tableData({ keys, shared, summaries }: Comparison, phrases: Phrases): number[] {
  const list = (values: Float64Array): number =>
    phrases.coinBytes(MOST_BYTES * values.length, (pool, at) => writeNumbers(values, pool, at));
  const metric = (summary: Summary, index: number): number[] => {
    const changed = new Float64Array(affectedBy(summary));
    return [
      phrases.coin(`${index === 0 ? '' : ','}{"higherIsBetter":${summary.higherIsBetter},"before":[`),
      list(summary.series.before),
      phrases.coin('],"changed":['),
      list(changed),
      phrases.coin('],"to":['),
      list(changed.map((shader) => summary.series.after[shader])),
      phrases.coin(']}'),
    ];
  };
  return [
    phrases.coin(`{"names":${JSON.stringify(keys.text).replaceAll('<', '\\u003c')},"shared":[`),
    list(new Float64Array(shared)),
    phrases.coin('],"metrics":['),
    ...summaries.flatMap(metric),
    phrases.coin(']}'),
  ];
}

/** With commas between them. NaN is `null`. */
function writeNumbers(values: Float64Array, pool: Uint8Array, start: number): number {
  let at = start;
  for (let index = 0; index < values.length; index++) {
    if (index > 0) pool[at++] = COMMA;
    let whole = values[index] & 0x7fffffff;
    if (whole === values[index]) {
      for (let rest = whole; rest >= 10; rest = (rest / 10) | 0) at++;
      let digit = at++;
      for (; whole >= 10; whole = (whole / 10) | 0) pool[digit--] = ZERO + (whole % 10);
      pool[digit] = ZERO + whole;
    } else {
      for (const character of JSON.stringify(values[index])) pool[at++] = character.charCodeAt(0);
    }
  }
  return at;
}
