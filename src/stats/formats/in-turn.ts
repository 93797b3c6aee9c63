/** The reports of several GPUs, one after the other, in the formats that have no room to set them side by side. */
import { escaped } from '../write-run.ts';
import { VERSION } from './json.ts';
import { text } from './markdown.ts';

export function inTurn(reports: readonly (readonly [gpu: string, report: string])[], format: string): string {
  if (format === 'json') {
    const gpus = Object.fromEntries(reports.map(([gpu, report]) => [gpu, JSON.parse(report)]));
    return `${JSON.stringify({ version: VERSION, gpus })}\n`;
  }
  const heading = (gpu: string): string => (format === 'markdown' ? `## ${text(gpu)}` : `==== ${gpu}`);
  return reports.map(([gpu, report]) => `${heading(escaped(gpu))}\n\n${report}`).join('\n');
}
