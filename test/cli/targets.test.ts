import { expect, test } from 'vitest';
import { shader } from '../targets/support.ts';
import { EXAMPLE, sandbox } from './sandbox.ts';

test('opt --target writes a folder of verified IR text, and names what the GPU lacks', () => {
  const tessellation = 'burnish-ir 1\nentry TessellationControl "main" main\nfn main() { return }';
  const { burnish, list, read } = sandbox({ 'in/a.spv': EXAMPLE, 'in/b.bir': tessellation });
  const { status, stderr } = burnish('opt --target v3d --verify in -o out');
  expect(status).toBe(1);
  expect(stderr).toMatch(/b\.bir: VideoCore VI has no tessellation shaders.*1 same/s);
  expect(list('out')).toEqual(['a.bir']);
  expect(read('out/a.bir').toString()).toContain('store_output');
});

test('a variant, with its constant file as a table', () => {
  const input = shader('vert', 'layout(binding = 2) uniform U { vec4 v[8]; }; void main() { gl_Position = v[5]; }');
  const { burnish } = sandbox({ 'a.spv': input });
  const { stdout, stderr } = burnish('opt --target a6xx --key ucp_enables=1 --print-constant-file a.spv -o -');
  expect(stdout).toContain('UserClipPlane');
  expect(stderr.split('\n')).toEqual([
    'a.spv: constant file',
    '  vec4  section       holds',
    '     0  range         bytes 64 to 128 of set 0, binding 2',
    '     8  driver_param  36 dwords',
    "    17  immediate     the back end's constants",
    '',
  ]);
});

test('passes --target prints the pipeline that the options choose', () => {
  const { burnish } = sandbox();
  expect(burnish('passes --target a6xx').stdout).not.toContain('gcm');
  const { stdout } = burnish('passes --target a6xx --target-options gcm=1 --skip-passes undef,cse');
  expect(stdout).toContain('  gcm(valueNumber=true)\n');
  expect(stdout).not.toMatch(/^ *(undef|cse)$/m);
});

test.each([
  ['--target v3 a.spv -o a.bir', "unknown target 'v3'; did you mean v3d?"],
  [
    '--target v3d --print-constant-file a.spv -o a.bir',
    '--print-constant-file needs a target that has one, such as a6xx',
  ],
  ['--target v3d a.spv -o b.spv', 'a target writes IR text (.bir), not spirv'],
])('opt %s is bad usage', (args, message) => {
  const { burnish, list } = sandbox({ 'a.spv': EXAMPLE });
  expect(burnish(`opt ${args}`)).toMatchObject({ status: 2, stderr: `burnish: ${message}\n` });
  expect(list()).toEqual(['a.spv']);
});
