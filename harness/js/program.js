// The worker thread of runner.js: loads compiled code afresh and calls one program of it.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const url = require("node:url");
const vm = require("node:vm");
const { parentPort } = require("node:worker_threads");

/** @typedef {(text: unknown) => void} Write */
/** @typedef {(index: number) => string} Driver */
/** @typedef {{report: object, while_loading?: boolean}} Reply as in src/compiler/run/report.rs */
/**
 * @typedef {object} Request as in src/compiler/run/runners.rs
 * @property {string} output
 * @property {number} output_limit
 * @property {number} stack_factor
 * @property {string[]} scripts
 * @property {boolean} is_wasm
 * @property {number | null} slot
 */

/** The compiled scripts of the current batch, by path. @type {Map<string, vm.Script>} */
let scripts = new Map();

/** Whether the current program has left work for later, which nothing here waits for. */
let hasDeferred = false;

/** Stands for `setTimeout` and its like. */
function defer() {
  hasDeferred = true;
  return 0;
}

/** @type {(reply: Reply, isReusable: boolean) => void} */
const answer = (reply, isReusable) => parentPort?.postMessage({ reply, isReusable });

/** @type {(ending: string | object) => Reply} */
const ended = (ending) => ({ report: { ending } });

/**
 * @param {string[]} files CommonJS modules, the one with the driver last
 * @param {Write} write
 * @returns {Driver}
 */
function loadJs(files, write) {
  /** @param {string} file */
  const compile = (file) =>
    new vm.Script(`(function (module, exports, require) {${fs.readFileSync(file, "utf8")}\n})`, {
      filename: path.basename(file),
    });
  scripts = new Map(files.map((file) => [file, scripts.get(file) ?? compile(file)]));
  const context = vm.createContext({
    process: { versions: process.versions, stdout: { write }, nextTick: defer },
    setTimeout: defer,
    clearTimeout() {},
    console: { log: (/** @type {unknown} */ line) => write(`${line}\n`), warn() {}, error() {} },
  });
  /** @type {Map<string, {exports: any}>} */
  const modules = new Map();
  /** @param {string} name */
  const load = (name) => {
    const file = files.find((file) => path.basename(file, ".js") === path.basename(name, ".js"));
    if (!file) throw new Error(`there is no module ${name}`);
    if (!modules.has(file)) {
      const module = { exports: {} };
      modules.set(file, module);
      scripts.get(file)?.runInContext(context).call(module.exports, module, module.exports, load);
    }
    return modules.get(file)?.exports;
  };
  return load(files[files.length - 1]).tcedriver.tceRun;
}

/**
 * @param {string} file the ES module that instantiates the Wasm binary
 * @param {Write} write
 * @returns {Promise<Driver>}
 */
async function loadWasm(file, write) {
  console.log = (line) => write(`${line}\n`);
  Object.assign(globalThis, { write });
  const module = await import(url.pathToFileURL(file).href);
  Object.assign(globalThis, { setTimeout: defer, process: Object.create(process, { nextTick: { value: defer } }) });
  return module.tceRun ?? module.default.tceRun;
}

/**
 * Errors come from other contexts, so `instanceof` cannot tell them apart.
 * @param {any} error what got past the driver's own handler
 * @param {boolean} isLoaded
 * @returns {Reply}
 */
function describe(error, isLoaded) {
  const [name, message] = [String(error?.name), String(error?.message)];
  const text = `${name}: ${message}`;
  if (name === "RangeError" && message.includes("Maximum call stack")) return ended("StackOverflow");
  if (/too large|out of memory/i.test(message)) return ended({ Exhausted: text });
  if (isLoaded && name === "RuntimeError") return ended({ Died: text });
  if (!isLoaded && message.includes("--experimental-wasm")) {
    return ended({ Unloadable: `Node ${process.version} is too old for it: ${message}` });
  }
  const isIllFormed = ["SyntaxError", "ReferenceError", "TypeError", "CompileError", "LinkError"].includes(name);
  const report = isIllFormed
    ? { ending: { Invalid: { class: name, detail: message } } }
    : { caught: { standard_class: "Throwable", class: name, message } };
  return { report, while_loading: !isLoaded };
}

parentPort?.on("message", async (/** @type {Request} */ request) => {
  const output = fs.openSync(request.output, "w");
  let room = request.output_limit;
  /** @type {Write} */
  const write = (text) => {
    room -= fs.writeSync(output, String(text));
    if (room < 0) {
      // The program could catch an exception.
      answer(ended({ Exhausted: "it printed too much" }), false);
      process.exit();
    }
  };
  let driver, reply;
  hasDeferred = false;
  try {
    driver = request.is_wasm ? await loadWasm(request.scripts[0], write) : loadJs(request.scripts, write);
    reply = request.slot === null ? ended("NoEntryPoint") : { report: { driver: String(driver(request.slot)) } };
  } catch (error) {
    reply = describe(error, driver !== undefined);
  }
  if (hasDeferred) reply = { report: { caught: { standard_class: "Throwable", class: "", message: "tce: it needs an event loop" } } };
  fs.closeSync(output);
  // An ES module is instantiated once a thread.
  answer(reply, !request.is_wasm);
});
