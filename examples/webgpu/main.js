import code from './rings.wgsl';

const canvas = document.querySelector('canvas');
const status = document.querySelector('output');
const reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');

const adapter = await navigator.gpu?.requestAdapter();
if (adapter) run(await adapter.requestDevice());
else status.value = 'This browser has no WebGPU.';

function run(device) {
  const context = canvas.getContext('webgpu');
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format });

  const buffer = device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  const group = device.createBindGroupLayout({
    entries: [{ binding: 0, visibility: GPUShaderStage.FRAGMENT, buffer: {} }],
  });
  const layout = device.createPipelineLayout({ bindGroupLayouts: [group] });
  const bindings = device.createBindGroup({ layout: group, entries: [{ binding: 0, resource: { buffer } }] });
  let pipeline;
  let drawn;

  function useShader(code) {
    const module = device.createShaderModule({ code });
    pipeline = device.createRenderPipeline({ layout, vertex: { module }, fragment: { module, targets: [{ format }] } });
    drawn = undefined;
    status.value = import.meta.hot
      ? 'Edit rings.wgsl and save: the picture follows.'
      : `Drawn by ${code.length.toLocaleString('en')} characters of WGSL.`;
  }

  function draw(width, height, seconds) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    device.queue.writeBuffer(buffer, 0, new Float32Array([width, height, seconds]));
    const encoder = device.createCommandEncoder();
    const view = context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindings);
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  function animate(milliseconds) {
    const size = [canvas.clientWidth, canvas.clientHeight].map((length) => Math.ceil(length * devicePixelRatio));
    const frame = [...size, reducedMotion.matches ? 0 : milliseconds / 1000];
    if (drawn !== frame.join()) draw(...frame);
    drawn = frame.join();
    requestAnimationFrame(animate);
  }

  useShader(code);
  requestAnimationFrame(animate);
  // While the shader has an error there is no new module, and the last good one stays.
  import.meta.hot?.accept('./rings.wgsl', (module) => module && useShader(module.default));
}
