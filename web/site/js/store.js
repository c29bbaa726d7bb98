// Keeps the files that have been worked on, so that the work can be offered back after a reload. They stay in the browser.

const STORE = "files";
const KEY_PREFIX = "kineograph-";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let database;

async function transaction() {
  if (!database) {
    const request = indexedDB.open("kineograph");
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    database = outcome(request);
  }
  return (await database).transaction(STORE, "readwrite");
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 * @returns {Promise<void>}
 */
export async function keep(path, bytes) {
  const writing = await transaction();
  writing.objectStore(STORE).put(bytes, path);
  // A full store is reported only now.
  return new Promise((resolve, reject) => {
    writing.oncomplete = () => resolve();
    writing.onabort = () => reject(writing.error);
  });
}

/**
 * The files of earlier visits. Pictures that no draft and no recent entry names are forgotten. Projects are small, and stay.
 * @returns {Promise<{ path: string, bytes: Uint8Array }[]>}
 */
export async function restore() {
  const remembered = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX)).map((key) => localStorage.getItem(key)).join();
  const store = (await transaction()).objectStore(STORE);
  const files = [];
  for (const path of (await outcome(store.getAllKeys())).map(String)) {
    if (path.endsWith(".kine.toml") || remembered.includes(`"${path.split("/")[0]}/`)) {
      files.push({ path, bytes: await outcome(store.get(path)) });
    } else {
      store.delete(path);
    }
  }
  return files;
}
