import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRenderer, encodeImage, loadScene } from '../../index.js';
import { sharedScratch } from '../support/folder.js';
import { sheet } from '../support/gltf.js';

const folder = sharedScratch();

it("draws the same from files as from memory, and leaves the caller's arrays whole", async () => {
  const glb = new Uint8Array(sheet(100).glb());
  const linear = Float32Array.from({ length: 4 * 512 * 256 }, (_, index) => 1 + (index % 7));
  const panorama = { width: 512, height: 256, linear };
  const exr = new Uint8Array(await encodeImage(panorama, 'exr'));
  const lengths = () => [glb.length, linear.length, exr.length];
  const before = lengths();
  writeFileSync(join(folder, 'sheet.glb'), glb);

  await using renderer = await createRenderer({ threads: 2 });
  const pixelsOf = async (model, environment) => {
    const scene = await loadScene(model, { environment });
    return (await renderer.render(scene, { width: 32, height: 32, orbit: [60, 60], background: 'environment' })).pixels;
  };
  expect(await pixelsOf(join(folder, 'sheet.glb'), exr)).toEqual(await pixelsOf(glb, panorama));
  expect(lengths()).toEqual(before);
});
