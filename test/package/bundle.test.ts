import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from '../cli/sandbox.ts';

test.each(['wgsl', 'glsl'])("all of 'burnish/%s' is at most 200 kB gzipped, and holds no glslang", async (entry) => {
  const { outputFiles, metafile } = await build({
    stdin: { contents: `export * from 'burnish/${entry}'`, resolveDir: ROOT },
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThanOrEqual(200_000);
  expect(Object.keys(metafile.inputs).join()).not.toContain('glslang');
});
