# The scoring of pipelines/reference.yaml. Needs the `baselines` extra. The threshold was chosen on validation.
split: test
max_cases: 1000
baselines: [silero, smart-turn]
decoding: {call_threshold: 0.6}
