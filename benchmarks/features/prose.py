"""Seeded Russian text: real word forms in no sensible order, as frequent as words are in a real language."""

from itertools import accumulate, islice
from random import Random

from extraction.language.words import morphology

SMALL_WORDS = ("и", "в", "не", "на", "что", "с", "по", "для", "как", "из", "к", "но", "за", "от", "это", "при")
CONSONANTS, VOWELS = "бвгдзклмнпрстхч", "аеиоу"
WORDS_OF_A_PREFIX, STRIDE = 30, 7  # a stride passes over most forms of one word
SUBJECTS, WORDS_OF_A_SUBJECT = 8, 150


class Prose:
    def __init__(self, seed: int) -> None:
        known = morphology().dictionary.words
        prefixes = (first + vowel + last for first in CONSONANTS for vowel in VOWELS for last in CONSONANTS)
        words = [word for it in prefixes for word in islice(known.iterkeys(it), 0, WORDS_OF_A_PREFIX * STRIDE, STRIDE)]
        Random(seed).shuffle(words)
        self.subjects = [[words.pop() for _ in range(WORDS_OF_A_SUBJECT)] for _ in range(SUBJECTS)]
        self.vocabulary = [*SMALL_WORDS, *words]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self.vocabulary) + 1)))

    def name(self, chance: Random, length: int = 2) -> str:
        return " ".join(chance.choices(self.vocabulary, k=length)).capitalize()

    def phrase(self, chance: Random, subject: int, length: int) -> str:
        """A quarter of its words are the subject's own."""
        words = chance.choices(self.vocabulary, cum_weights=self._weights, k=length - length // 4)
        words += chance.choices(self.subjects[subject % SUBJECTS], k=length // 4)
        chance.shuffle(words)
        return " ".join(words).capitalize()

    def paragraphs(self, chance: Random, subject: int, count: int) -> list[str]:
        return [
            " ".join(f"{self.phrase(chance, subject, chance.randint(8, 20))}." for _ in range(chance.randint(2, 5)))
            for _ in range(count)
        ]
