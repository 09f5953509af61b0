import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { mkdir, rename, rm, utimes } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../../core/ids.ts";
import type { Sequence } from "./engine-types.ts";

/** A file is tens to hundreds of megabytes. */
const KEPT_FILES = 4;

/** The model's state after a system message and tools, on disk. It holds no conversation, and failing costs only time. */
export class PrefixCache {
  private readonly folder: string;
  private readonly identity: string;

  /** `identity` must change with whatever makes a saved state wrong: the weights, the engine, the device. */
  constructor(home: string, identity: string) {
    this.folder = join(home, "cache", "prefixes");
    this.identity = identity;
  }

  /** Puts the sequence just after `tokens`, if that state was saved. */
  async restore(sequence: Sequence, tokens: number[]): Promise<boolean> {
    const path = this.files().find((each) => each.startsWith(this.stemOf(tokens)));
    if (!path) return false;
    try {
      // llama.cpp ends the whole process on a truncated file, so the name records the size.
      if (!path.endsWith(`-${statSync(path).size}`)) throw new Error("truncated");
      await sequence.clearHistory();
      await sequence.loadStateFromFile(path, { acceptRisk: true });
      await utimes(path, new Date(), new Date());
      return true;
    } catch {
      await rm(path, { force: true });
      return false;
    }
  }

  /** The sequence must hold `tokens` and nothing more. */
  async save(sequence: Sequence, tokens: number[]): Promise<void> {
    const partial = join(this.folder, `${newId()}.part`);
    try {
      await mkdir(this.folder, { recursive: true, mode: 0o700 });
      await sequence.saveStateToFile(partial);
      await rename(partial, `${this.stemOf(tokens)}-${statSync(partial).size}`);
      const newestFirst = this.files().sort((one, other) => statSync(other).mtimeMs - statSync(one).mtimeMs);
      for (const old of newestFirst.slice(KEPT_FILES)) await rm(old, { force: true });
    } catch {
      await rm(partial, { force: true }).catch(() => {});
    }
  }

  private files(): string[] {
    return existsSync(this.folder) ? readdirSync(this.folder).map((name) => join(this.folder, name)) : [];
  }

  private stemOf(tokens: number[]): string {
    return join(this.folder, createHash("sha256").update(`${this.identity} ${tokens}`).digest("hex").slice(0, 32));
  }
}
