/** The built plugin, and shaders to import with it. */
import { mkdirSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { ROOT, sandbox } from '../cli/sandbox.ts';

/** As a `webpack.config.cjs` would load it. This also keeps vitest from transforming the whole of `dist`. */
const require = createRequire(import.meta.url);

export const burnish = require('burnish');
export const pluginOf = (bundler: string) => require(`burnish/${bundler}`).default;

/** A sandbox that has Burnish installed. */
export function project(files) {
  const box = sandbox(files);
  mkdirSync(box.path('node_modules'));
  symlinkSync(ROOT, box.path('node_modules/burnish'));
  return box;
}

export const WGSL = `// A comment with \`\${backticks}\` and </script>
fn doubled(brightness: f32) -> f32 { return brightness * 2.0; }
@fragment fn größe(@location(0) brightness: f32) -> @location(0) vec4f {
  return vec4f(doubled(brightness) + doubled(0.25));
}
`;

export const GLSL = `#version 450
#include "lib/gain.glsl"
layout(location = 0) in float brightness;
layout(location = 0) out vec4 colour;
void main() { colour = vec4(brightness * gain()); }
`;

export const gain = (value: string) => `// The gain.\nfloat gain() {\n  return ${value};\n}\n`;
