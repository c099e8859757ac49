"""The weight of each sign, as `python -m bench.pairs FOLDER MODEL_FOLDER --fit` prints it."""

from typing import NamedTuple


class Weights(NamedTuple):
    related: dict[str, float]
    disagree: dict[str, float]


class Fitted(NamedTuple):
    by_words: Weights
    by_meaning: Weights


FITTED = Fitted(
    by_words=Weights(
        related={
            "constant": -2.42,
            "overlap": 4.08,
            "contained": 1.14,
            "own_words": -2.75,
            "same_label": 1.96,
            "other_label": -0.47,
            "other_subject": -1.99,
            "two_swaps": -0.48,
            "other_opening": -1.68,
            "one_word": -0.87,
            "much_shared": 2.64,
            "change": 1.83,
            "only_values": 0.49,
            "value_swapped": -1.51,
            "number_swapped": 0.25,
            "alternative": 2.43,
            "both_refuse": 0.25,
            "change_of_choice": 2.62,
        },
        disagree={
            "constant": -0.85,
            "reworded": 1.24,
            "own_words": 0.13,
            "same_label": 0.53,
            "same_order": 1.63,
            "only_values": 2.26,
            "value_swapped": 1.33,
            "value_in_place": 1.11,
            "value_dropped": 0.86,
            "command_changed": 0.46,
            "number_swapped": 0.79,
            "name_swapped": 0.29,
            "alternative": 2.65,
            "opposed": 2.84,
            "both_refuse": -0.61,
            "roles_swapped": 1.4,
            "change": 2.72,
            "change_of_choice": 1.17,
            "contained": -2.18,
        },
    ),
    by_meaning=Weights(
        related={
            "constant": -4.42,
            "cosine": 4.19,
            "overlap": 2.75,
            "contained": 0.86,
            "own_words": -2.4,
            "same_label": 1.71,
            "other_label": -0.39,
            "other_subject": -1.83,
            "two_swaps": -0.55,
            "other_opening": -1.5,
            "one_word": -0.85,
            "much_shared": 2.35,
            "change": 2.18,
            "only_values": 0.36,
            "value_swapped": -1.46,
            "command_changed": 0.07,
            "number_swapped": 0.11,
            "alternative": 2.55,
            "both_refuse": 0.37,
            "change_of_choice": 2.8,
        },
        disagree={
            "constant": -0.85,
            "reworded": 1.24,
            "own_words": 0.13,
            "same_label": 0.53,
            "same_order": 1.63,
            "only_values": 2.26,
            "value_swapped": 1.33,
            "value_in_place": 1.11,
            "value_dropped": 0.86,
            "command_changed": 0.46,
            "number_swapped": 0.79,
            "name_swapped": 0.29,
            "alternative": 2.65,
            "opposed": 2.84,
            "both_refuse": -0.61,
            "roles_swapped": 1.4,
            "change": 2.72,
            "change_of_choice": 1.17,
            "contained": -2.18,
        },
    ),
)
