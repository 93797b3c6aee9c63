import { type Command, InvalidArgumentError } from 'commander';

export function addDrivers(program: Command): void {
  const late = (): Promise<typeof import('../managing-drivers.ts')> => import('../managing-drivers.ts');
  program
    .command('drivers')
    .description("list the GPU drivers that 'stats --driver' and 'opt --tune' can ask")
    .action(async () => {
      await (await late()).listDrivers();
    })
    .command('install')
    .description("fetch Mesa's drivers from Debian and unpack them in the user's cache, with no need for root")
    .argument('[gpus...]', 'those that are needed (default: all that run without emulation)')
    .option('--update', 'fetch them again, for a newer Mesa')
    .option('--mirror <url>', "a mirror of Debian (default: the one among the system's sources)", mirrorUrl)
    .action(async (names, flags) => (await late()).installDrivers(names, flags));
}

function mirrorUrl(text: string): string {
  if (/^[a-z+]+:\/[^\s#[\]]+$/.test(text)) return text;
  throw new InvalidArgumentError('Expected a URL, as in a line of sources.list.');
}
