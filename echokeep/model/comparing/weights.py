"""The weight of each sign, as `python -m bench.pairs FOLDER MODEL_FOLDER --fit` prints it."""

from typing import NamedTuple

Weights = dict[str, float]


class Fitted(NamedTuple):
    related_by_words: Weights
    related_by_meaning: Weights
    disagree: Weights


FITTED = Fitted(
    related_by_words={
        "constant": -2.46,
        "overlap": 3.05,
        "contained": 1.81,
        "same_order": 0.44,
        "own_words": -1.95,
        "same_label": 1.3,
        "other_label": -0.45,
        "other_subject": -2.42,
        "two_swaps": -0.25,
        "other_opening": -1.74,
        "one_word": -0.56,
        "much_shared": 1.7,
        "same_values": 0.3,
        "change": 1.1,
        "value_in_place": 0.06,
        "only_values": 0.21,
        "other_values": -1.84,
        "number_swapped": 0.28,
        "alternative": 2.58,
        "both_refuse": 0.59,
        "change_of_choice": 2.87,
    },
    related_by_meaning={
        "constant": -4.09,
        "cosine": 3.04,
        "overlap": 2.43,
        "contained": 1.57,
        "same_order": 0.31,
        "own_words": -1.66,
        "same_label": 1.15,
        "other_label": -0.38,
        "other_subject": -2.25,
        "two_swaps": -0.29,
        "other_opening": -1.59,
        "one_word": -0.56,
        "much_shared": 1.56,
        "same_values": 0.2,
        "change": 1.35,
        "value_in_place": 0.12,
        "only_values": 0.15,
        "other_values": -1.71,
        "number_swapped": 0.16,
        "alternative": 2.77,
        "both_refuse": 0.62,
        "change_of_choice": 2.95,
    },
    disagree={
        "constant": -1.69,
        "reworded": 1.04,
        "own_words": 0.14,
        "same_label": 0.48,
        "same_order": 1.24,
        "only_values": 1.87,
        "value_swapped": 1.34,
        "value_in_place": 0.92,
        "value_dropped": 0.69,
        "command_changed": 0.56,
        "number_swapped": 0.49,
        "name_swapped": 0.26,
        "alternative": 3.16,
        "opposed": 2.84,
        "both_refuse": -0.51,
        "roles_swapped": 0.7,
        "change": 2.85,
        "change_of_choice": 1.26,
        "contained": -0.8,
    },
)
