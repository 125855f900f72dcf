// Runs on the audio thread, and hands the microphone's samples on as 16-bit PCM.

const FRAME = 1024;
const scope = /** @type {any} */ (globalThis);

scope.registerProcessor(
  "capture",
  class extends scope.AudioWorkletProcessor {
    /** @type {number[]} */
    samples = [];

    /** @param {Float32Array[][]} inputs */
    process([[channel = new Float32Array()]]) {
      this.samples.push(...channel);
      if (this.samples.length >= FRAME) {
        this.port.postMessage(
          Int16Array.from(this.samples.splice(0), (sample) => Math.max(-1, Math.min(1, sample)) * 32767),
        );
      }
      return true;
    }
  },
);
