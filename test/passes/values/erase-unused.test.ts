import { test } from 'vitest';
import { eraseUnused } from '../../../src/passes/values/erase-unused.ts';
import { bodiesOf } from './shapes.ts';

const { rewrites, keeps } = bodiesOf(eraseUnused, '%x: i32, %c: bool', '%p = var private i32');

test('erases a chain from its unused end', () => {
  rewrites('i32', '%a = ineg %x; %l = load %p; %b = iadd %a, %l; return %x', 'return %x');
});

test('erases an unused result, and then what fed it', () => {
  rewrites('i32', '%r = if %c { %a = ineg %x; yield %a } else { yield 0 }; return %x', 'if %c { yield }; return %x');
});

test('keeps effects, and values that feed each other', () => {
  keeps('i32', 'store %p, %x; %l = load %p !volatile; return %x');
  keeps('i32', 'loop (%i = 0) { if %c { break }; continue } continuing { %j = iadd %i, 1; repeat %j }; return %x');
});
