// Usage: node three.js MODEL.glb OUT.png SIZE ENVIRONMENT.hdr. Renders with three.js in headless Chromium.
// The browser is started directly and killed at the end, which is faster than driving it with an automation library.
import { spawn } from 'node:child_process';
import { createReadStream, existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

const [model, output, size, environment] = process.argv.slice(2);
const imports = {
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
};
const PAGE = `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module" src="/three-page.js"></script>`;
const FLAGS = [
  '--headless',
  '--disable-gpu',
  '--enable-unsafe-swiftshader',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-extensions',
  `--user-data-dir=${join(process.env.XDG_CACHE_HOME, 'chromium')}`,
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

let browser;

function finish(result) {
  const [, base64] = result.split('data:image/png;base64,');
  if (base64) writeFileSync(output, Buffer.from(base64, 'base64'));
  else console.error(result);
  if (browser.pid && browser.exitCode === null) process.kill(-browser.pid, 'SIGKILL');
  process.exit(base64 ? 0 : 1);
}

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, 'http://127.0.0.1');
  const file = { '/model': model, '/environment': environment }[pathname] ?? join(import.meta.dirname, pathname);
  if (pathname === '/result') finish(await text(request));
  else if (pathname === '/') response.setHeader('content-type', 'text/html').end(PAGE);
  else if (!existsSync(file)) response.writeHead(404).end();
  else
    createReadStream(file).pipe(
      response.setHeader('content-type', file.endsWith('.js') ? 'text/javascript' : 'application/octet-stream'),
    );
});

server.listen(0, '127.0.0.1', () => {
  const url = `http://127.0.0.1:${server.address().port}/?size=${size}`;
  browser = spawn(process.env.CHROMIUM ?? 'chromium', [...FLAGS, url], { stdio: 'ignore', detached: true });
  browser.on('error', (error) => finish(error.message)).on('exit', () => finish('Chromium ended early'));
  setTimeout(finish, 180_000, 'Chromium gave no picture in three minutes');
});
