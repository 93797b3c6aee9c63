import type { VNode } from 'preact';
import type { ShaderStatistics } from '../../src/index.ts';
import { TARGET_TITLES } from '../session/targets.ts';
import type { Figures } from '../workers/figures.ts';
import type { Outcome } from '../workers/outcome.ts';
import { figure, percentChange, trend } from './numbers.ts';

export function Statistics({ figures }: { readonly figures: Outcome<Figures> }): VNode {
  if (figures.problem !== undefined) return <p class="aside">There are no statistics: {figures.problem.reason}.</p>;
  const { before, after } = figures.value;
  const target = after[0]?.estimatedFor;
  return (
    <>
      <h3>{target === undefined ? 'Counted in SPIR-V' : `Estimates for ${TARGET_TITLES[target]}`}</h3>
      {after.map((shader, index) => (
        <Table key={shader.stage} before={before?.[index]} after={shader} />
      ))}
      <p class="aside">
        {target === undefined
          ? 'Input and output are measured as SPIR-V, whose instructions are not quite those of the IR. A function counts once for each call. max-live is the most scalars in values at once; variables count nothing, so unoptimized code scores low.'
          : 'These come from a model of the GPU, not from its driver. Use them to compare two versions of a shader.'}
      </p>
    </>
  );
}

function Table({ before, after }: { readonly before?: ShaderStatistics; readonly after: ShaderStatistics }): VNode {
  return (
    <table>
      <thead>
        <tr>
          {[after.stage, ...(before ? ['Before', 'After', 'Change'] : ['Estimate'])].map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {Object.entries(after.metrics).map(([name, value]) => {
          const old = before?.metrics[name];
          return (
            <tr key={name}>
              <th scope="row">{name}</th>
              {old !== undefined && <td>{figure(old)}</td>}
              <td>{figure(value)}</td>
              {old !== undefined && <td class={trend(old, value)}>{old !== value && percentChange(old, value)}</td>}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
