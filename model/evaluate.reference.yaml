# The scoring of pipelines/reference.yaml. Needs the `baselines` extra. The thresholds were chosen on validation.
split: test
max_cases: 1000
baselines: [silero, smart-turn]
decoding: {start_threshold: 0.75, stop_threshold: 0.3, call_threshold: 0.6}
