"""Writes 16 kHz PCM in real time: silence, and the named file whenever it appears."""

import sys
import time
from pathlib import Path

file, pcm, due = Path(sys.argv[1]), b"", time.monotonic()
while True:
    if file.exists():
        pcm = file.read_bytes()
        file.unlink()
    sys.stdout.buffer.write(pcm[:2048].ljust(2048, b"\0"))
    sys.stdout.buffer.flush()
    pcm, due = pcm[2048:], due + 0.064
    time.sleep(max(0, due - time.monotonic()))
