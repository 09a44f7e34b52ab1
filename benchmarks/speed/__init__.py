"""Speed and memory beside other taggers: `python -m benchmarks.speed --help`."""
