"""The weight of each sign, as `python -m bench.pairs FOLDER MODEL_FOLDER --fit` prints it."""

from typing import NamedTuple

Weights = dict[str, float]


class Fitted(NamedTuple):
    related_by_words: Weights
    related_by_meaning: Weights
    disagree: Weights


FITTED = Fitted(
    related_by_words={
        "constant": -2.19,
        "overlap": 2.84,
        "contained": 1.66,
        "same_order": 0.4,
        "own_words": -2.05,
        "same_label": 1.31,
        "other_label": -0.48,
        "other_subject": -2.39,
        "two_swaps": -0.24,
        "other_opening": -1.76,
        "one_word": -0.54,
        "much_shared": 1.72,
        "same_values": 0.28,
        "change": 1.49,
        "value_in_place": 0.04,
        "only_values": 0.27,
        "other_values": -1.85,
        "number_swapped": 0.31,
        "alternative": 2.65,
        "both_refuse": 0.49,
        "change_of_choice": 2.16,
    },
    related_by_meaning={
        "constant": -3.69,
        "cosine": 2.88,
        "overlap": 2.22,
        "contained": 1.42,
        "same_order": 0.28,
        "own_words": -1.78,
        "same_label": 1.16,
        "other_label": -0.41,
        "other_subject": -2.25,
        "two_swaps": -0.28,
        "other_opening": -1.61,
        "one_word": -0.54,
        "much_shared": 1.58,
        "same_values": 0.19,
        "change": 1.76,
        "value_in_place": 0.09,
        "only_values": 0.22,
        "other_values": -1.75,
        "number_swapped": 0.17,
        "alternative": 2.76,
        "both_refuse": 0.52,
        "change_of_choice": 2.28,
    },
    disagree={
        "constant": -1.42,
        "reworded": 0.99,
        "own_words": 0.17,
        "same_label": 0.47,
        "same_order": 1.2,
        "only_values": 1.87,
        "value_swapped": 1.31,
        "value_in_place": 0.92,
        "value_dropped": 0.68,
        "command_changed": 0.54,
        "number_swapped": 0.49,
        "name_swapped": 0.67,
        "alternative": 2.95,
        "opposed": 2.82,
        "both_refuse": -0.53,
        "roles_swapped": 0.7,
        "change": 3.05,
        "change_of_choice": 1.02,
        "contained": -1.06,
    },
)
