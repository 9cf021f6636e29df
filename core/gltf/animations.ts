import type { Animation, Channel, SceneNode } from '../scene/graph.js';
import type { Budget } from '../scene/limits.js';
import type { Accessor } from './accessor.js';
import type { Field } from './field.js';

const INTERPOLATIONS = { STEP: 'STEP', LINEAR: 'LINEAR', CUBICSPLINE: 'CUBICSPLINE' } as const;
const OUTPUT_SIZES = { translation: 3, rotation: 4, scale: 3, weights: 1 } as const;

export function readAnimations(
  root: Field,
  nodes: readonly SceneNode[],
  accessors: readonly Accessor[],
  budget: Budget,
): Animation[] {
  const ordered = new Set<Float32Array>();

  const readTimes = (input: Field): Float32Array => {
    const times = input.pick(accessors).floats(1, input);
    if (ordered.has(times)) return times;
    if (times.length === 0) input.fail('has no keys');
    const backwards = times.findIndex((time, key) => key > 0 && time < times[key - 1]);
    if (backwards >= 0) input.fail(`time runs backwards at key ${backwards}`);
    ordered.add(times);
    return times;
  };

  const readChannel = (channel: Field, samplers: readonly Field[]): Channel[] => {
    const node = channel.get('target').get('node').pickIfPresent(nodes);
    const name = channel.get('target').get('path').text() ?? '';
    // Other targets belong to extensions.
    if (!node || !Object.hasOwn(OUTPUT_SIZES, name)) return [];
    const path = name as Channel['path'];
    const sampler = channel.get('sampler').pick(samplers);
    const interpolation = sampler.get('interpolation').lookUp(INTERPOLATIONS) ?? 'LINEAR';
    const times = readTimes(sampler.get('input'));
    const output = sampler.get('output');
    const values = output.pick(accessors).floats(OUTPUT_SIZES[path], output);
    const size = path === 'weights' ? (node.primitives?.[0]?.targets?.length ?? 0) : OUTPUT_SIZES[path];
    if (size === 0) return [];
    const needed = size * times.length * (interpolation === 'CUBICSPLINE' ? 3 : 1);
    if (values.length !== needed)
      output.fail(`${times.length} keys need ${needed} values, and it has ${values.length}`);
    budget.spend('deformations', size, channel);
    if (node.matrix && path !== 'weights') channel.warn('cannot move a node that has a matrix, and is ignored');
    return [{ node, path, interpolation, times, values }];
  };

  return root
    .get('animations')
    .items()
    .map((animation) => {
      const samplers = animation.get('samplers').items();
      const channels = animation
        .get('channels')
        .items()
        .flatMap((channel) => readChannel(channel, samplers));
      return { name: animation.get('name').text() ?? '', channels };
    });
}
