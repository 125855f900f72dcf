"""Stands in for Azure Speech, OpenAI's audio routes, Edge and a Wyoming server.

It prints its two ports, and then each request as a line of JSON. A line of input names the fault
to show from then on. `speech.py PORT ARGUMENT...` is the real edge-tts, pointed at that port.
"""

import asyncio
import io
import json
import math
import struct
import subprocess
import sys
import wave
from xml.etree import ElementTree

import edge_tts.communicate
import edge_tts.util
from aiohttp import web
from wyoming.asr import Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.event import async_read_event, async_write_event
from wyoming.tts import Synthesize

WORDS = "Turn on the kitchen light."
KEY = "right-key"
TONE = b"".join(struct.pack("<h", int(9000 * math.sin(it / 8))) for it in range(24_000))
MP3 = subprocess.check_output("sox -t s16 -r 24000 -c 1 - -t mp3 -C 48 -", shell=True, input=TONE)
fault = "none"


def show(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def text_in(ssml: str) -> dict[str, object]:
    root = ElementTree.fromstring(ssml)
    return {"text": "".join(root.itertext()), "voice": root[0].get("name")}


async def admit(request: web.Request) -> None:
    key = request.headers.get("Ocp-Apim-Subscription-Key") or request.headers["Authorization"]
    if fault == "key" or key.removeprefix("Bearer ") != KEY:
        raise web.HTTPUnauthorized(text=f"{key} is wrong")
    if fault == "quota":
        raise web.HTTPTooManyRequests
    if fault == "slow":
        await asyncio.sleep(60)


async def send(request: web.Request, body: bytes, kind: str) -> web.StreamResponse:
    response = web.StreamResponse(headers={"Content-Type": kind})
    await response.prepare(request)
    await response.write(body[: len(body) // 2 | 1])
    if fault == "half" and request.transport:
        request.transport.close()
    else:
        await response.write(body[len(body) // 2 | 1 :])
    return response


async def recognise(request: web.Request) -> web.StreamResponse:
    await admit(request)
    words = "" if fault == "empty" else WORDS
    if "language" in request.query:
        sound, answer = await request.read(), {"RecognitionStatus": "Success", "DisplayText": words}
    else:
        file = (await request.post())["file"]
        assert isinstance(file, web.FileField)
        sound, answer = file.file.read(), {"text": words}
    with wave.open(io.BytesIO(sound)) as wav:
        show(heard={"rate": wav.getframerate(), "samples": wav.getnframes()})
    return await send(request, json.dumps(answer).encode(), "application/json")


async def speak(request: web.Request) -> web.StreamResponse:
    await admit(request)
    if request.content_type == "application/json":
        body = await request.json()
        assert body["response_format"] == "pcm"
        show(said={"text": body["input"], "voice": body["voice"]})
    else:
        assert request.headers["X-Microsoft-OutputFormat"] == "raw-24khz-16bit-mono-pcm"
        show(said=text_in(await request.text()))
    return await send(request, b"" if fault == "empty" else TONE, "audio/pcm")


async def edge(request: web.Request) -> web.StreamResponse:
    if fault == "quota":
        raise web.HTTPTooManyRequests
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    await socket.receive_str()
    show(said=text_in((await socket.receive_str()).split("\r\n\r\n", 1)[1]))
    head = b"X-RequestId:1\r\nContent-Type:audio/mpeg\r\nPath:audio\r\n"
    await socket.send_bytes(len(head).to_bytes(2, "big") + head + MP3)
    await socket.send_str("X-RequestId:1\r\nPath:turn.end\r\n\r\n{}")
    await socket.receive()
    return socket


async def wyoming(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    samples = 0
    while event := await async_read_event(reader):
        if AudioChunk.is_type(event.type):
            samples += AudioChunk.from_event(event).samples
        elif fault == "half":
            break
        elif AudioStop.is_type(event.type):
            show(heard={"rate": 16_000, "samples": samples})
            await async_write_event(Transcript(WORDS).event(), writer)
        elif Synthesize.is_type(event.type):
            wanted = Synthesize.from_event(event)
            show(said={"text": wanted.text, "voice": wanted.voice and wanted.voice.name})
            for part in AudioStart(24_000, 2, 1), AudioChunk(24_000, 2, 1, TONE), AudioStop():
                await async_write_event(part.event(), writer)
    writer.close()


async def main() -> None:
    global fault
    app = web.Application()
    app.router.add_post("/stt/speech/recognition/conversation/cognitiveservices/v1", recognise)
    app.router.add_post("/v1/audio/transcriptions", recognise)
    app.router.add_post("/tts/cognitiveservices/v1", speak)
    app.router.add_post("/v1/audio/speech", speak)
    app.router.add_get("/edge", edge)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    server = await asyncio.start_server(wyoming, "127.0.0.1", 0)
    show(http=runner.addresses[0][1], wyoming=server.sockets[0].getsockname()[1])
    while fault := (await asyncio.to_thread(sys.stdin.readline)).strip():
        show(fault=fault)


if len(sys.argv) > 1:
    edge_tts.communicate.WSS_URL = f"ws://127.0.0.1:{sys.argv.pop(1)}/edge?"
    edge_tts.util.main()
else:
    asyncio.run(main())
