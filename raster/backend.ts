import { disposal } from '../core/disposal.js';
import { holdEngine, withEngine } from '../core/engine/engine.js';
import { threadCount } from '../core/engine/thread-count.js';
import type { Backend } from '../core/frame/types.js';
import { renderFrame } from './frame.js';
import { SUBPIXEL_BITS } from './geometry/project.js';

export function createCpuBackend(options: { readonly threads?: number } = {}): Backend {
  const threads = threadCount(options.threads);
  const release = holdEngine();
  return {
    name: 'cpu',
    description: threads === 1 ? '1 thread' : `${threads} threads`,
    subpixelBits: SUBPIXEL_BITS,
    render: (plan) => withEngine({ threads, signal: plan.signal }, (session) => renderFrame(session, plan)),
    ...disposal(async () => release()),
  };
}
