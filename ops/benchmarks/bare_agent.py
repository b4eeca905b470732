"""The peer of the live arena: a Faust agent that only decodes JSON. Prints its records a second."""

import asyncio
import json
import os
import sys
import time
import uuid
from pathlib import Path

import faust

servers, topic, total = sys.argv[1], sys.argv[2], int(sys.argv[3])
asyncio.set_event_loop(loop := asyncio.new_event_loop())
app = faust.App(
    f"peer-{uuid.uuid4().hex}",
    broker=f"kafka://{servers}",
    datadir=Path(os.environ["GV_DATA"], "peer"),
    stream_buffer_maxsize=total + 1,  # its best case: with the default it stalls whenever the buffer fills
    topic_disable_leader=True,
    web_enabled=False,
    worker_redirect_stdouts=False,
)


@app.agent(app.topic(topic, key_serializer="raw", value_serializer="raw"))
async def decode(stream):
    count, started = 0, 0.0
    async for value in stream:
        started = started or time.perf_counter()
        json.loads(value)
        if (count := count + 1) == total:
            print(total / (time.perf_counter() - started), flush=True)
            os._exit(0)


worker = faust.Worker(app, loop=loop, quiet=True, loglevel="error")
worker.spinner = None
worker.execute_from_commandline()
