// Finds the kernels that most renders share, by making small ones. Tracing them, and V8's optimising of the tracer,
// would otherwise take a sixth of a cold start. Shading kernels depend on the material, so they are left out.
import { subscribe } from 'node:diagnostics_channel';
import { decodePng } from '#dist/core/image/png/decode.js';
import { createRenderer, createScene, encodeImage, loadScene } from '#dist/index.js';

const PER_MATERIAL = ['shade', 'mask'];

const noise = (width, height, Type) => ({
  width,
  height,
  pixels: Type.from({ length: 4 * width * height }, (_, index) => 1 + (index % 251)),
});

async function renderCommonScenes() {
  const threads = 1;
  const image = noise(4, 4, Uint8Array);
  const opaque = { ...image, pixels: image.pixels.map(() => 255) };
  for (const picture of [image, opaque]) await decodePng(await encodeImage(picture, 'png'));
  const { pixels: linear, ...size } = noise(1024, 512, Float32Array);
  const nodesWith = (alphaModes) =>
    alphaModes.map((alphaMode) => ({
      mesh: { shape: 'plane' },
      material: { alphaMode, textures: { baseColor: { image }, normal: { image } } },
    }));
  const scenes = [
    await createScene({ nodes: nodesWith(['opaque']), environment: { ...size, linear } }, { threads }),
    await createScene({ nodes: nodesWith(['mask']) }, { threads }),
    await createScene({ nodes: nodesWith(['blend']) }, { threads }),
    await loadScene('materials', { threads }),
  ];
  const renderer = await createRenderer({ threads });
  for (const scene of scenes)
    for (const samples of [1, 4])
      for (const background of ['transparent', 'white'])
        await renderer.render(scene, { width: 64, height: 64, samples, background });
  await renderer.dispose();
}

/** Base64 modules by key, for `PRECOMPILED`. */
export async function precompile() {
  const modules = {};
  const kernels = new Map();
  subscribe('goldraster:kernel', ({ kernel, key, bytes }) => {
    if ((kernels.get(kernel.name) ?? kernel) !== kernel) throw new Error(`Two kernels are named ${kernel.name}`);
    kernels.set(kernel.name, kernel);
    if (!PER_MATERIAL.includes(kernel.name)) modules[key] = Buffer.from(bytes).toString('base64');
  });
  await renderCommonScenes();
  return modules;
}
