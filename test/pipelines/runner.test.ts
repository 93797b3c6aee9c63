import { expect, test } from 'vitest';
import { Module } from '../../src/ir/module.ts';
import { Worklist } from '../../src/ir/worklist.ts';
import { DEFAULT_SETTINGS, modulePass } from '../../src/passes/pass.ts';
import { ifProgress, loop, quiet, sequence, using, when } from '../../src/pipelines/pipeline.ts';
import { MAX_ROUNDS, runPipeline } from '../../src/pipelines/runner.ts';

/** A pass that makes progress on its first `times` runs. */
function pass(name, times = 0, defaults = {}) {
  let runs = 0;
  return modulePass({ name, summary: name, defaults }, () => runs++ < times);
}

/** The runs in order, with a `+` after each that made progress. */
function trace(...items) {
  const events = [];
  const progress = runPipeline(
    sequence(...items),
    { ...DEFAULT_SETTINGS, module: new Module() },
    {
      around(step, run) {
        const changed = run();
        events.push(`${step.pass.name}${Object.values(step.options).join('')}${changed ? '+' : ''}`);
        return changed;
      },
      unsettled: () => events.push('unsettled'),
    },
  );
  return [events.join(' '), progress];
}

test('runs every step in order, and reports the progress of any', () => {
  expect(trace(pass('a', 1), pass('b'))).toEqual(['a+ b', true]);
  expect(trace(pass('a'), pass('b'))).toEqual(['a b', false]);
});

test('gives a pass its context, and its options over their defaults', () => {
  const context = { ...DEFAULT_SETTINGS, module: new Module() };
  const seen = [];
  const spy = modulePass({ name: 'spy', summary: '', defaults: { a: 1, b: 2 } }, (...args) => seen.push(args) > 0);
  expect(runPipeline([using(spy, { b: 3 })], context)).toBe(true);
  expect(seen).toEqual([
    [
      { ...context, worklist: expect.any(Worklist) },
      { a: 1, b: 3 },
    ],
  ]);
});

test('repeats a loop until a round finds nothing', () => {
  expect(trace(loop(pass('a', 1), pass('b', 2)))).toEqual(['a+ b+ a b+ a b', true]);
  expect(trace(loop(pass('a')))).toEqual(['a', false]);
});

test('skips a pass that found nothing, until something changes', () => {
  const idle = pass('idle');
  expect(trace(idle, pass('a'), idle, pass('b', 1), idle)[0]).toBe('idle a b+ idle');
});

test('does not skip a pass that has other options', () => {
  const idle = pass('idle', 0, { level: 1 });
  expect(trace(idle, using(idle, { level: 2 }), using(idle, { level: 1 }))[0]).toBe('idle1 idle2');
});

test('lets no quiet step keep a loop going, though its change wakes idle passes', () => {
  const idle = pass('idle');
  expect(trace(loop(idle, quiet(pass('q', 9))), idle)[0]).toBe('idle q+ idle');
});

test('runs the rest of ifProgress only after progress', () => {
  expect(trace(ifProgress(pass('a', 1), pass('b')))).toEqual(['a+ b', true]);
  expect(trace(ifProgress(pass('a'), pass('b', 1)))).toEqual(['a', false]);
});

test('tells a condition the round of the innermost loop', () => {
  const second = { label: 'second round', holds: (_, round) => round === 1 };
  expect(trace(loop(pass('a', 3), when(second, pass('b'))))[0]).toBe('a+ a+ b a+ a');
});

test('cuts off a loop that never settles, and says so', () => {
  expect(trace(loop(pass('a', Infinity)))).toEqual([`${'a+ '.repeat(MAX_ROUNDS)}unsettled`, true]);
});
