/*
 * Bias is the share by which a channel is brighter in the actual image. A plain background ignores exposure and would
 * dilute it, so pixels that match the top left corner in both images are left out. They still weigh this much, so
 * that a few changed pixels in a flat image are not read as a bias.
 */
export const BACKGROUND_WEIGHT = 0.02;

/** About how many pixels are sampled to learn how bright an image is. */
const SAMPLES = 16_000;

/**
 * How many codes a channel moves per unit of relative change in light: the slope of the sRGB curve. It falls to
 * nothing over the top codes, where tone maps compress and then clip.
 */
const RESPONSE = Float64Array.from({ length: 256 }, (_, code) => {
  const slope = code <= 10 ? code : (code + 0.055 * 255) / 2.4;
  return slope * Math.min(1, (255 - code) / 32);
});

/** For R, G and B: the net change in codes that a bias of 1 would cause. */
export function byteResponse(a: Int32Array, b: Int32Array, width: number): number[] {
  const background = a[0] === b[0] ? a[0] : 0;
  const step = 1 + Math.floor(a.length / SAMPLES);
  const sums = [0, 0, 0];
  for (let row = 0; row * width < a.length; row++) {
    // Each row starts at another phase, so that stripes cannot line up with the samples.
    for (let index = row * width + (row % step); index < (row + 1) * width; index += step) {
      const x = a[index];
      if (x >>> 24 === 0) continue;
      const weight = x === background && b[index] === background ? step * BACKGROUND_WEIGHT : step;
      sums[0] += weight * RESPONSE[x & 255];
      sums[1] += weight * RESPONSE[(x >> 8) & 255];
      sums[2] += weight * RESPONSE[(x >> 16) & 255];
    }
  }
  return evenedOut(sums);
}

/** A channel that is nearly absent says little, so it is measured against the mean of the three. */
export function evenedOut(weights: readonly number[]): number[] {
  const mean = (weights[0] + weights[1] + weights[2]) / 3;
  return weights.map((weight) => Math.max(weight, mean, 1));
}

/** The sums of actual - expected for R, G and B over some pixels. */
export function netOver(a: ArrayLike<number>, b: ArrayLike<number>, indices: Int32Array): number[] {
  const net = [0, 0, 0];
  for (const index of indices) {
    const i = index * 4;
    if (a[i + 3] === 0 || b[i + 3] === 0) continue;
    for (let channel = 0; channel < 3; channel++) net[channel] += b[i + channel] - a[i + channel];
  }
  return net;
}
