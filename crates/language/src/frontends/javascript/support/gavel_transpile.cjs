// Turns TypeScript files into JavaScript beside them. Arguments: the compiler's package, the files.
// Types are not checked, since a solution's logic does not depend on them.
"use strict";
const fs = require("fs");
const vm = require("vm");

const [compiler, ...files] = process.argv.slice(2);
const ts = require(compiler);
const compilerOptions = {
  module: ts.ModuleKind.CommonJS,
  target: ts.ScriptTarget.ES2022,
  esModuleInterop: true,
  inlineSourceMap: true,
  useDefineForClassFields: false,
};
const host = { getCanonicalFileName: (name) => name, getCurrentDirectory: () => "", getNewLine: () => "\n" };

function fail(message) {
  console.error(message);
  process.exit(1);
}

for (const file of files) {
  const options = { compilerOptions, fileName: file.replace(/\.[mc]ts$/, ".ts"), reportDiagnostics: true };
  const { outputText, diagnostics } = ts.transpileModule(fs.readFileSync(file, "utf8"), options);
  if (diagnostics.length) fail(ts.formatDiagnostics(diagnostics, host));
  try {
    vm.compileFunction(outputText.replace(/^#!.*/, ""));
  } catch (error) {
    fail(`${file}: error: ${error.message}`);
  }
  fs.writeFileSync(file.replace(/\.\w+$/, ".js"), outputText);
}
