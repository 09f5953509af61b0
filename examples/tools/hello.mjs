// Copy this file to ~/.steward/tools/, then try: steward run "Greet 小明 with the hello tool"
export default {
  name: "hello",
  description: "Greet someone by name.",
  parameters: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
  effects: [], // None, so it runs without asking. Left out, every call asks.
  run: async ({ name }) => `${name} hello`,
};
