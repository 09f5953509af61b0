import { type Command, CommanderError } from "commander";
import { explain, hasCode } from "../core/errors.ts";
import { clarifyStorageError } from "../storage/failures.ts";
import { createProgram } from "./program.ts";

/** Runs one command line and sets the exit code. */
export async function main(args: string[]): Promise<void> {
  try {
    const program: Command = await createProgram(args[0]);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    process.stderr.write(
      `${process.env.STEWARD_DEBUG ? (error as Error).stack : explain(clarifyStorageError(error))}\n`,
    );
    process.exitCode = hasCode(error, "usage", "config", "not_found") ? 2 : 1;
  }
}
