# The judge's rubric. docs/quality.md explains its two methods.
enabled: true

# By questions, a score is the probability that the model gives the good answer.
prompt: |-
  Here is a transcript of a spoken conversation.

  {{ transcript }}

  {{ question }} Answer Yes or No.
naturalness:
  question: Does the transcript contain garbled sentences with words in the wrong order?
  yes_is_good: false
assistant_coherence:
  question: Does this conversation make sense?
interruption_plausibility:
  question: The user interrupts with "{{ said }}". Does that fit this conversation?
backchannel_plausibility:
  question: While the speaker says "{{ heard }}", the listener says "{{ said }}". Is that a fitting sign of listening?

# Thresholds are [reject, flag]: under the first a sample is rejected, and under the second it waits for
# review. 0 decides nothing. `benchmarks/judge.py --calibrate` finds them for a model.
uncalibrated: [0.2, 0.5]
calibrations:
  HuggingFaceTB/SmolLM2-1.7B-Instruct:
    naturalness: [0.11, 0.14]
    assistant_coherence: [0, 0]  # no better than chance
    interruption_plausibility: [0, 0]  # no better than chance
    backchannel_plausibility: [0.18, 0.22]

# By likelihood, the model only reads. It scores English this way if it is embedded and listed here.
likelihood:
  heading: A transcript of a phone call between a user and an assistant.
  listening: |-
    While one person talks, the other murmurs to show that they are listening: "Mm-hmm." "I see." "Oh, wow!" "Right, okay." "That makes sense."

    Speaker: {{ heard }}
    Listener:
  calibrations:
    HuggingFaceTB/SmolLM2-1.7B-Instruct:
      naturalness: [0.1, 0.5]
      assistant_coherence: [0.1, 0.5]
      interruption_plausibility: [0.06, 0.35]
      backchannel_plausibility: [0, 0.05]  # the lexicon gate has already passed it
