"""Replaces Steward's agent with one that shouts each typed request back.

    protoc -I proto --python_out=. proto/steward/v1/*.proto
    pip install nats-py protobuf
    NATS_URL=nats://USER:PASSWORD@HOST:PORT python examples/shout.py

Stop Steward's own agent first, or the two share the requests.
"""

import asyncio
import os
import time

import nats
from nats.aio.msg import Msg
from steward.v1 import common_pb2, turn_pb2


async def main() -> None:
    bus = await nats.connect(os.environ["NATS_URL"])

    async def answer(message: Msg) -> None:
        ask = turn_pb2.Ask.FromString(message.data)
        if not ask.HasField("text"):
            await message.respond(common_pb2.Ack(refusal="I only read").SerializeToString())
            return
        await message.respond(common_pb2.Ack().SerializeToString())
        # Answers go out under the request's own site, and expire as every message of a turn does.
        site, words = message.subject.removesuffix(".ask"), ask.text.upper() + "!"
        context = common_pb2.Context(turn=ask.context.turn, deadline=int((time.time() + 3) * 1e6))
        record = turn_pb2.TurnRecord(transcript=ask.text, reply=words, end="END_FINISHED")
        for name, event in [
            ("reply", turn_pb2.Reply(context=context, text=words)),
            ("report", turn_pb2.TurnReport(context=context, record=record)),
        ]:
            await bus.publish(f"{site}.{name}", event.SerializeToString(), headers=message.headers)

    for subject in ("steward.v1.site.*.ask", "steward.v1.call.*.ask"):
        await bus.subscribe(subject, queue="agent", cb=answer)
    await bus.flush()
    print("ready", flush=True)
    await asyncio.Future()


asyncio.run(main())
