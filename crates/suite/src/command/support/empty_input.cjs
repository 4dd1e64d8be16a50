// Node's runner never closes a test file's input, so a solution that reads it would wait for ever.
const fs = require("node:fs");

if (process.env.NODE_TEST_CONTEXT) {
  fs.closeSync(0);
  fs.openSync("/dev/null", "r");
  // What a test forks keeps the input that the test gives it.
  process.execArgv = process.execArgv.filter((word) => !word.endsWith(".gavel-input.cjs"));
}
