import { InputError } from '../errors.js';
import { acos, sin } from '../math/elementary.js';
import type { Animation, Channel, SceneNode } from './graph.js';

export type AnimatedProperties = Pick<SceneNode, Channel['path']>;

export function durationOf({ channels }: Animation): number {
  return channels.reduce((longest, { times }) => Math.max(longest, times[times.length - 1]), 0);
}

/** The last key at or before `time`, or the first key. */
function keyAt(times: Float32Array, time: number): number {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

function slerp(from: number[], to: number[], t: number): number[] {
  const dot = (a: number[], b: number[]): number => a.reduce((sum, value, i) => sum + value * b[i], 0);
  const cosine = dot(from, to) / Math.sqrt(dot(from, from) * dot(to, to));
  const angle = Math.abs(cosine) < 1 ? acos(Math.abs(cosine)) : 0;
  const share = (part: number): number => (angle > 1e-6 ? sin(part * angle) / sin(angle) : part);
  const [fromShare, toShare] = [share(1 - t), cosine < 0 ? -share(t) : share(t)];
  return from.map((value, i) => fromShare * value + toShare * to[i]);
}

/** glTF 2.0 Appendix C. Before the first key and after the last, a channel holds still. */
function sample({ path, interpolation, times, values }: Channel, time: number): number[] {
  const cubic = interpolation === 'CUBICSPLINE';
  const size = values.length / times.length / (cubic ? 3 : 1);
  const element = (index: number): number[] => {
    const list: number[] = [];
    for (let at = index * size; list.length < size; at++) list.push(values[at]);
    return list;
  };
  const valueAt = (key: number): number[] => element(cubic ? 3 * key + 1 : key);
  // Keys are float32, so a time of 0.1 has to reach a key that was written as 0.1.
  const key = keyAt(times, Math.fround(time));
  const from = valueAt(key);
  if (interpolation === 'STEP' || key === times.length - 1 || time <= times[key]) return from;
  const to = valueAt(key + 1);
  const span = times[key + 1] - times[key];
  const t = (time - times[key]) / span;
  if (!cubic) return path === 'rotation' ? slerp(from, to, t) : from.map((value, i) => value + t * (to[i] - value));
  const [leaving, arriving] = [element(3 * key + 2), element(3 * key + 3)];
  const eased = t * t * (3 - 2 * t);
  return from.map(
    (value, i) => value + eased * (to[i] - value) + span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]),
  );
}

function findAnimation(animations: readonly Animation[], wanted: string | number, place: string): Animation {
  const byIndex = /^\d+$/.test(String(wanted)) ? animations[Number(wanted)] : undefined;
  const found = animations.find(({ name }) => name === wanted) ?? byIndex;
  if (found) return found;
  const known = animations.map(({ name }, index) => `${index} ${JSON.stringify(name)}`).join(', ') || 'none';
  throw new InputError(`${place}: there is no animation ${JSON.stringify(wanted)}. It has ${known}`);
}

/**
 * Files hold either one clip for each object, meant to play together, or rival clips for one character.
 * Playing each animation that shares no node with an earlier one suits both.
 */
function compatibleAnimations(animations: readonly Animation[]): Animation[] {
  const taken = new Set<SceneNode>();
  return animations.filter(({ channels }) => {
    if (channels.some(({ node }) => taken.has(node))) return false;
    for (const { node } of channels) taken.add(node);
    return true;
  });
}

/** The one that is wanted, or by default all that can play together. */
export function playedAnimations(
  animations: readonly Animation[],
  wanted: string | number | undefined,
  place: string,
): Animation[] {
  return wanted === undefined ? compatibleAnimations(animations) : [findAnimation(animations, wanted, place)];
}

export function animate(animations: readonly Animation[], time: number): Map<SceneNode, AnimatedProperties> {
  const animated = new Map<SceneNode, AnimatedProperties>();
  for (const channel of animations.flatMap(({ channels }) => channels)) {
    const properties: Partial<Record<Channel['path'], readonly number[]>> = animated.getOrInsertComputed(
      channel.node,
      () => ({}),
    );
    properties[channel.path] = sample(channel, time);
  }
  return animated;
}
