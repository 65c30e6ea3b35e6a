"""From a transcript to an `Utterance`."""
