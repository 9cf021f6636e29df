/** RGBA with straight alpha, top row first: bytes, linear floats or both. Frames and canvas pixels both fit. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly pixels?: Uint8Array | Uint8ClampedArray;
  readonly linear?: Float32Array;
}

export interface Rectangle {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Failure {
  readonly rule: 'size' | 'non-finite' | 'outliers' | 'shifted' | 'patch' | 'cluster' | 'bias';
  readonly message: string;
}

export interface ByteDifference {
  /** The largest difference in any channel, in codes. */
  readonly max: number;
  /** Where it is, as [x, y]. */
  readonly maxAt: readonly [number, number];
  /** The share of covered pixels that differ by one code or less. */
  readonly withinOneCode: number;
  /** The mean of actual - expected over covered pixels, in codes, for R, G, B and A. */
  readonly meanBias: readonly number[];
  /** The same for R, G and B, as the share of light that it stands for. */
  readonly bias: readonly number[];
  /** Covered pixels by their difference in codes, from 0 to `max`. */
  readonly histogram: readonly number[];
}

export interface FloatDifference {
  /** The largest difference in any channel. */
  readonly max: number;
  readonly maxAt: readonly [number, number];
  /** The mean of |actual - expected| over the colour channels of covered pixels. */
  readonly mean: number;
  /** The mean of (actual - expected) / expected, for R, G and B. */
  readonly bias: readonly number[];
}

/** Plain data, so it survives JSON. `different` is always `failed` plus the sum of `excused`. */
export interface Comparison {
  readonly pass: boolean;
  readonly failures: readonly Failure[];
  /** What is suspect without being a difference, such as a blank image. */
  readonly warnings: readonly string[];
  /** The preset's name, or `custom`. */
  readonly tolerance: string;
  readonly width: number;
  readonly height: number;
  /** Pixels outside the mask that have alpha in either image. */
  readonly covered: number;
  /** Pixels that differ at all. */
  readonly different: number;
  /** Pixels that differ and that nothing excuses. */
  readonly failed: number;
  /** Pixels beyond the colour and placement tolerances: those whose alpha differs, and those whose colour alone does. */
  readonly outliers: { readonly coverage: number; readonly shading: number };
  readonly excused: {
    readonly masked: number;
    readonly colour: number;
    readonly shifted: number;
    readonly outliers: number;
  };
  /** Pixels with a NaN or an infinity in either image. */
  readonly nonFinite: number;
  /** Present when both images have bytes. */
  readonly bytes?: ByteDifference;
  /** Present when both images have floats. */
  readonly linear?: FloatDifference;
}
