import type { Migration } from "./migration.ts";

export const memory: Migration = {
  name: "memory",
  async up() {},
};
