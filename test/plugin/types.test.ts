import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../cli/sandbox.ts';
import { project } from './project.ts';

const FOR_VULKAN = ['spv', 'vert', 'frag', 'comp', 'vert.glsl', 'frag.glsl', 'comp.glsl'];

test.each([
  ['burnish/client', 'Uint32Array', FOR_VULKAN],
  ['burnish/client-wgsl', 'string', [...FOR_VULKAN, 'wesl']],
  ['burnish/client-webgl', 'string', ['glsl', 'vert', 'frag', 'vs', 'fs', 'frag.glsl']],
])('%s declares the imports', (types, binary, names) => {
  const { shell } = project({
    'tsconfig.json': JSON.stringify({
      compilerOptions: { types: [types], module: 'preserve', lib: ['es2020'], strict: true, noEmit: true },
    }),
    'main.ts': `import code from './a.wgsl';
      ${names.map((name, i) => `import shader${i} from './a.${name}';`).join('\n')}
      export const shaders: ${binary}[] = [${names.map((_, i) => `shader${i}`)}];
      export const text: string = code;
      // @ts-expect-error
      export const wrong: number = shader0;`,
  });
  expect(shell(`"$0" "${join(ROOT, 'node_modules/typescript/bin/tsc')}"`)).toMatchObject({ status: 0, stdout: '' });
});
