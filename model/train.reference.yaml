# The model of pipelines/reference.yaml: small enough to learn from hours of dialogue on a CPU.
layers: 2
epochs: 3
drill: 20
learning_rate: 5.0e-4
new_learning_rate: 2.0e-3
loss: {control: 4, anchor: 0.1, user_words: 0.3, intent: 0.3}
