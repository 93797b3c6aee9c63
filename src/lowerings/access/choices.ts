import { BurnishError } from '../../ir/error.ts';

/** A misspelt word in an option would otherwise quietly leave code as it is. */
export function checkChoices(pass: string, option: string, given: readonly string[], valid: readonly string[]): void {
  const wrong = given.find((word) => !valid.includes(word));
  if (wrong !== undefined) throw new BurnishError(`${pass}: ${option} takes ${valid.join(', ')}, not '${wrong}'`);
}
