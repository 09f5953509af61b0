/** Imports point up this list, never down. */
const LAYERS = [
  "src/core/",
  "src/config/",
  "src/storage/",
  "src/system/",
  "src/policy/",
  "src/context/",
  "src/models/",
  "src/gate/",
  "src/(memory|learning|skills|workflows|schedule|team|tools|nodes)/",
  "graphs/",
  "src/runner/",
  "src/app\\.ts",
  "src/(eval|doctor)/",
  "src/(server|web)/",
  "src/(cli/|studio\\.ts|index\\.ts)",
];

module.exports = {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) => ({
      name: "imports-point-up",
      severity: "error",
      // The one exception: `learn` tries its lessons in a whole scratch app, which it loads lazily.
      from: { path: `^${layer}`, pathNot: "^graphs/learn\\.ts$" },
      to: { path: LAYERS.slice(index + 1).map((lower) => `^${lower}`) },
    })),
    {
      name: "the-loop-knows-no-feature",
      severity: "error",
      from: { path: "^src/nodes/" },
      to: { path: "^src/(memory|learning|skills|workflows|schedule|team|tools)/" },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only", "dynamic-import"] } },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, includeOnly: "^(src|graphs)/", tsPreCompilationDeps: true },
};
