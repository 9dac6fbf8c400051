// Runs JavaScript and Wasm programs for src/compiler/run.rs. Programs run in a worker thread, so
// that this one always sees the socket close.
"use strict";

const net = require("node:net");
const path = require("node:path");
const { Worker } = require("node:worker_threads");

const HEAP_MB = 512;
const STACK_MB = 4;
const socket = new net.Socket({ fd: 0 });
let received = Buffer.alloc(0);
/** @type {Worker | undefined} */
let worker;
let workerStackMb = 0;
let isRunning = false;

/**
 * Sends a frame of src/compiler/protocol.rs.
 * @param {...string} fields
 */
function send(...fields) {
  /** @param {Buffer} bytes */
  const withLength = (bytes) => {
    const length = Buffer.alloc(4);
    length.writeUInt32BE(bytes.length);
    return Buffer.concat([length, bytes]);
  };
  socket.write(withLength(Buffer.concat(fields.map((field) => withLength(Buffer.from(field))))));
}

/** @returns {string[] | undefined} the next frame, if all of it has come */
function takeFrame() {
  if (received.length < 4 || received.length < 4 + received.readUInt32BE(0)) return undefined;
  const end = 4 + received.readUInt32BE(0);
  const fields = [];
  for (let at = 4; at < end; at += 4 + received.readUInt32BE(at)) {
    fields.push(received.toString("utf8", at + 4, at + 4 + received.readUInt32BE(at)));
  }
  received = received.subarray(end);
  return fields;
}

/** @param {number} stackSizeMb */
function startWorker(stackSizeMb) {
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB, stackSizeMb };
  const started = new Worker(path.join(__dirname, "program.js"), { resourceLimits });
  /** @type {(ending: string, isReusable: boolean) => void} */
  const finish = (ending, isReusable) => {
    if (worker !== started) return;
    if (!isReusable) {
      worker = undefined;
      void started.terminate();
    }
    // What a program left behind can end an idle thread.
    if (isRunning) send("done", ending, "");
    isRunning = false;
  };
  started.on("message", ({ ending, isReusable }) => finish(ending, isReusable));
  started.on("error", (/** @type {any} */ error) => {
    const isOutOfMemory = error?.code === "ERR_WORKER_OUT_OF_MEMORY";
    finish(isOutOfMemory ? "Xit ran out of memory" : `TThrowable\n${error?.name}\n${error?.message}`, false);
  });
  started.on("exit", () => finish("Rit ended its own process", false));
  return started;
}

socket.on("data", (/** @type {Buffer} */ bytes) => {
  received = Buffer.concat([received, bytes]);
  for (let request = takeFrame(); request; request = takeFrame()) {
    const stackSizeMb = STACK_MB * Number(request[2]);
    if (!worker || workerStackMb !== stackSizeMb) {
      void worker?.terminate();
      [worker, workerStackMb] = [startWorker(stackSizeMb), stackSizeMb];
    }
    isRunning = true;
    worker.postMessage(request);
  }
});
for (const event of ["end", "error"]) socket.on(event, () => process.kill(process.pid, "SIGKILL"));
send("ready");
