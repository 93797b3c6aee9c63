// What the import of a shader gives.

declare module '*.wgsl' {
  const code: string;
  export default code;
}

declare module '*.spv' {
  const words: Uint32Array<ArrayBuffer>;
  export default words;
}

declare module '*.vert' {
  const words: Uint32Array<ArrayBuffer>;
  export default words;
}

declare module '*.frag' {
  const words: Uint32Array<ArrayBuffer>;
  export default words;
}

declare module '*.comp' {
  const words: Uint32Array<ArrayBuffer>;
  export default words;
}

declare module '*.vert.glsl' {
  const words: Uint32Array<ArrayBuffer>;
  export default words;
}

declare module '*.frag.glsl' {
  const words: Uint32Array<ArrayBuffer>;
  export default words;
}

declare module '*.comp.glsl' {
  const words: Uint32Array<ArrayBuffer>;
  export default words;
}

declare module '*.wesl' {
  const code: string;
  export default code;
}
