// The worker thread of runner.js: loads compiled code afresh and calls one program of it.
// Endings are in the form that src/compiler/ending.rs reads.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const url = require("node:url");
const vm = require("node:vm");
const { parentPort } = require("node:worker_threads");

/** @typedef {(text: unknown) => void} Write */
/** @typedef {(index: number) => string} Driver */

/** The compiled scripts of the current batch, by path. @type {Map<string, vm.Script>} */
let scripts = new Map();

/** @type {(ending: string, isReusable: boolean) => void} */
const reply = (ending, isReusable) => parentPort?.postMessage({ ending, isReusable });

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
    process: { versions: process.versions, stdout: { write } },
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
  return module.tceRun ?? module.default.tceRun;
}

/**
 * Errors come from other contexts, so `instanceof` cannot tell them apart.
 * @param {any} error what got past the driver's own handler
 * @param {boolean} isLoaded
 */
function describe(error, isLoaded) {
  const [name, message] = [String(error?.name), String(error?.message)];
  if (name === "RangeError" && message.includes("Maximum call stack")) return "O";
  if (!isLoaded && message.includes("--experimental-wasm")) return `UNode ${process.version} is too old for it: ${message}`;
  if (/too large|out of memory/i.test(message)) return `X${name}: ${message}`;
  if (isLoaded && name === "RuntimeError") return `D${name}: ${message}`;
  const isIllFormed = ["SyntaxError", "ReferenceError", "TypeError", "CompileError", "LinkError"].includes(name);
  const ending = isIllFormed ? `I${name}\n${message}` : `TThrowable\n${name}\n${message}`;
  return isLoaded ? ending : `L${ending}`;
}

parentPort?.on("message", async (/** @type {string[]} */ [outputFile, limit, , platform, index, ...files]) => {
  const output = fs.openSync(outputFile, "w");
  let room = Number(limit);
  /** @type {Write} */
  const write = (text) => {
    room -= fs.writeSync(output, String(text));
    if (room < 0) {
      // The program could catch an exception.
      reply("Xit printed too much", false);
      process.exit();
    }
  };
  let driver, ending;
  try {
    driver = platform === "wasm" ? await loadWasm(files[0], write) : loadJs(files, write);
    ending = index === "" ? "E" : driver(Number(index));
  } catch (error) {
    ending = describe(error, driver !== undefined);
  }
  fs.closeSync(output);
  // An ES module is instantiated once a thread.
  reply(ending, platform !== "wasm");
});
