import { isDeepStrictEqual } from "node:util";
import type { RunnableConfig } from "@langchain/core/runnables";
import {
  BaseCheckpointSaver,
  type Checkpoint,
  type CheckpointListOptions,
  type CheckpointMetadata,
  type CheckpointPendingWrite,
  type CheckpointTuple,
  type PendingWrite,
  WRITES_IDX_MAP,
} from "@langchain/langgraph-checkpoint";
import type { Selectable } from "kysely";
import type { Checkpointer, Db } from "./database.ts";
import type { CheckpointTable } from "./tables.ts";

interface Place {
  thread: string;
  namespace: string;
}

function placeOf(config: RunnableConfig): Place {
  const { thread_id: thread, checkpoint_ns: namespace = "" } = config.configurable ?? {};
  if (thread === undefined) throw new Error("A checkpoint needs configurable.thread_id.");
  return { thread, namespace };
}

const configOf = ({ thread, namespace }: Place, id: string): RunnableConfig => ({
  configurable: { thread_id: thread, checkpoint_ns: namespace, checkpoint_id: id },
});

/** Unlike the stock saver, "latest" means last written, not highest time-based id, so a clock set back loses nothing. */
export class SqliteCheckpointer extends BaseCheckpointSaver implements Checkpointer {
  readonly #db: Db;

  constructor(db: Db) {
    super();
    this.#db = db;
  }

  async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
    if (config.configurable?.thread_id === undefined) return undefined;
    const { thread, namespace } = placeOf(config);
    const id = config.configurable.checkpoint_id;
    let query = this.#db
      .selectFrom("checkpoints")
      .selectAll()
      .where("thread", "=", thread)
      .where("namespace", "=", namespace);
    if (id) query = query.where("id", "=", id);
    const row = await query.orderBy("seq", "desc").limit(1).executeTakeFirst();
    return row && this.#tupleOf(row);
  }

  async *list(
    config: RunnableConfig,
    { limit = Infinity, before, filter = {} }: CheckpointListOptions = {},
  ): AsyncGenerator<CheckpointTuple> {
    const { thread_id: thread, checkpoint_ns: namespace, checkpoint_id: id } = config.configurable ?? {};
    const beforeId = before?.configurable?.checkpoint_id;
    let query = this.#db.selectFrom("checkpoints").selectAll().orderBy("seq", "desc");
    if (thread !== undefined) query = query.where("thread", "=", thread);
    if (namespace !== undefined) query = query.where("namespace", "=", namespace);
    if (id) query = query.where("id", "=", id);
    if (beforeId)
      query = query.where("seq", "<", (q) =>
        q.selectFrom("checkpoints").select("seq").where("id", "=", beforeId).limit(1),
      );
    let given = 0;
    for (const row of await query.execute()) {
      if (given >= limit) return;
      const tuple = await this.#tupleOf(row);
      const metadata: Record<string, unknown> = tuple.metadata ?? {};
      if (
        Object.entries(filter).some(([key, value]) => value !== undefined && !isDeepStrictEqual(metadata[key], value))
      )
        continue;
      given++;
      yield tuple;
    }
  }

  async put(config: RunnableConfig, checkpoint: Checkpoint, metadata: CheckpointMetadata): Promise<RunnableConfig> {
    const place = placeOf(config);
    const [[type, state], [, about]] = await Promise.all([
      this.serde.dumpsTyped(checkpoint),
      this.serde.dumpsTyped(metadata),
    ]);
    const content = { type, checkpoint: state, metadata: about };
    await this.#db
      .insertInto("checkpoints")
      .values({ ...place, id: checkpoint.id, parent: config.configurable?.checkpoint_id ?? null, ...content })
      .onConflict((c) => c.columns(["thread", "namespace", "id"]).doUpdateSet(content))
      .execute();
    return configOf(place, checkpoint.id);
  }

  async putWrites(config: RunnableConfig, writes: PendingWrite[], task: string, taskPath = ""): Promise<void> {
    const checkpoint = config.configurable?.checkpoint_id;
    if (!checkpoint) throw new Error("Writes need configurable.checkpoint_id.");
    const key = { ...placeOf(config), checkpoint, task, task_path: taskPath };
    const rows = await Promise.all(
      writes.map(async ([channel, content], index) => {
        const [type, value] = await this.serde.dumpsTyped(content);
        return { ...key, position: WRITES_IDX_MAP[channel] ?? index, channel, type, value };
      }),
    );
    if (!rows.length) return;
    // One statement, so that a crash keeps all of a task's writes or none. Only errors and interrupts are replaced.
    await this.#db
      .insertInto("checkpoint_writes")
      .values(rows)
      .onConflict((c) =>
        c
          .columns(["thread", "namespace", "checkpoint", "task", "position"])
          .doUpdateSet((e) => ({ type: e.ref("excluded.type"), value: e.ref("excluded.value") }))
          .where("excluded.position", "<", 0),
      )
      .execute();
  }

  async deleteThread(thread: string): Promise<void> {
    await this.#db.deleteFrom("checkpoints").where("thread", "=", thread).execute();
    await this.#db.deleteFrom("checkpoint_writes").where("thread", "=", thread).execute();
  }

  async prune(thread: string): Promise<void> {
    const latest = await this.#db
      .selectFrom("checkpoints")
      .select("id")
      .where("thread", "=", thread)
      .where("namespace", "=", "")
      .orderBy("seq", "desc")
      .limit(1)
      .executeTakeFirst();
    if (!latest) return;
    await this.#db.deleteFrom("checkpoints").where("thread", "=", thread).where("id", "!=", latest.id).execute();
    await this.#db
      .deleteFrom("checkpoint_writes")
      .where("thread", "=", thread)
      .where("checkpoint", "!=", latest.id)
      .execute();
  }

  async #tupleOf(row: Selectable<CheckpointTable>): Promise<CheckpointTuple> {
    const writes = await this.#db
      .selectFrom("checkpoint_writes")
      .selectAll()
      .where("thread", "=", row.thread)
      .where("namespace", "=", row.namespace)
      .where("checkpoint", "=", row.id)
      .orderBy("task_path")
      .orderBy("task")
      .orderBy("position")
      .execute();
    const load = (type: string, bytes: Uint8Array) => this.serde.loadsTyped(type, bytes);
    return {
      config: configOf(row, row.id),
      ...(row.parent && { parentConfig: configOf(row, row.parent) }),
      checkpoint: await load(row.type, row.checkpoint),
      metadata: await load(row.type, row.metadata),
      pendingWrites: await Promise.all(
        writes.map(
          async ({ task, channel, type, value }): Promise<CheckpointPendingWrite> => [
            task,
            channel,
            await load(type, value),
          ],
        ),
      ),
    };
  }
}
