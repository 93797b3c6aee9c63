import { custom, glsl, small, webgl, wgsl } from './jobs.js';

console.log(JSON.stringify({ wgsl: wgsl(), small: small(), webgl: webgl(), custom: custom(), glsl: await glsl() }));
