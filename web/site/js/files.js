// Reading the files that the user drops or chooses.

/**
 * @typedef {object} Selection
 * @property {string[]} roots What was picked: files, or folders.
 * @property {{ path: string, file: Blob }[]} files Those, and all that is in the folders.
 */

// A module has 4 GiB of memory at most, and needs most of it for decoded frames.
const MAX_BYTES = 2 ** 30;
const MAX_FILES = 50_000;

/**
 * @param {FileList} list From an `<input type="file">`, for files or for a folder.
 * @returns {Selection}
 */
export function fromInput(list) {
  const files = [...list].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return { roots: [...new Set(files.map(({ path }) => path.split("/")[0]))], files };
}

/**
 * It must be called during the event, after which the browser empties `transfer`.
 * @param {DataTransfer} transfer
 * @returns {Promise<Selection>}
 */
export async function fromDrop(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  // A file that is not on a disk, such as an image from another page, has no entry.
  if (entries.length === 0) return fromInput(transfer.files);
  /** @type {Selection} */
  const selection = { roots: entries.map((entry) => entry.name), files: [] };
  for (const entry of entries) await collect(entry, selection);
  return selection;
}

/**
 * @param {FileSystemEntry} entry
 * @param {Selection} into
 */
async function collect(entry, into) {
  checkCount(into);
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    /** @type {Promise<File>} */
    const file = new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    into.files.push({ path, file: await naming(path, file) });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  // Each call gives only some of the entries.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const children = await naming(path, new Promise((resolve, reject) => reader.readEntries(resolve, reject)));
    if (children.length === 0) return;
    for (const child of children) await collect(child, into);
  }
}

/**
 * @param {Selection} selection
 * @returns {Promise<{ path: string, bytes: Uint8Array }[]>}
 */
export async function read(selection) {
  const { roots, files } = selection;
  checkCount(selection);
  if (files.length === 0) throw new Error(roots.length ? `${roots[0]}: the folder is empty` : "There is no file in that.");
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  if (bytes > MAX_BYTES) {
    const [size, limit] = [bytes, MAX_BYTES].map((bytes) => Math.ceil(bytes / 2 ** 20));
    throw new Error(`${roots[0]}: the files take ${size} MiB, over this page's limit of ${limit} MiB`);
  }
  const contents = [];
  for (const { path, file } of files) contents.push({ path, bytes: new Uint8Array(await naming(path, file.arrayBuffer())) });
  return contents;
}

/** @param {Selection} selection */
function checkCount({ roots, files }) {
  if (files.length > MAX_FILES) throw new Error(`${roots[0]}: there are over ${MAX_FILES} files, which is this page's limit`);
}

/**
 * Makes a failure name its file.
 * @template T
 * @param {string} path
 * @param {Promise<T>} reading
 * @returns {Promise<T>}
 */
function naming(path, reading) {
  return reading.catch((cause) => Promise.reject(new Error(`${path}: cannot read it: ${cause.message}`, { cause })));
}

/**
 * A name for a selection, by which the same files are known again, and others of the same names are not.
 * @param {Selection} selection
 * @returns {string}
 */
export function folderOf({ files }) {
  const stamps = files.map(({ path, file }) => `${path} ${file.size} ${file instanceof File ? file.lastModified : 0}`);
  // This is FNV-1a. The browser's own hashes need HTTPS.
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(stamps.sort().join())) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
