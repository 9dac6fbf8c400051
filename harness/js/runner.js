// Runs JavaScript and Wasm programs for src/compiler/run/runners.rs. Programs run in a worker
// thread, so that this one always sees the socket close.
"use strict";

const net = require("node:net");
const path = require("node:path");
const readline = require("node:readline");
const v8 = require("node:v8");
const { Worker } = require("node:worker_threads");

// The exception handling of -Xwasm-use-new-exception-proposal, which some releases of Node have switched off.
// Unlike an option, this does not stop a Node that no longer knows the flag.
v8.setFlagsFromString("--experimental-wasm-exnref");

const HEAP_MB = 512;
const STACK_MB = 4;
const socket = new net.Socket({ fd: 0 });
/** @type {Worker | undefined} */
let worker;
let workerStackMb = 0;
let isRunning = false;

/** @param {unknown} reply */
function send(reply) {
  // Going through UTF-8 turns half a surrogate pair into U+FFFD, as on the other platforms.
  const line = JSON.stringify(reply, (_, value) => (typeof value === "string" ? Buffer.from(value).toString() : value));
  socket.write(`${line}\n`);
}

/** @param {number} stackSizeMb */
function startWorker(stackSizeMb) {
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB, stackSizeMb };
  const started = new Worker(path.join(__dirname, "program.js"), { resourceLimits });
  /** @type {(reply: object, isReusable: boolean) => void} */
  const finish = (reply, isReusable) => {
    if (worker !== started) return;
    if (!isReusable) {
      worker = undefined;
      void started.terminate();
    }
    // What a program left behind can end an idle thread.
    if (isRunning) send(reply);
    isRunning = false;
  };
  started.on("message", ({ reply, isReusable }) => finish(reply, isReusable));
  started.on("error", (/** @type {any} */ error) => {
    const caught = { standard_class: "Throwable", class: String(error?.name), message: String(error?.message) };
    const isOutOfMemory = error?.code === "ERR_WORKER_OUT_OF_MEMORY";
    finish({ report: isOutOfMemory ? { ending: { Exhausted: "it ran out of memory" } } : { caught } }, false);
  });
  started.on("exit", () => finish({ report: { ending: { Refused: "it ended its own process" } } }, false));
  return started;
}

readline.createInterface({ input: socket }).on("line", (line) => {
  const request = JSON.parse(line);
  const stackSizeMb = STACK_MB * request.stack_factor;
  if (!worker || workerStackMb !== stackSizeMb) {
    void worker?.terminate();
    [worker, workerStackMb] = [startWorker(stackSizeMb), stackSizeMb];
  }
  isRunning = true;
  worker.postMessage(request);
});
for (const event of ["end", "error"]) socket.prependListener(event, () => process.kill(process.pid, "SIGKILL"));
send("ready");
