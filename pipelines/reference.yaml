# The experiment in docs/evaluation.md, on Schema-Guided dialogues in the chat format:
#   talkover run pipelines/reference.yaml --scripts sgd.jsonl --out runs/reference
only_tools: [FindAttractions, FindEvents, FindMovies, GetWeather, LookupSong, PlaySong, RentMovie,
  ReserveHotel, SearchHotel, SearchOnewayFlight]
takes: 2
splits: {validation: 0.1, test: 0.2}
direct: {interrupt: 0.7, backchannel: 0.6, hesitate: 0.4}
place: {longest_gap: 0.2}  # so that a user falls silent only at a pause event or at the end of a turn
labels: {action_tokens: 48}  # a call fits a chunk or two, so a reply comes as soon with one as without

# Turn-taking needs neither the assistant's sound, a judge, nor every name clearly said.
assistant_audio: false
judge: {enabled: false}
speak:
  checks: {max_doubt: 100}

train: model/train.reference.yaml
evaluate: model/evaluate.reference.yaml
