import { describe, expect, test } from 'vitest';
import { loadEnvironment } from '../../core/ibl/environment.js';
import { createScene } from '../../core/scene/create.js';
import { createRenderer } from '../../golden/renderer.js';
import { createGpuBaker } from '../../gpu/bake/baker.js';
import { hasGpu } from '../support/gpu.js';
import { cubesOf, facesFrom, gradient, imageOf, panoramaOf } from './reference.js';

describe.each(['cpu', 'gpu'])('on the %s', (backend) => {
  test.skipIf(backend === 'gpu' && !hasGpu)('rotation and intensity move and scale the sky and its light', async () => {
    const environment = await loadEnvironment(panoramaOf(128, gradient), { threads: 1 });
    const mesh = { positions: Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0) };
    const sceneOf = (material) => createScene({ environment, nodes: [{ mesh, material }] });
    const [mirror, matte] = [
      await sceneOf({ metallic: 1, roughness: 0 }),
      await sceneOf({ metallic: 0, roughness: 1 }),
    ];
    const renderer = await createRenderer({ backend, threads: 1 });
    const centre = async (scene, options, targetZ = 0) => {
      const camera = { position: [0, 0, 3], target: [0, 0, targetZ], fov: 20 };
      const { linear } = await renderer.render(scene, {
        width: 9,
        height: 9,
        samples: 1,
        linear: true,
        camera,
        ...options,
      });
      return [...linear.subarray(160, 163)];
    };
    for (const degrees of [0, 90, -30]) {
      const options = { environmentRotation: degrees, environmentIntensity: 3, background: 'environment' };
      // Turning the environment anticlockwise about +Y brings this direction of the picture to +Z.
      const source = [-Math.sin((degrees * Math.PI) / 180), 0, Math.cos((degrees * Math.PI) / 180)];
      const [sky, reflection] = [await centre(mirror, options, 9), await centre(mirror, options)];
      const diffuse = await centre(matte, { ...options, aov: 'ibl-diffuse' });
      for (const [channel, part] of source.entries()) {
        expect(sky[channel] / 3).toBeCloseTo(1 + part / 2, 2);
        expect(reflection[channel] / 3).toBeCloseTo(1 + part / 2, 2);
        // Green does not vary around the horizon, so the ratio drops the material's albedo.
        expect(diffuse[channel] / diffuse[1]).toBeCloseTo(1 + part / 3, 2);
      }
    }
    await renderer.dispose();
  });
});

test.skipIf(!hasGpu)("the GPU's bake agrees with the CPU's", async () => {
  const sunny = imageOf(400, 200, (x, y) =>
    x === 70 && y === 60 ? [3e5, 2e5, 1e5] : [1 + (x % 50) / 10, 2, 3 - y / 100],
  );
  await using baker = await createGpuBaker();
  for (const source of [sunny, { faces: facesFrom(16, gradient) }]) {
    const [cpu, gpu] = [
      await loadEnvironment(source, { threads: 1 }),
      await baker.loadEnvironment(source, { threads: 1 }),
    ];
    expect(gpu.baked.scale).toBe(cpu.baked.scale);
    for (const [level, { texels }] of cubesOf(cpu.baked).entries()) {
      const errors = cubesOf(gpu.baked)[level].texels.map((value, at) => Math.abs(value / texels[at] - 1));
      expect(errors.reduce((a, b) => a + b) / errors.length, `level ${level}`).toBeLessThan(0.003);
      expect(
        errors.reduce((a, b) => Math.max(a, b)),
        `level ${level}`,
      ).toBeLessThan(0.03);
    }
  }
  await expect(baker.loadEnvironment(panoramaOf(4, () => [NaN, 0, 0]))).rejects.toThrow(/is NaN/);
});
