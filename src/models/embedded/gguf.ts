import { open } from "node:fs/promises";

/** A model's own facts come before its vocabulary, well inside this. */
const HEAD_BYTES = 256 * 1024;
/** The end of the key `ARCHITECTURE.context_length`, and the type code of a 32-bit number. */
const WINDOW_KEY = Buffer.from(".context_length\x04\0\0\0", "latin1");

export interface GgufFacts {
  bytes: number;
  /** The window that it was trained with. */
  window?: number;
}

/** Needs no engine. Undefined for what is not a readable GGUF file. */
export async function readGguf(path: string): Promise<GgufFacts | undefined> {
  const file = await open(path).catch(() => undefined);
  try {
    if (!file || !(await file.stat()).isFile()) return undefined;
    const { buffer } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
    if (buffer.toString("latin1", 0, 4) !== "GGUF") return undefined;
    const key = buffer.subarray(0, -4).indexOf(WINDOW_KEY);
    return {
      bytes: (await file.stat()).size,
      window: key < 0 ? undefined : buffer.readUInt32LE(key + WINDOW_KEY.length),
    };
  } finally {
    await file?.close();
  }
}
