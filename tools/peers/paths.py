"""Where the harness finds its sources and leaves its output."""

import os
from pathlib import Path

PEERS = Path(__file__).resolve().parent
ROOT = PEERS.parent.parent
SHEETS = ROOT / "assets/bench"
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
OUTPUT = TARGET / "peers"
BLED_SHEETS = OUTPUT / "sheets"
CAPTURES = OUTPUT / "captures"
