"""What labelled facts make of the score: a probability, and a precision that can be promised."""
