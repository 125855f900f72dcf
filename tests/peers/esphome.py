"""A simulated ESPHome voice device, built on the messages of aioesphomeapi.

Arguments: its port, its key or `-`, and `player` or `speaker`. A line of input names a file of
16 kHz PCM to say after the wake word. What it plays goes to that name with `.wav` added.
"""

import asyncio
import base64
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import aiohttp
from aioesphomeapi import api_pb2
from aioesphomeapi.core import MESSAGE_TYPE_TO_PROTO
from cryptography.exceptions import InvalidTag
from noise.connection import NoiseConnection

port, key, kind = sys.argv[1:]
api: Any = api_pb2
NUMBERS = {message: number for number, message in MESSAGE_TYPE_TO_PROTO.items()}


def show(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


class Device:
    noise: Any = None
    is_listening = False
    received = b""
    file = ""

    def write_frame(self, frame: bytes) -> None:
        self.writer.write(b"\1" + len(frame).to_bytes(2, "big") + frame)

    async def read_frame(self) -> bytes:
        head = await self.reader.readexactly(3)
        return await self.reader.readexactly(int.from_bytes(head[1:], "big"))

    async def read_varint(self) -> int:
        (byte,) = await self.reader.readexactly(1)
        return byte if byte < 128 else byte & 127 | await self.read_varint() << 7

    def send(self, message: Any) -> None:
        body, number = message.SerializeToString(), NUMBERS[type(message)]
        if self.noise:
            head = number.to_bytes(2, "big") + len(body).to_bytes(2, "big")
            self.write_frame(self.noise.encrypt(head + body))
        else:
            self.writer.write(b"\0" + varint(len(body)) + varint(number) + body)

    async def receive(self) -> Any:
        if self.noise:
            plain = self.noise.decrypt(await self.read_frame())
            number, body = int.from_bytes(plain[:2], "big"), plain[4:]
        else:
            _, length, number = [await self.read_varint() for _ in range(3)]
            body = await self.reader.readexactly(length)
        return MESSAGE_TYPE_TO_PROTO[number].FromString(body)

    async def shake_hands(self) -> None:
        self.noise = NoiseConnection.from_name(b"Noise_NNpsk0_25519_ChaChaPoly_SHA256")
        self.noise.set_as_responder()
        self.noise.set_psks(base64.b64decode(key))
        self.noise.set_prologue(b"NoiseAPIInit\0\0")
        self.noise.start_handshake()
        await self.read_frame()
        self.write_frame(b"\1voice\0")
        self.noise.read_message((await self.read_frame())[1:])
        self.write_frame(b"\0" + self.noise.write_message())

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        try:
            if key != "-":
                await self.shake_hands()
            while True:
                await self.take(await self.receive())
        except (InvalidTag, asyncio.IncompleteReadError):
            writer.close()

    async def take(self, message: Any) -> None:
        match type(message).__name__:
            case "HelloRequest":
                self.send(api.HelloResponse(api_version_major=1, api_version_minor=10))
            case "DeviceInfoRequest":
                features = 29 if kind == "player" else 15
                self.send(api.DeviceInfoResponse(voice_assistant_feature_flags=features))
            case "ListEntitiesRequest":
                flac = {"format": "flac", "sample_rate": 48_000, "num_channels": 1, "purpose": 1}
                if kind == "player":
                    self.send(api.ListEntitiesMediaPlayerResponse(key=7, supported_formats=[flac]))
                self.send(api.ListEntitiesDoneResponse())
            case "PingRequest":
                self.send(api.PingResponse())
            case "SubscribeVoiceAssistantRequest":
                show(subscribed=True)
            case "VoiceAssistantTimerEventResponse":
                show(timer=[message.event_type, message.total_seconds])
            case "VoiceAssistantAnnounceRequest":
                show(announced=message.text)
                asyncio.create_task(self.fetch(message.media_id))
            case "VoiceAssistantAudio":
                self.received += message.data
            case "VoiceAssistantEventResponse":
                stage = api.VoiceAssistantEvent.Name(message.event_type)
                data = {it.name: it.value for it in message.data}
                self.follow(stage.removeprefix("VOICE_ASSISTANT_"), data)

    def follow(self, stage: str, data: dict[str, str]) -> None:
        show(**{stage: data})
        if stage == "STT_VAD_END":
            self.is_listening = False
        elif stage == "TTS_END" and kind == "player":
            asyncio.create_task(self.fetch(data["url"]))
        elif stage == "TTS_STREAM_END":
            self.play("-t s16 -r 16000 -c 1", self.received)

    async def fetch(self, url: str) -> None:
        async with aiohttp.ClientSession() as session, session.get(url) as response:
            self.play("-t flac", await response.read())

    def play(self, encoding: str, sound: bytes) -> None:
        decode = ["sox", *encoding.split(), "-", f"{self.file}.wav"]
        subprocess.run(decode, input=sound, check=True)
        self.received = b""
        self.send(api.VoiceAssistantAnnounceFinished(success=True))
        show(played=True)

    async def say(self, file: str) -> None:
        self.file, self.is_listening, pcm = file, True, Path(file).read_bytes()
        self.send(api.VoiceAssistantRequest(start=True, wake_word_phrase="Okay Nabu"))
        while self.is_listening:
            await asyncio.sleep(0.032)
            self.send(api.VoiceAssistantAudio(data=pcm[:1024].ljust(1024, b"\0")))
            pcm = pcm[1024:]


async def main() -> None:
    device = Device()
    await asyncio.start_server(device.serve, "127.0.0.1", int(port))
    while file := (await asyncio.to_thread(sys.stdin.readline)).strip():
        await device.say(file)


asyncio.run(main())
