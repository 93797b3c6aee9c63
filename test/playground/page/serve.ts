/** Builds the site and serves it as its npm script does, once for all the tests that visit it. */
import { spawn } from 'node:child_process';

/** The build is not told of this path. A test fails if its page asks for anything outside it. */
const BASE = '/some/path/';

export async function setup(project) {
  // Vitest's own `NODE_ENV` would make a development build.
  const env = { ...process.env, NODE_ENV: undefined, NO_COLOR: '1' };
  const args = ['run', 'playground', '--', '--port', '0', '--base', BASE];
  const server = spawn('npm', args, { env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const url = await new Promise((resolve, reject) => {
    server.on('exit', (status) => reject(new Error(`the script ended with status ${status}`)));
    server.stdout.on('data', (text) => /http:\S+/.exec(text)?.map(resolve));
  });
  project.provide('site', url);
  // npm does not pass a signal on to the server, so their whole group gets it.
  return () => void process.kill(-server.pid);
}
