import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Code } from '../editor/code.tsx';
import { GLSL, IR, WGSL } from '../editor/syntax.ts';
import { OUTPUT_FORMATS } from '../session/languages.ts';
import type { Judgement, Result } from '../workers/jobs.ts';
import { counted, figure } from './numbers.ts';
import { Picture } from './picture.tsx';
import type { Progress } from './use-background.ts';

interface Props {
  readonly result: Result;
  readonly verification: Progress<Judgement>;
}

export function Output({ result, verification }: Props): VNode {
  const [showsPicture, setShowsPicture] = useState(true);
  const { format, sizes, warnings, listing, fileName, scene } = result;
  const { to, title } = OUTPUT_FORMATS[format];
  return (
    <>
      <p class="caption">
        {title}
        {to === 'spirv' && ', shown as IR'}: {figure(sizes.raw.before)} → {counted(sizes.raw.after, 'byte')}, gzipped{' '}
        {figure(sizes.gzipped.before)} → {figure(sizes.gzipped.after)}.
      </p>
      {warnings.length > 0 && <p class="warning">{warnings.join('\n')}</p>}
      <Code
        label="Optimized shader"
        text={listing}
        syntax={to === 'wgsl' ? WGSL : to === 'glsl' ? GLSL : IR}
        subject={fileName}
      />
      {typeof scene === 'string' ? (
        <p class="picture caption">{scene}</p>
      ) : (
        <details class="picture" open={showsPicture} onToggle={(event) => setShowsPicture(event.currentTarget.open)}>
          <summary>Picture</summary>
          {showsPicture && <Picture scene={scene} verification={verification} />}
        </details>
      )}
    </>
  );
}
