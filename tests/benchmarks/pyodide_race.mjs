// Times wheels in Pyodide against onnxruntime-web: node pyodide_race.mjs NODE_MODULES_PARENT FOLDER MODELS...
//
// FOLDER has MODEL.onnx and MODEL.npz, and in `site` numpy and a package for each wheel, slimrt_NAME.
// It prints a line for each model, with each runtime's quickest run in seconds.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";

const ENOUGH_RUNS = 5, LEAST_SECONDS = 0.5, MOST_SECONDS = 2;

const [packages, folder, ...models] = process.argv.slice(2);
const require = createRequire(`${packages}/`);
const ort = require("onnxruntime-web");
ort.env.wasm.numThreads = 1;

const pyodide = await require("pyodide").loadPyodide();
pyodide.FS.mkdir("/race");
pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: folder }, "/race");
const { tensors, runner } = Object.fromEntries(pyodide.runPython(`
import gc, importlib, sys
sys.path.append("/race/site")
import numpy

def tensors(model):
    feed = numpy.load(f"/race/{model}.npz")
    return [[name, it.dtype.name, it.ravel(), it.shape] for name, it in feed.items()]

def runner(package, model):
    gc.collect()
    session = importlib.import_module(package).InferenceSession(f"/race/{model}.onnx")
    feed = dict(numpy.load(f"/race/{model}.npz"))
    return lambda: len(session.run(None, feed))

[["tensors", tensors], ["runner", runner]]
`).toJs());

// They take turns, so that a busy machine slows all alike. One that is very slow leaves early.
async function race(runners) {
  const entrants = Object.entries(runners).map(([name, run]) => ({ name, run, best: Infinity, runs: 0, spent: 0 }));
  const wantsMore = ({ runs, spent }) => runs < 2 || spent < (runs < ENOUGH_RUNS ? MOST_SECONDS : LEAST_SECONDS);
  while (entrants.some(wantsMore))
    for (const entrant of entrants.filter(wantsMore)) {
      const start = performance.now();
      await entrant.run();
      const seconds = (performance.now() - start) / 1000;
      entrant.best = Math.min(entrant.best, seconds);
      entrant.spent += seconds;
      entrant.runs++;
    }
  return Object.fromEntries(entrants.map((it) => [it.name, it.best]));
}

const wheels = readdirSync(`${folder}/site`).filter((name) => /^slimrt_[a-z]+$/.test(name));
for (const model of models) {
  const web = await ort.InferenceSession.create(readFileSync(`${folder}/${model}.onnx`), {
    executionProviders: ["wasm"],
    logSeverityLevel: 3,
  });
  const feed = {};
  for (const [name, dtype, data, shape] of tensors(model).toJs()) feed[name] = new ort.Tensor(dtype, data, [...shape]);
  const ours = Object.fromEntries(wheels.map((name) => [name.replace("slimrt_", ""), runner(name, model)]));
  console.log(JSON.stringify([model, await race({ ...ours, web: () => web.run(feed) })]));
  await web.release();
  for (const run of Object.values(ours)) run.destroy();
}
