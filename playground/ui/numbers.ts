export function figure(value: number): string {
  return value.toLocaleString('en');
}

export function counted(value: number, noun: string): string {
  return `${figure(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** With a true minus, which is as wide as the plus. */
export function signed(value: number, options?: Intl.NumberFormatOptions): string {
  return value.toLocaleString('en', { signDisplay: 'exceptZero', ...options }).replace('-', '−');
}

export function percentChange(before: number, after: number): string {
  return before === 0 ? signed(after) : signed(after / before - 1, { style: 'percent' });
}

/** A class name. */
export function trend(before: number, after: number): string {
  return after < before ? 'fewer' : after > before ? 'more' : 'level';
}
