import { expect, test } from "vitest";
import { toolUser } from "./support.ts";

test("files are written, edited, listed, read, moved and deleted", async () => {
  const { say, has, read } = await toolUser();
  expect(await say("write_file", { path: "a/notes.md", content: "one\ntwo\n" })).toBe("Created a/notes.md (8 B).");
  expect(await say("edit_file", { path: "a/notes.md", old: "two", new: "$& 2" })).toMatch(/line 2/);
  expect(await say("list_files", { recursive: true })).toMatch(/^a\/\na\/notes\.md \(9 B, \d{4}-\d\d-\d\d\)$/);
  expect(await say("read_file", { file_path: "a/notes.md" })).toBe("one\n$& 2\n");
  expect(await say("move_file", { from: "a/notes.md", to: "b/c.md" })).toBe("Moved a/notes.md to b/c.md");
  expect(read("b/c.md")).toBe("one\n$& 2\n");
  expect(await say("delete_file", { path: "b/c.md" })).toBe("Deleted b/c.md.");
  expect(has("b/c.md")).toBe(false);
});
