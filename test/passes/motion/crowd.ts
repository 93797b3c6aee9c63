/** Text for functions that are short of registers. */

/** The memory that a crowd is loaded from. */
export const MEMORY = '%memory = var private i32 = 5';

/** `count` values that are all live round `middle`, and that no pass may move. */
export function crowd(count, middle = '') {
  const each = (line) => Array.from({ length: count }, (_, i) => line(i)).join('; ');
  return `${each((i) => `%v${i} = load %memory`)}; ${middle}; ${each((i) => `store %memory, %v${i}`)}`;
}
