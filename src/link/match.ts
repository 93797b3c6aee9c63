/** Checks that one stage's outputs feed the inputs that the next one reads. */
import { type Cell, componentOf, leavesByCell, locationOf, type Part, varyingsOf } from '../analysis/varyings.ts';
import { hasDecoration } from '../ir/decorations.ts';
import { cellsRead } from './reads.ts';
import { refuse, type Stage } from './stages.ts';

/** An output may be a longer vector than its input, as `maintenance4` allows. */
export function checkMatch(producer: Stage, consumer: Stage): void {
  const varyings = varyingsOf(consumer.module, 'in');
  const inputs = leavesByCell(varyings);
  const outputs = leavesByCell(varyingsOf(producer.module, 'out'));
  for (const cell of [...cellsRead(consumer.module, varyings)].sort((a, b) => a - b)) {
    const input = inputs.get(cell) as Part;
    const output = outputs.get(cell) ?? outputs.get(input.cells[0]);
    const subject = `the input ${input.name ? `'${input.name}' ` : ''}at ${describePlace(input.cells[0])}`;
    if (output === undefined) refuse(consumer, `${subject} is read, but ${producer.file} has no output there`);
    if (!feeds(output, input)) {
      const offered = `${describeType(output)} at ${describePlace(output.cells[0])}`;
      refuse(consumer, `${subject} is ${describeType(input)}, but ${producer.file} writes ${offered}`);
    }
  }
}

function feeds(output: Part, input: Part): boolean {
  return (
    output.cells[0] === input.cells[0] &&
    output.type.scalar === input.type.scalar &&
    output.type.lanes >= input.type.lanes
  );
}

function describePlace(cell: Cell): string {
  return `location ${locationOf(cell)}${componentOf(cell) === 0 ? '' : ` component ${componentOf(cell)}`}`;
}

function describeType(part: Part): string {
  const { scalar, width, signed, lanes } = part.type;
  const letter = scalar.kind === 'float' ? 'f' : signed ? 's' : 'u';
  return `${hasDecoration(part, 'Patch') ? 'patch ' : ''}${letter}${width}${lanes > 1 ? `x${lanes}` : ''}`;
}
