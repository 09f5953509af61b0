import type { Migration } from "./migration.ts";

export const team: Migration = {
  name: "team",
  async up() {},
};
