"""M-GERC: topic, retrieved example, commonsense and emotion for each turn of a dialogue."""
