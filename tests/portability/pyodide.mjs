// Runs guest.py under Pyodide: node pyodide.mjs FOLDER. The folder holds it, its cases, wheels and node_modules.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const folder = process.argv[2];
const pyodide = await createRequire(`${folder}/`)("pyodide").loadPyodide();
for (const wheel of readdirSync(folder).filter((name) => name.endsWith(".whl"))) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(`${folder}/${wheel}`)), "wheel", { extractDir: "/site" });
}
pyodide.mountNodeFS("/host", folder);
pyodide.runPython(`
import os, sys
sys.path[:0] = ["/site", "/host"]
os.chdir("/host")
import guest
guest.main("cases", "results")
`);
