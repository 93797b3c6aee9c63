/** The process that a driver is loaded into, and that it is free to crash. The only one that needs koffi. */
import { REPLY_MARK, type Reply } from '../protocol.ts';
import { serve } from './serve.ts';

function reply(message: Reply): void {
  process.stderr.write(`\n${REPLY_MARK}${JSON.stringify(message)}\n`);
}

serve(JSON.parse(process.argv[2]), reply).catch(({ message }: Error) => reply({ fault: message }));
