/** Draws off the page's thread, so that a GPU which never answers holds up nothing else. */
import { expose } from 'comlink';
import { type Frame, frameOf } from '../picture/frame.ts';
import { isClock } from '../picture/made-up.ts';
import { openWebGl } from '../picture/paint-webgl.ts';
import { openWebGpu } from '../picture/paint-webgpu.ts';
import type { Painter, Scene } from '../picture/scene.ts';
import { type Outcome, outcomeOf } from './outcome.ts';

export interface Drawing extends Frame {
  readonly api: Scene['setup']['api'];
  readonly hasClock: boolean;
}

class Artist {
  /** Kept for the next frame of the same shaders. */
  private last: { readonly shaders: Scene['shaders']; readonly painter: Painter } | undefined;

  async draw(scene: Scene, time: number): Promise<Outcome<Drawing>> {
    const outcome = await outcomeOf(async () => {
      const painter = await this.painterFor(scene);
      const frame = frameOf(await painter.paint('input', time), await painter.paint('output', time));
      return { ...frame, api: scene.setup.api, hasClock: painter.uniforms.some(isClock) };
    });
    // A context that was lost does not come back.
    if (outcome.problem !== undefined) this.close();
    return outcome;
  }

  private async painterFor({ shaders, setup }: Scene): Promise<Painter> {
    if (this.last?.shaders.input === shaders.input && this.last.shaders.output === shaders.output)
      return this.last.painter;
    this.close();
    const painter = setup.api === 'WebGPU' ? await openWebGpu(shaders, setup) : openWebGl(shaders, setup);
    this.last = { shaders, painter };
    return painter;
  }

  private close(): void {
    this.last?.painter.close();
    this.last = undefined;
  }
}

export type { Artist };

expose(new Artist());
