import type { RunnableConfig } from "@langchain/core/runnables";
import type { CheckpointTuple } from "@langchain/langgraph-checkpoint";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import type pg from "pg";
import type { Checkpointer } from "./database.ts";

export const CHECKPOINTS = "steward_checkpoints";

const LATEST = `
  select checkpoint_id, checkpoint from ${CHECKPOINTS}.checkpoints
  where thread_id = $1 and checkpoint_ns = $2 order by seq desc limit 1`;

/** One statement, so that a crash leaves all or only the latest. A value stays if the latest names its version. */
const PRUNE = `
  with latest as (${LATEST}),
  old_writes as (
    delete from ${CHECKPOINTS}.checkpoint_writes w using latest
    where w.thread_id = $1 and w.checkpoint_id <> latest.checkpoint_id),
  old_values as (
    delete from ${CHECKPOINTS}.checkpoint_blobs b using latest
    where b.thread_id = $1
      and (b.checkpoint_ns <> $2 or b.version is distinct from latest.checkpoint -> 'channel_versions' ->> b.channel))
  delete from ${CHECKPOINTS}.checkpoints c using latest
  where c.thread_id = $1 and c.checkpoint_id <> latest.checkpoint_id`;

/** The official checkpointer, except that "latest" means last written: the clocks of two hosts never quite agree. */
export class PostgresCheckpointer extends PostgresSaver implements Checkpointer {
  readonly #pool: pg.Pool;

  constructor(pool: pg.Pool) {
    super(pool, undefined, { schema: CHECKPOINTS });
    this.#pool = pool;
  }

  override async setup(): Promise<void> {
    await super.setup();
    // Even with "if not exists", altering the table would lock out every running worker.
    const { rowCount } = await this.#pool.query(
      `select 1 from pg_attribute where attrelid = '${CHECKPOINTS}.checkpoints'::regclass and attname = 'seq'`,
    );
    if (!rowCount) await this.#pool.query(`alter table ${CHECKPOINTS}.checkpoints add column seq bigserial`);
  }

  override async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
    const { thread_id, checkpoint_ns = "", checkpoint_id } = config.configurable ?? {};
    if (checkpoint_id) return super.getTuple(config);
    const [latest] = (await this.#pool.query(LATEST, [thread_id, checkpoint_ns])).rows;
    return (
      latest && super.getTuple({ configurable: { thread_id, checkpoint_ns, checkpoint_id: latest.checkpoint_id } })
    );
  }

  async prune(thread: string): Promise<void> {
    await this.#pool.query(PRUNE, [thread, ""]);
  }
}
