/** What is used of a package without types. */
declare module 'jstat' {
  const jStat: {
    readonly studentt: { inv(probability: number, degreesOfFreedom: number): number };
    spearmancoeff(a: readonly number[], b: readonly number[]): number;
    median(values: readonly number[]): number;
    percentile(values: readonly number[], share: number): number;
  };
  export default jStat;
}
