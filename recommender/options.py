"""Evidence for a blank's options that needs no pass of the network."""

import torch
from torch import Tensor

from recommender.networks.base import Candidates, Evidence
from recommender.priors import Priors
from recommender.slots import Slot

# Characters on each side of a blank within which a repeated character sounds clumsy.
NEAR = 8


def option_evidence(options: Candidates, priors: Priors) -> Evidence:
    """Wrong options are chosen to suit the key, so it resembles them more than they resemble each other."""
    cosines = _cosines_to_others(options)
    characters = [set(idiom) for idiom in options.idioms]
    shared = [sum(len(own & other) for other in characters if other != own) for own in characters]
    return {
        "mean_likeness": cosines.mean(1),
        "most_likeness": cosines.amax(1),
        "least_likeness": cosines.amin(1),
        "shared_characters": torch.tensor(shared) / len(shared),
        "key_odds": torch.tensor([priors.key_odds(idiom) for idiom in options.idioms]).log(),
        "occurrences": torch.tensor([priors.occurrences[idiom] for idiom in options.idioms]).log1p(),
    }


def repetition_evidence(options: Candidates, slot: Slot) -> Evidence:
    """Writers avoid repeating a character nearby, but a key often echoes a word further away."""
    texts = {"repeated": slot.left[-NEAR:] + slot.right[:NEAR], "echoed": slot.left + slot.right}
    return {
        name: torch.tensor([len(set(idiom) & set(text)) / len(idiom) for idiom in options.idioms])
        for name, text in texts.items()
    }


def _cosines_to_others(options: Candidates) -> Tensor:
    """The cosine (C, C - 1) of each option's meaning to every other option's."""
    count = len(options.idioms)
    if count == 1:
        return torch.zeros(1, 1)
    return (options.meanings @ options.meanings.T)[~torch.eye(count, dtype=torch.bool)].view(count, -1)
