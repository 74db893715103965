"""TPISA: aspect, opinion, label words and polarity for a sentence."""
