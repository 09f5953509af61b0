import { t } from "../../core/locale.ts";
import type { Asker } from "./asker.ts";
import type { Prompt } from "./chat-format.ts";
import type { LlamaModel, Sequence } from "./engine-types.ts";
import type { PrefixCache } from "./prefix-cache.ts";

/** One for the conversation, and one so that a summary or another side request does not push it out. */
const SEQUENCES = 2;
const SMALLEST_WINDOW = 2048;
const CHECKPOINT_BYTES = 512 * 2 ** 20;
/** Shorter prompts are read in a moment: they need no file and no progress bar. */
const LONG_PROMPT = 256;
/** A batch cannot be interrupted, and a CPU gains little from a large one. */
const BATCH = { cpu: 64, gpu: 512 };

/** Brings the model to the end of a prompt, reading as little of it as possible. */
export class PromptReader {
  private readonly model: LlamaModel;
  private readonly window: number;
  private readonly cache: PrefixCache;
  private readonly sequences: Sequence[] = [];

  constructor(model: LlamaModel, window: number, cache: PrefixCache) {
    this.model = model;
    this.window = window;
    this.cache = cache;
  }

  /** One that has read the same system message, else a new one, else the one with the least to lose. */
  async sequenceFor({ tokens, fixed }: Prompt): Promise<Sequence> {
    const shared = (sequence: Sequence): number => sequence.compareContextTokens(tokens).firstDifferentIndex;
    const [closest] = this.sequences.toSorted((one, other) => shared(other) - shared(one));
    if (closest && shared(closest) >= fixed / 2) return closest;
    const [shortest] = this.sequences.toSorted((one, other) => one.nextTokenIndex - other.nextTokenIndex);
    if (shortest && this.sequences.length >= SEQUENCES) return shortest;
    try {
      // Only the first may be smaller than asked for, when memory is short.
      const max = shortest?.contextSize ?? this.window;
      const contextSize = { min: shortest ? max : Math.min(SMALLEST_WINDOW, max), max };
      const context = await this.model.createContext({ contextSize, threads: this.model.llama.maxThreads });
      const sequence = context.getSequence({ checkpoints: { maxMemory: CHECKPOINT_BYTES } });
      this.sequences.push(sequence);
      return sequence;
    } catch (error) {
      if (shortest) return shortest;
      throw error;
    }
  }

  /** Reads up to where the reply begins, and gives the number of tokens that needed no reading. */
  async read(sequence: Sequence, { tokens, fixed, history }: Prompt, { signal, emit }: Asker): Promise<number> {
    const prefix = tokens.slice(0, fixed);
    const lacksPrefix = fixed >= LONG_PROMPT && sequence.compareContextTokens(prefix).firstDifferentIndex < fixed;
    const mustSave = lacksPrefix && !(await this.cache.restore(sequence, prefix));
    const readBefore = sequence.tokenMeter.usedInputTokens;
    await sequence.adaptStateToTokens(tokens.slice(0, history), false);
    const start = sequence.nextTokenIndex;
    // A recurrent model, such as Qwen3.5, goes back only to a checkpoint and reads on from there.
    const cached = Math.max(0, start - (sequence.tokenMeter.usedInputTokens - readBefore));

    const batch = this.model.gpuLayers ? BATCH.gpu : BATCH.cpu;
    const [label, total] = [t("Reading the prompt", "正在读取提示"), history - start];
    for (const end of [fixed, history].filter((each) => each >= start)) {
      while (sequence.nextTokenIndex < end) {
        signal.throwIfAborted();
        const from = sequence.nextTokenIndex;
        await sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(from, Math.min(from + batch, end)));
        if (total >= LONG_PROMPT) emit({ type: "progress", label, done: sequence.nextTokenIndex - start, total });
      }
      if (mustSave && sequence.nextTokenIndex === fixed) await this.cache.save(sequence, prefix);
      await sequence.takeCheckpoint();
    }
    return cached;
  }
}
