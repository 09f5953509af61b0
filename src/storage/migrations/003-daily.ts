import type { Migration } from "./migration.ts";

export const daily: Migration = {
  name: "daily",
  async up() {},
};
