max_score: 30
args: ["é \"x\""]
output_validator_args: [y]
