import { describe, expect, test } from 'vitest';
import { LONG } from '../../support/long.ts';
import { CHROMIUM_ONLY, eventually, scaling, shows, useSite } from './site.ts';

const visit = useSite();

describe('the worker', { ...LONG, ...CHROMIUM_ONLY }, () => {
  test('a stuck run holds up neither typing nor the next run, and can be stopped', async () => {
    const { source, output, summary, button, type, workers } = await visit();
    await shows(summary, 'Verified same');
    const [stuck] = workers('optimizer');
    await stuck.evaluate('self.postMessage = () => { for (;;); }; 0');
    await type(scaling('2.0'));
    await button('Stop').waitFor();
    await type(scaling('3.0'));
    await shows(source, '(3.0)');
    await shows(output, 'x * 3.0');
    await eventually(() => workers('optimizer').includes(stuck)).toBe(false);

    await workers('optimizer').at(-1).evaluate('self.postMessage = () => {}; 0');
    await type(scaling('4.0'));
    await button('Stop').click();
    await shows(summary, 'Stopped');
    await button('Run again').click();
    await shows(output, 'x * 4.0');
  });

  test('the late result of an older text is never shown', async () => {
    const { page, output, type, workers } = await visit();
    const [worker] = workers('optimizer');
    // The worker keeps its next answer back until the page says that the text has changed again.
    await worker.evaluate(() => {
      const send = postMessage;
      self.postMessage = (answer) => {
        self.postMessage = send;
        self.held = new BroadcastChannel('edited');
        self.held.onmessage = () => send(answer);
      };
    });
    const seen = await output.evaluateHandle((element) => {
      const texts = [];
      const changes = { childList: true, characterData: true, subtree: true };
      new MutationObserver(() => texts.push(element.textContent)).observe(element, changes);
      return texts;
    });
    await type(scaling('2.0'));
    await eventually(() => worker.evaluate(() => 'held' in self)).toBe(true);
    await type(scaling('3.0'));
    await page.evaluate(() => new BroadcastChannel('edited').postMessage(''));
    await shows(output, 'x * 3.0');
    expect(new Set((await seen.jsonValue()).join().match(/x \* \d/g))).toEqual(new Set(['x * 3']));
  });
});
