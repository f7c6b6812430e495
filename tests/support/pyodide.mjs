// Pyodide with Python's command line and this machine's files: node pyodide.mjs NODE_MODULES_PARENT ARGUMENTS...
import { readdirSync, statSync } from "node:fs";
import { createRequire } from "node:module";

const PYODIDES_OWN = ["dev", "lib", "proc"];

const [packages, ...args] = process.argv.slice(2);
const { loadPyodide } = createRequire(`${packages}/`)("pyodide");
const pyodide = await loadPyodide({
  args,
  env: { ...process.env, PYTHONINSPECT: "", HOME: process.cwd() }, // it starts in its home
  fsInit(FS) {
    for (const name of readdirSync("/").filter((name) => !PYODIDES_OWN.includes(name))) {
      if (!statSync(`/${name}`, { throwIfNoEntry: false })?.isDirectory()) continue;
      FS.mkdirTree(`/${name}`);
      FS.mount(FS.filesystems.NODEFS, { root: `/${name}/` }, `/${name}`);
    }
  },
});
pyodide.setStdout();
pyodide.setStderr();
try {
  process.exitCode = pyodide._module._run_main();
} catch (error) {
  if (error.name !== "ExitStatus") throw error;
  process.exitCode = error.status;
}
