"""fairseq imports this package and `models`, so the other plugins are registered from here."""

from fairseq_coref import fairseq_compat
from fairseq_coref.criterions import coref as _criterion  # noqa: F401
from fairseq_coref.data import encoders as _encoders  # noqa: F401
from fairseq_coref.optim import two_rate_adam as _optimizer  # noqa: F401

fairseq_compat.apply()
