/** The Python worker's handle on the worker in `download.ts`. */
import { own } from "./buffers";
import type { Download, FromDownloader, FromWorker, PackName, Runtime } from "./protocol";

/** Each pack, once it has arrived. A failure goes to `tell`, and the page then ends this worker. */
export function download(
  wanted: Runtime["packs"],
  address: (path: string) => string,
  cache: RequestCache,
  tell: (news: FromWorker) => void,
): (name: PackName) => Promise<Uint8Array> {
  const packs = Object.entries(wanted).map(([name, pack]) => ({
    ...pack,
    name: name as PackName,
    path: address(pack.path),
  }));
  const deliver = new Map<PackName, (content: Uint8Array) => void>();
  const promised = new Map(
    packs.map(({ name }) => [name, new Promise<Uint8Array>((done) => deliver.set(name, done))]),
  );

  const worker = new Worker(new URL("download.js", import.meta.url), { type: "module" });
  worker.postMessage({ packs, cache } satisfies Download);
  worker.onerror = () => tell({ type: "unavailable", reason: "its script could not be fetched" });
  worker.onmessage = ({ data }: MessageEvent<FromDownloader>) =>
    data.type === "pack" ? deliver.get(data.name)?.(own(data.content)) : tell(data);
  Promise.all(promised.values()).then(() => worker.terminate());
  return (name) => promised.get(name) as Promise<Uint8Array>;
}
