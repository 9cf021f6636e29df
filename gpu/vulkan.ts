import { existsSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';

/** The package's folder. This module runs both from `gpu/` and from `dist/gpu/`. */
export const PACKAGE_ROOT = join(import.meta.dirname, import.meta.url.endsWith('.ts') ? '..' : '../..');

/** Where `scripts/driver.js` unpacks a software driver. */
export const DRIVERS_FOLDER = resolve(process.env.GOLDRASTER_DRIVERS ?? join(PACKAGE_ROOT, '.drivers'));

const CONDA_ARCHITECTURE = process.arch === 'arm64' ? 'aarch64' : 'x86_64';

/** Each driver's manifest inside that folder, the faster driver first. */
const UNPACKED_MANIFESTS = [
  `lavapipe/share/vulkan/icd.d/lvp_icd.${CONDA_ARCHITECTURE}.json`,
  'swiftshader/vk_swiftshader_icd.json',
];

const CHOICE_VARIABLES = ['VK_DRIVER_FILES', 'VK_ICD_FILENAMES'];
const RTLD_NODELETE = 0x1000;

/** The driver manifests that the user has chosen through the Vulkan loader's own variables. */
export function chosenManifests(): string[] {
  return (
    CHOICE_VARIABLES.map((name) => process.env[name])
      .find(Boolean)
      ?.split(delimiter) ?? []
  );
}

function unpackedManifest(): string | undefined {
  return UNPACKED_MANIFESTS.map((manifest) => join(DRIVERS_FOLDER, manifest)).find(existsSync);
}

/**
 * Lets Dawn find a software driver that is not installed system-wide. The unpacked driver is added to the system's, so
 * a real GPU is still preferred.
 */
export function exposeVulkanDriver(): void {
  if (process.platform !== 'linux') return;
  // The loader takes an empty variable to mean no drivers at all.
  for (const name of CHOICE_VARIABLES) if (!process.env[name]) delete process.env[name];
  const [chosen] = chosenManifests();
  const manifest = chosen ?? unpackedManifest();
  if (!manifest) return;
  if (!chosen) process.env.VK_ADD_DRIVER_FILES ||= manifest;
  const driver = driverOf(manifest);
  // Chromium and conda-forge both keep a Vulkan loader in the driver's own folder.
  const loader = driver && join(dirname(driver), 'libvulkan.so.1');
  if (!loader || !existsSync(loader)) return;
  keepLoaded(loader);
  // Loaded now, it gets its own versions of the libraries that it shares with the system's drivers.
  keepLoaded(driver);
}

/** The library that a manifest names, or nothing when it is not a readable manifest. */
export function driverOf(manifest: string): string | undefined {
  try {
    return resolve(dirname(manifest), JSON.parse(readFileSync(manifest, 'utf8')).ICD.library_path);
  } catch {
    return undefined;
  }
}

/** Dawn opens the loader by name, which finds a copy already in the process. LD_LIBRARY_PATH is read too early to set. */
function keepLoaded(library: string): void {
  try {
    process.dlopen({ exports: {} }, library, constants.dlopen.RTLD_LAZY | RTLD_NODELETE);
  } catch {
    // Node throws because the library is not an add-on. RTLD_NODELETE keeps it loaded all the same.
  }
}
