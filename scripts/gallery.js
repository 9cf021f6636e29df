// Draws the pictures in docs/images from built-in scenes, and writes docs/gallery.md around them.
// Usage: npm run gallery
import { join } from 'node:path';
import { writeAtomically } from '#dist/core/io/files.js';
import { createRenderer, encodeImage, loadScene } from '#dist/index.js';

const DOCS = join(import.meta.dirname, '../docs');
const USUAL = { width: 400, height: 280, supersample: 2, background: '#202428' };
const HERO = { width: 1280, height: 512, supersample: 3, occlusion: 'accumulated' };
/** Small and lossless, so that single pixels show. */
const PIXELS = { width: 200, height: 200, supersample: 1, quality: 100 };
const UNFILTERED = { supersample: 1 };

/** Each section is a row of pictures: a file name, a scene, and the options that its caption shows. */
const SECTIONS = [
  {
    title: 'Materials',
    pictures: [
      ['sphere-grid', 'sphere-grid'],
      ['materials', 'materials'],
    ],
  },
  {
    title: 'Shadows and occlusion',
    pictures: [
      ['shadows', 'shadows', { orbit: [20, 55], exposure: 0.5 }],
      ['occlusion', 'occlusion', { background: 'white' }],
    ],
  },
  {
    title: 'Lights',
    pictures: [
      ['punctual-lights', 'punctual-lights'],
      ['many-lights', 'many-lights'],
    ],
  },
  {
    title: 'Bloom and grading',
    pictures: [
      ['neon', 'neon', { background: 'black' }],
      ['graded', 'graded'],
    ],
  },
  {
    title: 'Anisotropic filtering',
    settings: UNFILTERED,
    pictures: [
      ['runway-trilinear', 'runway', { anisotropy: 1 }],
      ['runway', 'runway', { anisotropy: 16 }],
    ],
  },
  {
    title: 'Anti-aliasing',
    settings: PIXELS,
    pictures: [
      ['spokes-aliased', 'spokes', { fxaa: false }],
      ['spokes-fxaa', 'spokes', { fxaa: true }],
      ['spokes-multisampled', 'spokes', { fxaa: false, samples: 4 }],
      ['spokes-supersampled', 'spokes', { fxaa: false, supersample: 4 }],
    ],
  },
  {
    title: 'Tone maps',
    settings: { width: 200, height: 150, exposure: 1 },
    pictures: ['neutral', 'aces', 'filmic', 'agx'].map((toneMap) => [
      `tone-map-${toneMap}`,
      'sphere-grid',
      { toneMap },
    ]),
  },
];

const renderer = await createRenderer();

async function draw(file, scene, { quality = 88, ...options }) {
  const frame = await renderer.render(await loadScene(scene), options);
  const bytes = await encodeImage(frame, file.split('.')[1], { quality });
  await writeAtomically(join(DOCS, 'images', file), bytes);
  console.log(`docs/images/${file}: ${Math.ceil(bytes.length / 1024)} KiB`);
}

function caption(scene, options = {}) {
  const changes = Object.entries(options).filter(([name]) => name !== 'background');
  return [scene, ...changes.map(([name, value]) => `${name}: ${value}`)].map((part) => `\`${part}\``).join(', ');
}

const row = (cells) => `| ${cells.join(' | ')} |`;

const lines = [
  '# Gallery',
  '',
  'Each picture is a [built-in scene](scenes.md#built-in-scenes), drawn by the CPU back end. `npm run gallery` makes the',
  'pictures and this page, from the settings in `scripts/gallery.js`.',
  '',
  '![Lacquer, metal and velvet before a glowing ring](images/hero.png)',
  '',
  '```sh',
  `goldraster render showcase -o hero.png --size ${HERO.width}x${HERO.height} --supersample ${HERO.supersample} --occlusion ${HERO.occlusion}`,
  '```',
];
await draw('hero.png', 'showcase', HERO);
for (const { title, settings, pictures } of SECTIONS) {
  for (const [name, scene, options] of pictures)
    await draw(`${name}.webp`, scene, { ...USUAL, ...settings, ...options });
  const captions = pictures.map(([, scene, options]) => caption(scene, options));
  const images = pictures.map(([name]) => `![${name}](images/${name}.webp)`);
  lines.push('', `## ${title}`, '', row(captions), row(pictures.map(() => '---')), row(images));
}
await writeAtomically(join(DOCS, 'gallery.md'), `${lines.join('\n')}\n`);
await renderer.dispose();
