// Serves folders to the browser, on the loopback interface.

import { once } from "node:events";
import fs from "node:fs/promises";
import http from "node:http";
import path from "node:path";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".png": "image/png", ".wasm": "application/wasm" };
// Without these, Chromium rounds `performance.now()` to 0.1 ms.
const ISOLATION = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

/** @param {Map<string, string>} folders The folder for each first part of a URL's path. */
export async function serve(folders) {
  const server = http.createServer(async (request, response) => {
    // URL resolves `..`, and nothing is decoded after that, so a path stays in its folder.
    const [, name, ...rest] = new URL(request.url ?? "", "http://localhost").pathname.split("/");
    const folder = folders.get(name);
    const bytes = folder && (await fs.readFile(path.join(folder, ...rest)).catch(() => null));
    const type = TYPES[path.extname(rest.at(-1) ?? "")] ?? "application/octet-stream";
    response.writeHead(bytes ? 200 : 404, { "content-type": type, ...ISOLATION }).end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, close: () => server.close() };
}
