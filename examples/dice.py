"""Gives Steward a tool that rolls a die. It is started as shout.py is."""

import asyncio
import json
import os
import random

import nats
from nats.aio.msg import Msg
from steward.v1 import tool_pb2

SCHEMA = {"type": "object", "properties": {"sides": {"type": "integer"}}}
TOOL = tool_pb2.Tool(
    name="roll_die",
    description="Roll a die.",
    parameters_json=json.dumps(SCHEMA),
    risk="RISK_READS",
    group="games",
)


async def roll(message: Msg) -> None:
    sides = json.loads(tool_pb2.CallTool.FromString(message.data).arguments_json).get("sides", 6)
    if isinstance(sides, int) and sides > 0:
        result = tool_pb2.ToolResult(outcome="OUTCOME_DONE", content=str(random.randint(1, sides)))
    else:
        result = tool_pb2.ToolResult(outcome="OUTCOME_FAILED", content="`sides` must be 1 or more")
    await message.respond(result.SerializeToString())


async def main() -> None:
    bus = await nats.connect(os.environ["NATS_URL"])

    async def announce(_: Msg | None = None) -> None:
        toolbox = tool_pb2.Toolbox(provider="dice", tools=[TOOL])
        await bus.publish("steward.v1.tools.box", toolbox.SerializeToString())

    await bus.subscribe("steward.v1.tools.site.*.call.dice.roll_die", queue="tools", cb=roll)
    await bus.subscribe("steward.v1.tools.get", cb=announce)
    print("ready", flush=True)
    while True:
        await announce()
        await asyncio.sleep(10)


asyncio.run(main())
