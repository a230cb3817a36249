"""The names of the choices that a sequence model is bound to. The others only add data."""

ENCODING_CHOICES = ("sentences", "bpe", "bpe_weight", "unaligned", "vocabulary", "mention_only")
