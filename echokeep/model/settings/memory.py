"""Settings of ageing, search and recall."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from echokeep.base.section import Section

Share = Annotated[float, Field(ge=0, le=1)]


class Ageing(Section):
    inscribed_days: PositiveInt = 90
    """Idle days after which an inscribed entry is archival."""
    observations_days: PositiveInt = 60
    """The same for an observation."""
    traced_days: PositiveInt = 30
    """The same for a trace."""
    episodic_days: PositiveInt = 7
    """The idle stretch that makes an entry episodic. Twice this archives a low-confidence one."""
    semantic_days: PositiveInt = 14
    """The idle stretch that makes an entry semantic."""
    low_confidence: Share = 0.5
    """An observation or trace below this confidence is archived early."""
    accesses_per_layer: PositiveInt = 5
    """Accesses that lift an entry by one layer, and that spare a low-confidence one."""
    decay_rate: NonNegativeFloat = 0.05
    """The exponent of decay, for each idle day."""
    access_boost: Share = 0.05
    """What each access adds to the decay score."""
    access_boost_cap: Share = 0.5
    """The most that accesses add."""
    archival_base: Share = 0.5
    """The decay score that an archival entry starts from."""


class Search(Section):
    keyword_weight: Share = 0.35
    """The share of relevance that comes from keywords; the rest comes from the model."""
    min_coverage: Share = 0.25
    """With no vector, an entry is relevant if it holds this share of the query's words, weighted by rarity."""
    min_similarity: Share = 0.35
    """With one, it is relevant if the model finds it this similar."""
    min_combined: NonNegativeFloat = 0.65
    """It is also relevant if that share and its similarity add up to this."""
    min_follower: NonNegativeFloat = 0.4
    """The sum that is enough once one entry has proved relevant."""
    decay_weight: Share = 0.05
    """The most that decay takes from a score."""
    importance_weight: Share = 0.3
    """The most that a low tier takes from a score."""
    confidence_weight: Share = 0.1
    """The most that low confidence takes from a score."""
    verified_bonus: PositiveFloat = 1.25
    """The factor for an entry that a person verified."""
    stale_penalty: Share = 0.7
    """The factor for an entry whose code has changed."""
    context_bonus: PositiveFloat = 1.2
    """The factor for an entry that cites a file the agent is working on."""


class Embeddings(Section):
    enabled: bool = True
    """Off, nothing is downloaded and search uses keywords only."""
    model: str = "Xenova/all-MiniLM-L6-v2"
    """A name on huggingface.co, or the absolute path of a folder with `tokenizer.json` and an ONNX file."""
    idle_seconds: PositiveFloat = 1800
    """The model's process ends after this long unused, which gives its memory back."""
    related_similarity: Share = 0.6
    """Entries this similar are linked as `related`."""


class Rerank(Section):
    enabled: bool = True
    """Have a second model reorder the best results of `search` and `ask`. It needs `embeddings.enabled`."""
    model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    """A BERT cross-encoder's name on huggingface.co, or the absolute path of a folder that holds a cross-encoder."""
    weight: Share = 0.7
    """The share of relevance that comes from this model."""
    min_score: Share = 0.35
    """An entry under the relevance floor is shown after all if this model scores it so high."""
    min_follower: Share = 0.15
    """The score that is enough once another entry has passed the floor."""
    tokens: PositiveInt = 1600
    """How much the model reads for one search. The time that it takes is in proportion."""
    seconds: Annotated[float, Field(gt=0, le=60)] = 2
    """The most that a search waits for it, once it is loaded. What it has not read by then keeps its order."""
    idle_seconds: Annotated[float, Field(gt=0, le=86400)] = 300
    """The model is unloaded after this long unused."""


class Recall(Section):
    min_coverage: Share = 0.55
    """Like `search.min_coverage`, for what is injected without being asked for."""
    min_similarity: Share = 0.45
    """Like `search.min_similarity`."""
    min_combined: NonNegativeFloat = 1.0
    """Like `search.min_combined`."""
    prompt_entries: PositiveInt = 3
    """The most entries injected for one prompt."""
    prompt_tokens: PositiveInt = 600
    """The budget for one prompt, at four bytes a token."""
    session_tokens: PositiveInt = 1200
    """The budget at the start of a session."""
    capture_prompts: bool = False
    """Keep each prompt as a trace in the store."""
    session_days: PositiveInt = 7
    """How long the record of what a session was shown is kept."""


class Mcp(Section):
    planning_tools: bool = True
    """Offer the icebox and plan tools."""
