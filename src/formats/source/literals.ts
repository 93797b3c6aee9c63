/** `0.50` is `.5`, and `2.0` is `2.`. */
export function withoutIdleZeros(token: string): string {
  const [, whole, fraction, rest] = token.match(/^0*(\d*)\.(?=\d)(\d*?)0*(\D.*)?$/) ?? [];
  return whole === undefined ? token : `${whole || (fraction ? '' : '0')}.${fraction}${rest ?? ''}`;
}
