"""Events over time: which moment a sentence belongs to, and one answer for each."""
