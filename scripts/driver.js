// Makes sure that WebGPU has an adapter, by unpacking a software Vulkan driver into .drivers/ where it has none.
// Usage, after a build: node scripts/driver.js [lavapipe|swiftshader]. A named driver is unpacked in any case.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempDisposableSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { diagnose, lacksAdapter } from '#dist/gpu/diagnose.js';
import { chosenManifests, DRIVERS_FOLDER } from '#dist/gpu/vulkan.js';

const DOWNLOAD_TIMEOUT_MS = 600_000;
const SWIFTSHADER_FILES = ['libvk_swiftshader.so', 'libvulkan.so.1', 'vk_swiftshader_icd.json'];
const DRIVERS = { lavapipe: unpackLavapipe, swiftshader: unpackSwiftShader };

function run(command, args, cwd) {
  const { error, status, stderr } = spawnSync(command, args, { cwd, encoding: 'utf8', timeout: DOWNLOAD_TIMEOUT_MS });
  if (error) throw new Error(error.code === 'ENOENT' ? `${command} is not installed` : `${command}: ${error.message}`);
  if (status !== 0) throw new Error(`${command} failed: ${stderr.trim().split('\n').at(-1)}`);
}

function unpackLavapipe(folder) {
  const packages = ['mesa-lavapipe>=26', 'libvulkan-loader'];
  run('micromamba', ['create', '--yes', '--prefix', folder, '--override-channels', '-c', 'conda-forge', ...packages]);
}

function unpackSwiftShader(folder, scratch) {
  // Private package lists need no root, and work in an image whose own lists are stale or deleted.
  mkdirSync(join(scratch, 'lists/partial'), { recursive: true });
  const apt = ['-o', `Dir::State::Lists=${join(scratch, 'lists')}`, '-o', `Dir::Cache=${scratch}`];
  run('apt-get', [...apt, 'update'], scratch);
  run('apt-get', [...apt, 'download', 'chromium-common'], scratch);
  run('dpkg-deb', ['--extract', readdirSync(scratch).find((name) => name.endsWith('.deb')), 'files'], scratch);
  const kept = join(scratch, 'kept');
  mkdirSync(kept);
  for (const name of SWIFTSHADER_FILES) copyFileSync(join(scratch, 'files/usr/lib/chromium', name), join(kept, name));
  renameSync(kept, folder);
}

/** Returns the reason when the driver cannot be had or does not work, and then leaves nothing of it behind. */
function install(name) {
  const folder = join(DRIVERS_FOLDER, name);
  console.log(`Unpacking ${name}, a software Vulkan driver, into ${folder}`);
  mkdirSync(DRIVERS_FOLDER, { recursive: true });
  using scratch = mkdtempDisposableSync(join(DRIVERS_FOLDER, 'download-'));
  try {
    rmSync(folder, { recursive: true, force: true });
    DRIVERS[name](folder, scratch.path);
    if (!diagnose().chosen) throw new Error('it was unpacked, but WebGPU does not accept it');
    return undefined;
  } catch (error) {
    rmSync(folder, { recursive: true, force: true });
    return `${name}: ${error.message}`;
  }
}

/** Returns why there is still no adapter, or nothing when there is one. */
function provideAdapter() {
  const diagnosis = diagnose();
  if (diagnosis.chosen) return [];
  if (!lacksAdapter(diagnosis)) return diagnosis.problems;
  if (process.platform !== 'linux') return ['A software driver can be unpacked only on Linux.'];
  if (chosenManifests().length > 0) return ['VK_DRIVER_FILES or VK_ICD_FILENAMES names no driver that works.'];
  const reasons = [];
  for (const name of Object.keys(DRIVERS)) {
    const reason = install(name);
    if (!reason) return [];
    reasons.push(reason);
  }
  return reasons;
}

const [named] = process.argv.slice(2);
if (named && !Object.hasOwn(DRIVERS, named)) {
  console.error(`Unknown driver "${named}". Choose ${Object.keys(DRIVERS).join(' or ')}.`);
  process.exitCode = 2;
} else if (named) {
  const reason = existsSync(join(DRIVERS_FOLDER, named)) ? undefined : install(named);
  if (reason) console.error(reason);
  process.exitCode = reason ? 3 : 0;
} else {
  const reasons = provideAdapter();
  if (reasons.length > 0) {
    console.error(['There is no WebGPU adapter, so nothing that needs one will run.', ...reasons].join('\n  '));
    process.exitCode = process.env.CI ? 3 : 0;
  }
}
