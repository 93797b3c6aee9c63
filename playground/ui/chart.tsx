/** The size after each step, as columns. An unseen slider lies over them, and brings the keyboard, touch and dragging. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Step } from '../workers/trace.ts';
import { counted, figure, trend } from './numbers.ts';

export interface StepsProps {
  readonly steps: readonly Step[];
  readonly index: number;
  onSelect(index: number): void;
}

export function Chart({ steps, index, onSelect }: StepsProps): VNode {
  const [hovered, setHovered] = useState<number>();
  const largest = Math.max(1, ...steps.map(({ size }) => size));
  const height = (size: number): string => `${(100 * size) / largest}%`;
  const chosen = steps.at(index);
  return (
    <section class="chart derived" aria-label="Size after each pass">
      {chosen && <p>Size after each pass. Pick one for its diff.</p>}
      {chosen && (
        <div class="plot" style={{ '--steps': steps.length }}>
          <input
            type="range"
            aria-label="Pass"
            aria-valuetext={`${chosen.title}, ${counted(chosen.size, 'instruction')}`}
            min={0}
            max={steps.length - 1}
            value={index}
            onInput={(event) => onSelect(event.currentTarget.valueAsNumber)}
            onPointerMove={({ offsetX, currentTarget }) =>
              setHovered(Math.floor((steps.length * offsetX) / currentTarget.clientWidth))
            }
            onPointerLeave={() => setHovered(undefined)}
          />
          <ol aria-hidden="true">
            {steps.map(({ pass, size }, position) => {
              const before = steps[position - 1]?.size ?? size;
              const state = position === index ? 'chosen' : position === hovered ? 'hovered' : '';
              return (
                <li key={position} class={`step ${state}`} style={{ '--along': (position + 0.5) / steps.length }}>
                  <div class="column">
                    <span class="size">{figure(size)}</span>
                    <div class={`change ${trend(before, size)}`} style={{ height: height(Math.abs(size - before)) }} />
                    <div class="kept" style={{ height: height(Math.min(size, before)) }} />
                  </div>
                  <span class="name">{pass}</span>
                </li>
              );
            })}
          </ol>
        </div>
      )}
    </section>
  );
}
