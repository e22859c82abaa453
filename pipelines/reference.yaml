# The experiment in docs/evaluation.md, on Schema-Guided dialogues in the chat format:
#   talkover run pipelines/reference.yaml --scripts sgd.jsonl --out runs/reference
only_tools: [FindAttractions, FindEvents, FindMovies, GetWeather, LookupSong, PlaySong, RentMovie,
  ReserveHotel, SearchHotel, SearchOnewayFlight]
takes: 3
splits: {validation: 0.1, test: 0.2}
direct: {interrupt: 0.7, backchannel: 0.6, hesitate: 0.4, reaction: [0.17, 0.3]}
timing: {assistant_offsets: [0.12, 0.2]}  # a model answers no sooner than its data does
place: {longest_gap: 0.2}  # so that a user falls silent only at a pause event or at the end of a turn
labels: {action_tokens: 48}  # a call fits a chunk or two, so a reply comes as soon with one as without

# Turn-taking needs neither the assistant's sound, a judge, nor every name clearly said.
assistant_audio: false
judge: {enabled: false}
speak:
  checks: {max_doubt: 100}

# As the assistant is not heard, its base can be a third one for training's users.
voices:
  more:
    - &linda {name: linda-1, base: en_US-ljspeech-medium, split: train, licence: public domain,
       size: 0.86, pitch: 0.55, melody: 0.9, pace: 1.00, tone: [4, 2, -2, 3, -4, -1, -2]}
    - {<<: *linda, name: linda-2, size: 0.90, pitch: 0.60, melody: 1.2, pace: 1.12, tone: [-3, 5, 1, -4, 2, 3, -4]}
    - {<<: *linda, name: linda-3, size: 0.86, pitch: 0.66, melody: 0.8, pace: 0.95, tone: [5, -4, 3, 0, -5, 4, -3]}
    - {<<: *linda, name: linda-4, size: 0.95, pitch: 0.70, melody: 1.3, pace: 1.06, tone: [0, -2, -5, 5, 4, -4, 2]}
    - {<<: *linda, name: linda-5, size: 1.04, pitch: 0.76, melody: 1.0, pace: 1.15, tone: [-5, 3, 5, -2, -3, -1, 3]}
    - {<<: *linda, name: linda-6, size: 0.88, pitch: 0.82, melody: 0.8, pace: 1.03, tone: [2, 6, -3, -5, 1, -2, 1]}
    - {<<: *linda, name: linda-7, size: 1.12, pitch: 0.86, melody: 1.1, pace: 0.97, tone: [6, -1, -4, -1, 5, 0, -5]}
    - {<<: *linda, name: linda-8, size: 0.97, pitch: 0.92, melody: 0.7, pace: 1.10, tone: [-2, -5, 4, 4, -1, -4, 4]}
    - {<<: *linda, name: linda-9, size: 1.07, pitch: 1.00, melody: 1.2, pace: 1.02, tone: [-4, 0, -1, 6, -5, 5, -1]}
    - {<<: *linda, name: linda-10, size: 0.92, pitch: 1.08, melody: 1.0, pace: 1.13, tone: [3, -3, 6, -4, 0, -5, 3]}

train: model/train.reference.yaml
evaluate: model/evaluate.reference.yaml
