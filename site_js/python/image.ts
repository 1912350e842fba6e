/**
 * The image: Python's memory once it has imported numpy. The build takes it, and every later
 * start restores it, which is several times as quick as importing.
 *
 * Pyodide's snapshots cannot hold a shared library that `import` has loaded. So numpy's are linked
 * before Python exists, in one order, which puts each at the same address every time.
 * This file has all that the book uses of Pyodide's and Emscripten's private names.
 */
import type { Lockfile, PyodideAPI, PyodideConfig } from "pyodide";
import { release } from "./buffers";

export const LIBRARY = "/lib/python3.14";

export type Files = Record<string, Uint8Array>;
type Loader = typeof import("pyodide");
type Create = NonNullable<PyodideConfig["createPyodideModule"]>;

/** Pyodide's two scripts, and the options that say where its other files are. */
export interface Interpreter {
  loader: Loader;
  create: Create;
  options: PyodideConfig;
}

export interface Image {
  /** Less the stack, which is empty, and less what the code brings with it: see `toggle`. */
  memory: Uint8Array;
  /** Pyodide's record of the JavaScript objects that Python holds. */
  handles: unknown;
}

interface Emscripten {
  API: { serializeHiwireState(): unknown; restoreSnapshot(): unknown };
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  wasmTable: WebAssembly.Table;
  preloadedWasm: Record<string, unknown>;
  loadWebAssemblyModule(code: Uint8Array, flags: object, path: string, scope: object): unknown;
  reportUndefinedSymbols(): void;
  growMemory(bytes: number): void;
  ___stack_low: number;
  ___stack_high: number;
  _sbrk(bytes: 0): number;
  _malloc(bytes: number): number;
  _free(address: number): void;
  __tzset_js(offset: number, daylight: number, winter: number, summer: number): void;
  _timezone: number;
  _daylight: number;
  _tzname: number;
}

// Some engines get a function more than others, so the libraries' functions begin well past them.
const FIRST_LIBRARY_FUNCTION = 2 ** 14 + 2 ** 12;

/** Start Python, let `prepare` import what it will, and return the image. */
export async function takeImage(
  interpreter: Interpreter,
  files: Files,
  prepare: (pyodide: PyodideAPI) => void,
): Promise<Image> {
  let blank: Uint32Array[] = [];
  const options = {
    _makeSnapshot: true,
    _sysExecutable: "/bin/python",
    env: {
      PYTHONHASHSEED: "0", // So that a set prints in the same order here and in the build.
      PYTHONPATH: LIBRARY,
      MPLBACKEND: "module://rlpress.kernel.pyplot",
    },
  };
  const [pyodide, module] = await load(interpreter, options, async (module, disk) => {
    link(module, files);
    write(disk, files);
    // `import` has only to find a library. It would copy the file into memory, and not use it.
    for (const name of libraries(files)) disk.writeFile(`${LIBRARY}/${name}`, "");
    blank = inUse(module).map((part) => part.slice());
  });
  prepare(pyodide);
  wipeFreeMemory(module);
  const memory = new Uint8Array(await new Blob(inUse(module) as BlobPart[]).arrayBuffer());
  toggle(memory, blank);
  return { memory, handles: module.API.serializeHiwireState() };
}

/** Python as the image has it. The libraries are linked while the memory is still on its way. */
export async function restoreImage(
  interpreter: Interpreter,
  files: Promise<Files>,
  arriving: Promise<Image>,
): Promise<PyodideAPI> {
  const options = { _loadSnapshot: new Uint8Array() }; // It is handed over below.
  const [pyodide, module] = await load(interpreter, options, async (module) => {
    const linked = await files;
    link(module, linked);
    for (const name of libraries(linked)) release(linked[name] as Uint8Array);
    const { memory, handles } = await arriving;
    toggle(memory, inUse(module));
    const [low, high] = stack(module);
    module.API.restoreSnapshot = () => {
      const end = memory.length + high - low;
      if (end > module.HEAPU8.length) module.growMemory(end);
      module.HEAPU8.set(memory.subarray(0, low));
      module.HEAPU8.set(memory.subarray(low), high);
      release(memory);
      return handles;
    };
  });
  const [winter = 0, summer = 0] = module.HEAPU32.subarray(module._tzname / 4);
  module.__tzset_js(module._timezone, module._daylight, winter, summer); // It was the build's zone.
  return pyodide;
}

/** Put `files` in `root`, which is Python's library unless another is given. */
export function write(disk: PyodideAPI["FS"], files: Files, root = LIBRARY): void {
  const made = new Set<string>();
  for (const [name, content] of Object.entries(files)) {
    const path = `${root}/${name}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(folder)) disk.mkdirTree(folder);
    made.add(folder);
    if (!name.endsWith("/")) disk.writeFile(path, content, { canOwn: true } as object);
  }
}

/** `before` is awaited once the WebAssembly has its memory, and before any of it has run. */
function load(
  { loader, create, options }: Interpreter,
  more: PyodideConfig,
  before: (module: Emscripten, disk: PyodideAPI["FS"]) => Promise<void>,
): Promise<[PyodideAPI, Emscripten]> {
  return new Promise((resolve, reject) => {
    let module: Emscripten;
    loader
      .loadPyodide({
        ...options,
        ...more,
        lockFileContents: { info: { abi_version: "2026_0" }, packages: {} } as Lockfile,
        createPyodideModule: (settings) => {
          module = settings as unknown as Emscripten; // Emscripten fills in this same object.
          return create(settings);
        },
        // Pyodide would carry on after a failure here, so it is left waiting instead.
        fsInit: (disk) => new Promise((proceed) => before(module, disk).then(proceed, reject)),
      })
      .then((pyodide) => resolve([pyodide, module]), reject);
  });
}

function libraries(files: Files): string[] {
  return Object.keys(files)
    .filter((name) => name.endsWith(".so"))
    .sort();
}

function link(module: Emscripten, files: Files): void {
  module.wasmTable.grow(FIRST_LIBRARY_FUNCTION - module.wasmTable.length);
  for (const name of libraries(files)) {
    const [path, code] = [`${LIBRARY}/${name}`, files[name] as Uint8Array];
    const flags = { allowUndefined: true, nodelete: true };
    module.preloadedWasm[path] = module.loadWebAssemblyModule(code, flags, path, {});
  }
  module.reportUndefinedSymbols();
}

function stack(module: Emscripten): [number, number] {
  return [module.___stack_low, module.___stack_high];
}

/** The memory below the stack, and what is in use above it. */
function inUse(module: Emscripten): Uint32Array[] {
  const [low, high] = stack(module);
  const heap = module.HEAPU32;
  return [heap.subarray(0, low / 4), heap.subarray(high / 4, module._sbrk(0) / 4)];
}

/** Exclusive or with the memory as it is before anything runs. Once removes that; twice restores it. */
function toggle(memory: Uint8Array, blank: Uint32Array[]): void {
  let words = new Uint32Array(memory.buffer);
  for (const part of blank) {
    for (let i = 0; i < part.length; i++) words[i] = (words[i] as number) ^ (part[i] as number);
    words = words.subarray(part.length);
  }
}

/** What has been freed is noise, which would cost bytes to send. */
function wipeFreeMemory(module: Emscripten): void {
  const [unused, taken] = [module._malloc(2 ** 19), [] as number[]];
  module._free(unused);
  for (let size = 2 ** 19; size >= 8; size /= 2) {
    for (let address = 0; address < unused; taken.push(address)) {
      address = module._malloc(size + 4);
      module.HEAPU8.fill(0, address, address + size + 4);
    }
  }
  for (const address of taken) module._free(address);
}
