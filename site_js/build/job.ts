/** Each build script reads a JSON job on standard input and writes a JSON answer. */
import { readFileSync } from "node:fs";
import { devNull } from "node:os";
import { resolve } from "node:path";
import { json } from "node:stream/consumers";
import type { PyodideAPI } from "pyodide";
import { ZSTDDecoder } from "zstddec";
import { scripts, startPython } from "../python/boot";
import type { Interpreter } from "../python/image";
import type { Runtime } from "../python/protocol";

export async function answer<Job>(work: (job: Job) => unknown): Promise<void> {
  const job = (await json(process.stdin)) as Job;
  console.log = console.error; // Standard output is for the answer alone.
  try {
    process.stdout.write(JSON.stringify((await work(job)) ?? null));
  } catch (error) {
    console.error(error); // Left to itself, Node would quote a line of Pyodide a megabyte long.
    process.exit(1);
  }
}

export interface PythonJob {
  folder: string;
  python: Runtime;
}

/** Pyodide, with its scripts from the runtime's `folder` and no standard library of its own. */
export function interpreter(folder: string): Promise<Interpreter> {
  return scripts(`${resolve(folder)}/`, { indexURL: "node_modules/pyodide", stdLibURL: devNull });
}

/** The very interpreter that readers get. */
export async function readersPython({ folder, python }: PythonJob): Promise<PyodideAPI> {
  const read = (path: string) => new Uint8Array(readFileSync(resolve(folder, path)));
  const decoder = new ZSTDDecoder();
  await decoder.init();
  return startPython(python, {
    interpreter: await interpreter(resolve(folder, python.folder)),
    pack: async (name) => decoder.decode(read(python.packs[name].path)),
    now: (path) => (URL.canParse(path) ? undefined : read(path)),
  });
}

export function mount(pyodide: PyodideAPI, folder: string, at: string): void {
  pyodide.FS.mkdirTree(at);
  pyodide.mountNodeFS(at, folder);
}
