import { afterEach, expect, test, vi } from 'vitest';
import { withinLimits } from '../../src/drivers/host/limits.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test('a driver that does nothing is stopped, but not for the time that the whole run was suspended', async () => {
  vi.useFakeTimers();
  vi.spyOn(process, 'cpuUsage').mockReturnValue({ user: 0, system: 0 });
  const uptime = vi.spyOn(process, 'uptime').mockReturnValue(0);
  const stopped = vi.fn();
  withinLimits({ seconds: 60, megabytes: Infinity }, () => new Promise(() => {})).catch(stopped);
  uptime.mockReturnValue(3600);
  await vi.advanceTimersByTimeAsync(59_000);
  expect(stopped).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(2000);
  expect(stopped).toHaveBeenCalledWith(new Error('stopped after 60 s of doing nothing'));
});
