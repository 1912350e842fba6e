/**
 * A worker that fetches the runtime's packs and decompresses them, and is then ended.
 * So downloads go on while Python's worker is busy, and the decoder's memory is given back.
 */
import { ZSTDDecoder } from "zstddec";
import { ask, nameOf } from "./network";
import type { Download, FromDownloader, Pack } from "./protocol";

const PROGRESS_MS = 100;
const OVERLAP_BYTES = 300_000; // Enough to keep the link busy while the next request travels.

function post(message: FromDownloader, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

self.onmessage = ({ data: { packs, cache } }: MessageEvent<Download>) => {
  const decoder = new ZSTDDecoder();
  const ready = decoder.init();
  const total = packs.reduce((sum, { bytes }) => sum + bytes, 0);
  let [asked, loaded, told] = [0, 0, performance.now()];

  const get = async (pack: Download["packs"][number]) => {
    const compressed = await read(await ask(pack.path, cache), pack, arrived);
    await ready;
    const content = decoder.decode(compressed, pack.size); // This checks the pack's checksum.
    if (content.length !== pack.size) throw damaged(pack);
    post({ type: "pack", name: pack.name, content }, [content.buffer]);
  };
  // Each pack has the link almost to itself, and is put to use while the next one arrives.
  const arrived = (bytes: number) => {
    loaded += bytes;
    while (packs[0] && asked - loaded < OVERLAP_BYTES) {
      asked += packs[0].bytes;
      get(packs[0]).catch(({ message }) => post({ type: "unavailable", reason: message }));
      packs.shift();
    }
    if (loaded < total && performance.now() - told < PROGRESS_MS) return;
    told = performance.now();
    post({ type: "loading", fraction: loaded / total });
  };
  arrived(0);
};

async function read(
  response: Response,
  pack: Pack,
  arrived: (bytes: number) => void,
): Promise<Uint8Array> {
  const content = new Uint8Array(pack.bytes);
  let filled = 0;
  const write = (chunk: Uint8Array) => {
    content.set(chunk, filled);
    filled += chunk.length;
    arrived(chunk.length);
  };
  await response.body?.pipeTo(new WritableStream({ write })).catch(() => {
    throw damaged(pack);
  });
  if (filled !== pack.bytes) throw damaged(pack);
  return content;
}

function damaged(pack: Pack): Error {
  return new Error(`${nameOf(pack.path)} arrived damaged`);
}
