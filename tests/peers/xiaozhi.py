"""One conversation of a simulated xiaozhi device, with the real libopus.

Arguments: the address of the version check, the device's id, its protocol version, and a file of
16 kHz PCM to say. What it plays goes to that name with `.wav` added.
"""

import asyncio
import json
import struct
import sys
import wave
from pathlib import Path

import aiohttp
import opuslib

check, device, version, file = sys.argv[1:]
HEAD_BYTES = {"1": 0, "2": 16, "3": 4}[version]


async def talk(socket: aiohttp.ClientWebSocketResponse) -> None:
    encoder, pcm = opuslib.Encoder(16_000, 1, "voip"), Path(file).read_bytes()
    await socket.send_json({"type": "listen", "state": "detect", "text": "你好小智"})
    await socket.send_json({"type": "listen", "state": "start", "mode": "auto"})
    while True:
        packet, pcm = encoder.encode(pcm[:1920].ljust(1920, b"\0"), 960), pcm[1920:]
        head = struct.pack(">HHIII", 2, 0, 0, 0, len(packet))
        await socket.send_bytes(head[16 - HEAD_BYTES :] + packet)
        await asyncio.sleep(0.06)


async def converse(socket: aiohttp.ClientWebSocketResponse) -> None:
    await socket.send_json({"type": "hello", "version": int(version), "transport": "websocket"})
    rate = (await socket.receive_json())["audio_params"]["sample_rate"]
    talking, decoder, told = asyncio.create_task(talk(socket)), opuslib.Decoder(rate, 1), []
    with wave.open(f"{file}.wav", "wb") as wav:
        wav.setparams((1, 2, rate, 0, "NONE", ""))
        async for message in socket:
            talking.cancel()
            if message.type == aiohttp.WSMsgType.BINARY:
                wav.writeframes(decoder.decode(message.data[HEAD_BYTES:], rate * 60 // 1000))
            else:
                told.append(message.json())
    print(json.dumps({"told": told}))


async def main() -> None:
    headers = {"Device-Id": device, "Protocol-Version": version}
    async with aiohttp.ClientSession(headers=headers) as session:
        response = await session.post(check, json={})
        if not response.ok:
            print(json.dumps({"refused": response.status}))
            return
        server = (await response.json())["websocket"]
        token = {"Authorization": f"Bearer {server['token']}"}
        async with session.ws_connect(server["url"], headers=token) as socket:
            await converse(socket)


asyncio.run(main())
