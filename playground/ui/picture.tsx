/** The input and the output as the browser's GPU draws them, and their difference. */
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Frame } from '../picture/frame.ts';
import { type Pixels, type Scene, SIZE } from '../picture/scene.ts';
import type { Task } from '../workers/background.ts';
import { drawing } from '../workers/index.ts';
import type { Judgement } from '../workers/jobs.ts';
import type { Artist, Drawing } from '../workers/picture.worker.ts';
import { counted, figure } from './numbers.ts';
import { type Progress, useBackground } from './use-background.ts';

interface Props {
  readonly scene: Scene;
  readonly verification: Progress<Judgement>;
}

/** In seconds. At 0 too many shaders draw nothing. */
const FIRST_MOMENT = 1;

export function Picture({ scene, verification }: Props): VNode {
  const [time, setTime] = useState(FIRST_MOMENT);
  /** When the clock, had it never been paused, would have stood at 0. Undefined while it is. */
  const [epoch, setEpoch] = useState<number>();
  const [insisted, insist] = useState<{ scene: Scene }>();

  // Half-way through an edit a loop may be endless, and that would hang the GPU for the whole machine.
  const mayDraw = !scene.hasLoops || wasSeenToEnd(verification) || insisted?.scene === scene;
  const draw = useMemo((): Task<Artist, Drawing> => (api) => api.draw(scene, time), [scene, time, insisted]);
  const { value: frame, isFresh, isDone, isBusy, problem } = useBackground(drawing, mayDraw ? draw : undefined);

  const isPlaying = epoch !== undefined && frame?.hasClock === true;
  useEffect(() => {
    if (!isPlaying || !isFresh) return;
    const request = requestAnimationFrame((now) => setTime((now - epoch) / 1000));
    return () => cancelAnimationFrame(request);
  }, [isPlaying, isFresh, frame]);

  const isRefused = !mayDraw && verification.isDone;
  if (isRefused || (isDone && problem !== undefined)) {
    return (
      <p class="caption">
        <span>{isRefused ? 'Not drawn: this shader may never end.' : problem?.reason}</span>
        <button type="button" onClick={() => insist({ scene })}>
          {isRefused ? 'Draw anyway' : 'Draw again'}
        </button>
      </p>
    );
  }
  if (frame === undefined || problem !== undefined) return <p class="caption">Drawing…</p>;
  const isAwaited = mayDraw ? isBusy && !isPlaying : verification.isBusy;
  return (
    <div class="frame" aria-busy={isBusy || !mayDraw}>
      <Canvas title="Input" pixels={frame.pictures.input} />
      <Canvas title="Output" pixels={frame.pictures.output} />
      <Canvas title="Difference" pixels={frame.pictures.difference} />
      <p class="caption">
        <span>{isAwaited ? 'Drawing…' : `${describe(frame)} ${frame.api}, made-up inputs.`}</span>
        {frame.hasClock && (
          <button type="button" onClick={() => setEpoch(isPlaying ? undefined : performance.now() - 1000 * time)}>
            {isPlaying ? 'Pause' : 'Play'}
          </button>
        )}
      </p>
    </div>
  );
}

/** A verdict has a coverage only if some run came to its end. */
function wasSeenToEnd({ value, isFresh }: Progress<Judgement>): boolean {
  return isFresh && value !== undefined && (value.verdict.kind !== 'inconclusive' || !!value.verdict.coverage);
}

function describe({ differingPixels: count, largestDifference, isFlat }: Frame): string {
  if (count > 0)
    return `${counted(count, 'pixel')} of ${figure(SIZE * SIZE)} changed, by up to ${largestDifference} of 255.`;
  return isFlat ? 'No pixel changed, but all have one colour.' : 'No pixel changed.';
}

function Canvas({ title, pixels }: { readonly title: string; readonly pixels: Pixels }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    // In the page's own memory, so that it outlasts a reset of the GPU.
    canvas.current?.getContext('2d', { willReadFrequently: true })?.putImageData(new ImageData(pixels, SIZE), 0, 0);
  }, [pixels]);
  return (
    <figure>
      <canvas ref={canvas} width={SIZE} height={SIZE} role="img" aria-label={title} />
      <figcaption>{title}</figcaption>
    </figure>
  );
}
