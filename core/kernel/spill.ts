/** Where a gang keeps the values that pass from one of its loops to another. */

/** The most vectors in a gang: enough to hide loop overhead, and few enough that its live slots fit the L1 cache. */
export const GANG_VECTORS = 32;

/** A slot holds one value for every vector. */
export const SLOT_BYTES = GANG_VECTORS * 16;

export const SPILL_BYTES = 1 << 21;
