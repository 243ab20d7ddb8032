import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "prefer-const": "error" } },
  {
    files: ["page/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-console": "error",
      // Users' text stays text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  // Parts of a test run in the page.
  {
    files: ["browser-tests/**", "benchmarks/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
