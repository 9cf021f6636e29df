import type { FramePlan } from '../core/frame/types.js';
import { BRDF_TABLE_ONE, type BrdfTable, type CubeLevel } from '../core/ibl/types.js';
import type { Binding, Resources } from './resources.js';

type Sampling = FramePlan['sampling'];

const FACES = 6;
const BLACK_CUBE: readonly CubeLevel[] = [{ size: 1, texels: new Float32Array(FACES * 3 * 3 * 4) }];

function sampledUsage(): number {
  return GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
}

/** Strict sampling gets six layers that keep their borders. Hardware sampling gets a true cube, without them. */
export function cubeBinding(resources: Resources, sampling: Sampling, levels = BLACK_CUBE): Binding {
  const strict = sampling === 'strict';
  const viewDimension = strict ? '2d-array' : 'cube';
  // Borders do not halve, so the top level gets a margin that is still two texels wide at the last level.
  const side = levels[0].size + (strict ? 1 << levels.length : 0);
  const cube = resources.texture(
    ['cube', levels[0], sampling],
    { size: [side, side, FACES], format: 'rgba16float', mipLevelCount: levels.length, usage: sampledUsage() },
    (texture) => {
      for (const [mipLevel, { size, texels }] of levels.entries()) {
        const bytesPerRow = (size + 2) * 8;
        const layout = { offset: strict ? 0 : bytesPerRow + 8, bytesPerRow, rowsPerImage: size + 2 };
        const kept = strict ? size + 2 : size;
        const halves = new Float16Array(texels).buffer;
        resources.device.queue.writeTexture({ texture, mipLevel }, halves, layout, [kept, kept, FACES]);
      }
    },
  );
  return { layout: { texture: { viewDimension } }, resource: resources.view(cube, { dimension: viewDimension }) };
}

/** Strict sampling keeps all 15 bits. Hardware sampling uses half floats, which every adapter can filter. */
export function brdfTableBinding(resources: Resources, sampling: Sampling, table: BrdfTable): Binding {
  const strict = sampling === 'strict';
  const size = [table.size, table.size] as const;
  const shape = { size, format: strict ? 'rgba32float' : 'rgba16float', usage: sampledUsage() } as const;
  const stored = resources.texture(['brdf', table], shape, (texture) => {
    const floats = Float32Array.from(table.texels, (value) => value / BRDF_TABLE_ONE);
    const texels = (strict ? floats : new Float16Array(floats)).buffer;
    resources.device.queue.writeTexture({ texture }, texels, { bytesPerRow: texels.byteLength / table.size }, [
      ...size,
    ]);
  });
  return {
    layout: { texture: { sampleType: strict ? 'unfilterable-float' : 'float' } },
    resource: resources.view(stored),
  };
}
