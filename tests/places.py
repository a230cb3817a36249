from pathlib import Path

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "examples" / "sample"
STORED = ROOT / "tests" / "stored"
SHARED = ROOT.parent / "shared" / "data"
