"""Feed every parser damaged input for a while, and list the seeds on which one fails."""

import argparse
import faulthandler
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from benchmarks.harness import print_table

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import fuzzing

PATIENCE = 60  # seconds for one trial, which may have to compile


def failure(name, seed, folder):
    (folder / "trial.txt").write_text(f"{name}, seed {seed}")  # outlasts a hang or a crash
    faulthandler.dump_traceback_later(PATIENCE, exit=True)
    try:
        fuzzing.run(name, seed, folder)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in polars is no Exception
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if "-packages" not in f.filename
        ]
        return f"{Path(frames[-1].filename).name}:{frames[-1].lineno} {error!r:.150}"
    finally:
        faulthandler.cancel_dump_traceback_later()
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0, help="the first seed of each trial")
    parser.add_argument("--only", default="", help="the trials with this in their name")
    options = parser.parse_args()
    spent = {name: 0.0 for name in fuzzing.TRIALS if options.only in name}
    runs, failures, end = Counter(), [], time.monotonic() + options.seconds
    with tempfile.TemporaryDirectory(prefix="bibclust-fuzz-") as folder:
        print(f"After a hang or crash, the trial and its input are in {folder}.", file=sys.stderr)
        while not runs or time.monotonic() < end:
            name = min(spent, key=spent.get)  # so that each trial gets the same time
            seed, start = options.seed + runs[name], time.monotonic()
            if fault := failure(name, seed, Path(folder)):
                failures.append([name, seed, fault])
            spent[name] += time.monotonic() - start if runs[name] else 1e-9
            runs[name] += 1
    totals = [len(runs), runs.total(), min(runs.values()), len(failures)]
    print_table("Fuzzing", ["Trials", "Runs", "Fewest runs of a trial", "Failures"], [totals])
    if failures:
        print_table("Failures", ["Trial", "Seed", "Fault"], sorted(failures))
        sys.exit(1)


if __name__ == "__main__":
    main()
