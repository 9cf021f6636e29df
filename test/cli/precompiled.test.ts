import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createRenderer, decodeImage, loadScene } from '../../index.js';
import { sharedScratch } from '../support/folder.js';
import { CLI, node } from '../support/process.js';

const folder = sharedScratch();
writeFileSync(
  join(folder, 'listen.mjs'),
  `import { subscribe } from 'node:diagnostics_channel';
   subscribe('goldraster:kernel', ({ kernel }) => console.error('traced', kernel.name));`,
);

it.each([1, 4])('traces only shading, and draws what the source does, at %i samples', async (samples) => {
  const flags = ['-o', 'out.png', '--size', '96x64', '--samples', String(samples)];
  const { stderr } = node(['--import', './listen.mjs', CLI, 'render', 'normal-map', ...flags], folder);
  expect(new Set(stderr.match(/traced .*/g))).toEqual(new Set(['traced shade']));

  const renderer = await createRenderer({ threads: 1 });
  const frame = await renderer.render(await loadScene('normal-map'), { width: 96, height: 64, samples });
  await renderer.dispose();
  const { pixels } = await decodeImage(readFileSync(join(folder, 'out.png')));
  expect(Buffer.from(pixels).equals(frame.pixels)).toBe(true);
});
