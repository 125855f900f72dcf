// The browser's microphone and loudspeaker. A frame is a sample rate and an offset, as 32 bits each, and then PCM.

import { t } from "./words.js";

/** The rate of Steward's voices. A context at another would resample each frame alone, with a click between them. */
const VOICE_RATE = 24_000;

/** @type {AudioContext | undefined} */
let output;
/** @type {Set<AudioBufferSourceNode>} */
const playing = new Set();
let playsUntil = 0;

/** Browsers allow sound only after a click or a key, so call it from one. */
export function allowSound() {
  output ??= new AudioContext({ sampleRate: VOICE_RATE });
  output.resume();
}

/** @param {ArrayBuffer} frame */
export function play(frame) {
  const pcm = new Int16Array(frame, 8);
  if (!output || !pcm.length) return;
  const buffer = output.createBuffer(1, pcm.length, new DataView(frame).getUint32(0, true));
  buffer.copyToChannel(Float32Array.from(pcm, (sample) => sample / 32768), 0);
  const source = new AudioBufferSourceNode(output, { buffer });
  source.connect(output.destination);
  source.onended = () => playing.delete(source);
  playsUntil = playsUntil > output.currentTime ? playsUntil : output.currentTime + 0.05;
  source.start(playsUntil);
  playsUntil += buffer.duration;
  playing.add(source);
}

export function silence() {
  playing.forEach((source) => source.stop());
  playsUntil = 0;
}

/** Gives the function that closes the microphone. @param {(frame: ArrayBuffer, level: number) => void} onFrame */
export async function capture(onFrame) {
  if (!navigator.mediaDevices) {
    throw new Error(t("Browsers offer the microphone only on localhost or over HTTPS."));
  }
  const stream = await navigator.mediaDevices.getUserMedia({
    audio: { channelCount: 1, echoCancellation: true },
  });
  const context = new AudioContext();
  await context.audioWorklet.addModule("capture.js");
  const node = new AudioWorkletNode(context, "capture", { numberOfOutputs: 0 });
  let offset = 0;
  node.port.onmessage = (/** @type {MessageEvent<Int16Array>} */ { data: pcm }) => {
    const frame = new ArrayBuffer(8 + pcm.byteLength);
    new Uint32Array(frame, 0, 2).set([context.sampleRate, offset]);
    new Int16Array(frame, 8).set(pcm);
    offset += pcm.length;
    onFrame(frame, Math.max(...pcm) / 32768);
  };
  context.createMediaStreamSource(stream).connect(node);
  return () => {
    node.port.onmessage = null;
    stream.getTracks().forEach((track) => track.stop());
    context.close();
  };
}
