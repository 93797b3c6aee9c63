/** Shaders that browsers refuse, each with a part of the message. */

const OLD = 'precision mediump float;\n';
const NEW = `#version 300 es\n${OLD}`;

const inMain = (body: string): string => `void main() { ${body} }`;
const whole = (text: string): string => (text.includes('main') ? text : `${text}\n${inMain('')}`);

type Case = readonly [text: string, message: string];

const DIRECTIVES: Case[] = [
  ['#version 310 es', 'WebGL has only'],
  ['\n#version 300 es', 'first line'],
  ['#define A\n#version 100', 'must come before all else'],
  ['#include "a"', 'is not a directive'],
  ['#if 1', 'no #endif'],
  ['#endif', 'no #if'],
  ['#if 0\n#else\n#else\n#endif', 'after the #else'],
  ['#if 0\n#if 0\n#endif x\n#endif', 'end of the line'],
  ['#if A\n#endif', 'is not defined'],
  ['#if 1 / 0\n#endif', 'divides by zero'],
  ['#if 1 << 32\n#endif', 'cannot shift'],
  ['#if 1.0\n#endif', 'expected an integer'],
  ['#define D defined(D)\n#if D\n#endif', 'is not defined'],
  ['#define A 1\n#define A 2', 'already defined'],
  ['#define GL_A', 'reserved'],
  ['#undef GL_ES', 'predefined'],
  ['#define F(a, a)', 'two parameters'],
  ['#define F(a) a\nF(1, 2)', 'takes 1 arguments'],
  ['#define F(a, b) a##b\nint F(x, y);', "found '#'"],
  ['#extension GL_unheard_of : require', 'not available'],
  ['#extension all : enable', 'cannot enable all'],
  ['#pragma optimize(maybe)', 'either (on) or (off)'],
  ['#error too old', '#error too old'],
  ['/* open', 'does not end'],
  [`#define ${'a'.repeat(257)}`, 'limit of 256'],
  ['float x;', 'needs a precision'],
];

const IN_BOTH: Case[] = [
  ['float webgl_x;', 'reserved'],
  ['float a__b;', 'reserved'],
  ['float half;', 'reserved'],
  ['float x; int x;', 'already declared'],
  ['void f(int x) { int x; }', 'already declared'],
  ['float x = 1;', 'its initializer is int'],
  ['const float x;', 'constant initializer'],
  ['uniform float x = 1.0;', 'cannot have an initializer'],
  ['float f() { return 1.0; } float x = f();', 'must be constant'],
  ['float x[0];', '0 elements'],
  ['float x[2][2];', 'arrays of arrays'],
  ['float x[16385];', 'larger than the limit'],
  ['sampler2D s;', 'only a uniform'],
  ['highp bool b;', 'has no precision'],
  ['highp uniform float x;', 'out of place'],
  ['precision highp vec2;', 'no default precision'],
  ['struct S { int a, a; };', 'already a member'],
  ['struct S { struct T { int a; } t; };', 'expected a type'],
  ['struct A { int a; }; struct B { A a; }; struct C { B a; }; struct D { C a; }; struct E { D a; };', 'limit of 4'],
  ['void f(); void g() { f(); } void f() { g(); }', 'recursive'],
  ['void f(); void g() { f(); }', 'has no body'],
  ['void f() {} void f() {}', 'already has a body'],
  ['int f(); float f() { return 1.0; }', 'another result'],
  ['int f() {}', 'returns no value'],
  ['void f() { return 1; }', 'returns no value'],
  ['float sin(float x) { return x; }', 'built-in function'],
  ['void f(out sampler2D s) {}', "cannot be 'out'"],
  ['void f(out int x) { f(1); }', 'only a variable'],
  ['void f(const int x) { x = 1; }', 'read-only'],
  ['void unused() { y; }', "'y' is not declared"],
  ['int main() { return 0; }', "'main' takes nothing"],
  ['void main();', "no 'main'"],
  ['void main() {};', 'expected a type'],
  [inMain('1.0 + 1;'), "'+' does not take (float, int)"],
  [inMain('vec2(0) < vec2(0);'), 'does not take'],
  [inMain('mat2(1) * vec3(0);'), 'does not take'],
  [inMain('float x; x *= vec2(0);'), 'does not take'],
  [inMain('vec2 v; v.xx = v;'), 'repeats a component'],
  [inMain('vec2(0).z;'), 'not a swizzle'],
  [inMain('vec2(0).xg;'), 'not a swizzle'],
  [inMain('vec2(0)[2];'), 'outside vec2'],
  [inMain('vec3(1, 2);'), 'cannot be made of'],
  [inMain('vec2(1, 2, 3);'), 'cannot be made of'],
  [inMain('mat3(mat2(1), 1);'), 'cannot be made of'],
  [inMain('struct S { int a; } s; true ? s : s;'), "'?:' does not take"],
  [inMain('if (1) {}'), 'a condition is bool'],
  [inMain('break;'), 'no loop'],
  [inMain('for (int i = 0; i < 1; i++) { int i; }'), 'already declared'],
  [inMain('float sin; sin(1.0);'), 'not a function'],
  [inMain('gl_FragCoord.x = 1.0;'), 'read-only'],
  [inMain('gl_Position;'), 'not declared'],
  [inMain('09;'), 'not a number'],
  [inMain(`float x; x${' + x'.repeat(300)};`), 'limit of 256'],
];

const IN_100: Case[] = [
  ['in float x;', "needs '#version 300 es'"],
  ['attribute float x;', 'no attributes'],
  ['varying int x;', 'cannot be int'],
  ['void f(); void f();', 'already has a prototype'],
  ['float x;\n#extension GL_EXT_frag_depth : disable', 'only before all code'],
  [inMain('1 % 2;'), "needs '#version 300 es'"],
  [inMain('1.0f;'), "needs '#version 300 es'"],
  [inMain('float a[2], b[2]; a = b;'), 'does not take'],
  [inMain('dFdx(1.0);'), 'GL_OES_standard_derivatives'],
  [inMain('gl_FragColor; gl_FragData[0];'), 'cannot use both'],
  [inMain('gl_FragData[1];'), 'outside'],
  [`uniform sampler2D s; ${inMain('texture2DLod(s, vec2(0), 0.0);')}`, 'in a fragment shader of version 100'],
];

/** These are valid where WebGL 1's limits are lifted. */
export const BEYOND_WEBGL_1: Case[] = (
  [
    ['while (false) {}', "the only loop is 'for'"],
    ['int i; for (i = 0; i < 1; i++) {}', 'must declare one'],
    ['for (int i = 0; i < n; i++) {}', 'compare its index with a constant'],
    ['for (int i = 1; i < 9; i *= 2) {}', 'step its index'],
    ['for (int i = 0; i < 9; i++) i++;', 'may not change its index'],
    ['vec2(0)[n];', 'an index may be made only of'],
  ] as Case[]
).map(([body, message]) => [`${OLD}uniform int n; ${inMain(body)}`, message]);

const IN_300: Case[] = [
  ['varying float x;', "has no 'varying'"],
  ['in int x;', "must be 'flat'"],
  ['in bool x;', 'cannot be bool'],
  ['invariant in float x;', "cannot be 'invariant in'"],
  ['layout(location = 0) in float x;', "the layout 'location'"],
  ['out mat2 x;', 'cannot be mat2'],
  ['out vec4 a, b;', 'each needs a location'],
  ['layout(location = 0) out vec4 a[2]; layout(location = 1) out vec4 b;', "the location of 'a'"],
  ['layout(packed) uniform B { int x; };', 'not a layout qualifier'],
  ['uniform B { sampler2D s; };', 'cannot hold a sampler'],
  ['uniform sampler3D s;', 'needs a precision'],
  ['uniform float u; float x = u;', 'must be constant'],
  ['const int x = (1, 2);', 'constant initializer'],
  ['int sin(int x) { return x; }', 'built-in function'],
  ['int x;\n#extension GL_OES_sample_variables : enable', 'before all code'],
  ['#pragma STDGL invariant(all)', 'cannot make all'],
  [`uniform sampler2D s[2]; ${inMain('for (int i = 0; i < 2; i++) s[i];')}`, 'only a constant index'],
  [`uniform sampler2D s; ${inMain('ivec2 o; textureOffset(s, vec2(0), o);')}`, 'must be constant'],
  [inMain('4294967296;'), 'does not fit'],
  [inMain('1u + 1;'), 'does not take'],
  [inMain('switch (1) { case 1: case 1: break; }'), 'already has this label'],
  [inMain('switch (1) { case 1u: break; }'), 'a constant int'],
  [inMain('switch (1) { break; }'), "expected 'case'"],
  [inMain('switch (1) { case 1: }'), 'expected an expression'],
  [inMain('gl_FragColor;'), 'not declared'],
];

const after = (start: string, cases: Case[]): Case[] => cases.map(([text, message]) => [start + whole(text), message]);

/** All are fragment shaders. */
export const INVALID: Case[] = [
  ...after('', DIRECTIVES),
  ...after(OLD, [...IN_BOTH, ...IN_100]),
  ...after(NEW, [...IN_BOTH, ...IN_300]),
  ...BEYOND_WEBGL_1,
];
