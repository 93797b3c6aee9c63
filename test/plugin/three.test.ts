/** A three.js app in a real browser: without Burnish, from Vite's server, and from its build. */
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build, createServer, preview } from 'vite';
import glsl from 'vite-plugin-glsl';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../cli/sandbox.ts';
import { useBrowser } from '../support/browser.ts';
import { pluginOf, project } from './project.ts';

const open = useBrowser(['--use-angle=swiftshader', '--enable-unsafe-swiftshader']);
const LOCAL = { host: '127.0.0.1', port: 0 };

const FILES = {
  'index.html': '<link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
  'main.js': `import { Mesh, OrthographicCamera, PlaneGeometry, Scene, ShaderMaterial, WebGLRenderer } from 'three';
    import vertexShader from './shaders/vertex.glsl';
    import fragmentShader from './shaders/fragment.glsl';

    const renderer = new WebGLRenderer();
    renderer.setSize(32, 32);
    const gl = renderer.getContext();
    const draw = (defines) => {
      const material = new ShaderMaterial({ vertexShader, fragmentShader, defines, uniforms: { time: { value: 0.7 } } });
      const scene = new Scene().add(new Mesh(new PlaneGeometry(1.5, 1.5, 8, 8), material));
      renderer.render(scene, new OrthographicCamera(-1, 1, 1, -1, -1, 1));
      const pixels = new Uint8Array(32 * 32 * 4);
      gl.readPixels(0, 0, 32, 32, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return Array.from(pixels);
    };
    window.result = { pictures: [{ BANDS: 2 }, { BANDS: 3, USE_TINT: '' }].map(draw), text: vertexShader + fragmentShader };`,
  'shaders/lib/waves.glsl': `const float TURN = 6.2831853;
    float ripple(float x, float turns) { return 0.5 + 0.5 * sin(x * turns * TURN); }
    vec3 palette(float t) { return vec3(t, t * t, 1.0 - t); }
    float unusedHelper(float x) { return x * 123.456; }`,
  'shaders/vertex.glsl': `#include ./lib/waves.glsl
    uniform float time;
    varying vec2 vUv;
    void main() {
      vUv = uv;
      // Only the chunk reads this.
      vec3 transformed = position;
      transformed.y += 0.2 * ripple(position.x + time, 1.0);
      #include <project_vertex>
    }`,
  'shaders/fragment.glsl': `#include "./lib/waves.glsl"
    const bool DEBUG = false;
    varying vec2 vUv;
    void main() {
      #if BANDS == 2
        float height = ripple(vUv.x, 1.7);
      #else
        float height = ripple(vUv.y, 3.0);
      #endif
      vec3 colour = palette(height);
      if (DEBUG) colour = vec3(654.321);
      #ifdef USE_TINT
        colour *= vec3(1.0, 0.5, 0.25);
      #endif
      gl_FragColor = vec4(colour, 1.0);
      #include <colorspace_fragment>
    }`,
};

async function resultOf(server) {
  onTestFinished(() => server.close());
  const page = await open(server.resolvedUrls.local[0]);
  return (await page.waitForFunction('window.result')).jsonValue();
}

const distance = (a, b) => Math.max(...a.map((value, index) => Math.abs(value - b[index])));

test('a ShaderMaterial draws the same, with its helpers folded and its dead code gone', async () => {
  const { path, read } = project(FILES);
  symlinkSync(join(ROOT, 'node_modules/three'), path('node_modules/three'));
  const configWith = (plugin) => ({
    root: path('.'),
    logLevel: 'silent',
    plugins: [plugin],
    // Bundling three.js for the server would reload the page at some time or other.
    optimizeDeps: { noDiscovery: true },
    server: { ...LOCAL, fs: { strict: false } },
    preview: LOCAL,
  });
  const served = async (plugin) => resultOf(await (await createServer(configWith(plugin))).listen());
  const plain = await served(glsl());
  const developed = await served(pluginOf('vite')({ prelude: 'three' }));
  const config = configWith(pluginOf('vite')({ prelude: 'three', minify: true }));
  await build(config);
  const produced = await resultOf(await preview(config));

  expect(new Set(plain.pictures[0]).size).toBeGreaterThan(20);
  expect(distance(...plain.pictures)).toBeGreaterThan(100);
  const GONE = /ripple|palette|TURN|DEBUG|unusedHelper|123\.456|654\.321/;
  expect(plain.text).toMatch(GONE);
  for (const { pictures, text } of [developed, produced]) {
    for (const index of [0, 1]) expect(distance(pictures[index], plain.pictures[index])).toBeLessThanOrEqual(1);
    expect(text).not.toMatch(GONE);
    expect(text).toMatch(/transformed[\s\S]*#include <project_vertex>[\s\S]*#ifdef USE_TINT/);
  }
  expect(String(read(join('dist/assets', readdirSync(path('dist/assets'))[0])))).not.toMatch(/unusedHelper|654\.321/);
});
