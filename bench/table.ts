import Table from 'cli-table3';

/** A name, then figures. */
export function printTable(title: string, head: string[], rows: (string | number)[][]): void {
  const table = new Table({
    head,
    colAligns: head.map((_, column) => (column === 0 ? 'left' : 'right')),
    style: { head: [], border: [], compact: true },
  });
  table.push(...rows.map((row) => row.map((cell) => cell.toLocaleString('en'))));
  console.log(`\n${title}\n${table}`);
}

export function ratio(value: number, base: number, digits = 3): string {
  return value > 0 && base > 0 ? `${(value / base).toFixed(digits)}×` : '-';
}

export function sum<T>(items: readonly T[], figure: (item: T) => number): number {
  return items.reduce((total, item) => total + figure(item), 0);
}
