// What the import of a shader gives with the option `to: 'wgsl'`.

declare module '*.wgsl' {
  const code: string;
  export default code;
}

declare module '*.spv' {
  const code: string;
  export default code;
}

declare module '*.vert' {
  const code: string;
  export default code;
}

declare module '*.frag' {
  const code: string;
  export default code;
}

declare module '*.comp' {
  const code: string;
  export default code;
}

declare module '*.vert.glsl' {
  const code: string;
  export default code;
}

declare module '*.frag.glsl' {
  const code: string;
  export default code;
}

declare module '*.comp.glsl' {
  const code: string;
  export default code;
}

declare module '*.wesl' {
  const code: string;
  export default code;
}
