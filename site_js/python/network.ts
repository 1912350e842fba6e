/** Requests for the runtime's files. */

export const nameOf = (url: string) => url.split("/").pop();

export async function ask(url: string, cache: RequestCache): Promise<Response> {
  const response = await fetch(url, { cache }).catch(() => undefined);
  if (response?.ok) return response;
  const problem = response ? `answered ${response.status}` : "could not be fetched";
  throw new Error(`${nameOf(url)} ${problem}`);
}

/** Python cannot wait for a promise in the middle of an import. A worker may block instead. */
export function downloadNow(url: string): Uint8Array | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? new Uint8Array(request.response) : undefined;
}
