import type { Redis } from 'ioredis';
import { BackendError, InputError, messageOf } from '../../core/errors.js';

export interface QueueAddress {
  readonly url: string;
  readonly name: string;
}

export interface Connection {
  readonly bullmq: typeof import('bullmq');
  readonly redis: Redis;
}

const RECONNECT_MILLISECONDS = 1000;

/** Redis must answer at first. Once it has, a lost connection is retried for as long as it takes. */
export async function withRedis<T>(
  { url, name }: QueueAddress,
  warn: (message: string) => void,
  use: (connection: Connection) => Promise<T>,
): Promise<T> {
  // Messages show only the host, because the URL may hold a password.
  const { protocol, host } = URL.parse(url) ?? { protocol: '', host: '' };
  if (!/^rediss?:$/.test(protocol) || !host) throw new InputError('the queue must be a URL such as redis://host:6379');
  if (!/^[\w.-]+$/.test(name)) throw new InputError('a queue name may hold only letters, digits, ".", "_" and "-"');
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new BackendError('a queue needs two more packages: npm install bullmq ioredis');
  });
  let reached = false;
  let lastError: unknown;
  const retryStrategy = (): number | null => (reached ? RECONNECT_MILLISECONDS : null);
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy });
  redis.on('ready', () => {
    lastError = undefined;
  });
  redis.on('error', (error) => {
    if (reached && !lastError) warn(`lost Redis at ${host} (${error.message}); waiting for it`);
    lastError ??= error;
  });
  try {
    await redis.connect().catch((error) => {
      throw new BackendError(`cannot use Redis at ${host}: ${messageOf(lastError ?? error)}`);
    });
    reached = true;
    return await use({ bullmq, redis });
  } catch (error) {
    const refused = error instanceof Error && error.name === 'ReplyError';
    throw refused ? new BackendError(`Redis at ${host} refused a command: ${error.message}`) : error;
  } finally {
    if (redis.status !== 'end') redis.disconnect();
  }
}
