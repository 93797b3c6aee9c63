import { custom, glsl, small, wgsl } from './jobs.js';

console.log(JSON.stringify({ wgsl: wgsl(), small: small(), custom: custom(), glsl: await glsl() }));
